/** What was done to a value. */
export type ChangeCode =
  | "null-dropped"
  | "blank-dropped"
  | "empty-dropped"
  | "placeholders-dropped"
  | "json-parsed"
  | "enum-case"
  | "enum-unquoted"
  | "integer-stringified"
  | "python-literal"
  | "item-unwrapped"
  | "key-respelled"
  | "path-joined"
  | "arguments-unwrapped"
  | "text-mended"
  | "name-trimmed"
  | "fixed-removed"
  | "synonym-renamed";

/** A value that was dropped or repaired. */
export interface Change {
  /** A JSON Pointer into the arguments, in the server's names. */
  path: string;
  code: ChangeCode;
  /** What the model wrote: the value, or where a key or a name was changed, that. For `path-joined`, the list of keys. */
  from: unknown;
}

/** A place in the arguments as the model sees it. */
export interface WireLocation {
  keys: string[];
  /** How the model writes a value there. `undefined` stands for leaving it out, in both directions. */
  spell(value: unknown): unknown;
}

/** From a path in the server's names to the same place on the wire. */
export type Locate = (path: string) => WireLocation;

/** A reason to refuse a call. It is found in the server's names, and described later, in the wire's. */
export interface Problem {
  path: string;
  describe(locate: Locate): string;
}

/** What is collected on a call's way in. */
export interface Diagnostics {
  changes: Change[];
  problems: Problem[];
}
