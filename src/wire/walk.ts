// The state of one conversion, and the place that it has reached. It rewrites nothing.
//   properties.tags.items  →  "/tags/*"

import { childPointer } from "../base/json.js";
import { type NoteCode, type SchemaNote, schemaNote } from "../base/notes.js";
import type { Policy } from "../policy/policy.js";
import type { Definition, Schema } from "../schema/schema.js";
import type { Lowered } from "./codec.js";
import type { Dialect } from "./dialect.js";

/** Where in the arguments a schema applies. */
export interface Place {
  parent: Place | undefined;
  key: string;
  depth: number;
  /** How many optional properties and possibly empty arrays lie on the way here. */
  escapes: number;
}

/** The arguments as a whole. */
export const ROOT: Place = { parent: undefined, key: "", depth: 1, escapes: 0 };

/** `canBeAbsent` marks an optional property, or an element of an array that may be empty. */
export function childPlace(parent: Place, key: string, canBeAbsent: boolean): Place {
  return { parent, key, depth: parent.depth + 1, escapes: parent.escapes + Number(canBeAbsent) };
}

/** The path that notes give. */
export function pointerOf({ parent, key }: Place): string {
  return parent ? childPointer(pointerOf(parent), key) : "";
}

/** What the walk asks about recursion. */
export interface Loops {
  /** The wire's own definitions, by name. */
  readonly definitions: ReadonlyMap<string, Definition>;
  /** Lowers a schema that holds a reference. */
  enter(schema: Schema, place: Place, walk: Walk, produce: (inside: Place) => Lowered): Lowered;
  /** Lowers the part that `key` identifies. `schema` is what to carry where the dialect has no such loop. */
  visit(key: Schema | string, schema: Schema, place: Place, walk: Walk, produce: () => Lowered): Lowered;
}

/** One conversion of one tool: its settings, and what the rewrites share. */
export interface Walk {
  readonly policy: Policy;
  readonly dialect: Dialect;
  /** The dialect's rule, unless this tool is an exception to it. */
  readonly optional: Dialect["optional"];
  /** An enum with more members moves into the description. */
  readonly maxEnumMembers: number;
  /** Whether values inside a recursion may need decoding. That is unknown while the loop is still open. */
  readonly loopsNeedCodecs: boolean;
  /** Only where the schema still holds references. */
  readonly loops: Loops | undefined;
  /** The way back into the one walk, for rewrites that have subschemas. */
  lower(schema: Schema, place: Place, walk: Walk): Lowered;
  readonly notes: SchemaNote[];
  /** The rules that only descriptions state. A part that adds to them admits more than its original. */
  readonly described: Schema[];
  /** Counts the rewrites after which a value on the wire may differ from the server's. */
  rewrites: number;
  /** What has been written so far. */
  nodes: number;
  characters: number;
}

/** Records what was done at a place. */
export function note(walk: Walk, code: NoteCode, place: Place, message: string): void {
  walk.notes.push(schemaNote(code, message, pointerOf(place)));
}
