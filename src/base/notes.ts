import { clip } from "./text.js";

export type NoteCode =
  | "tool-unreadable"
  | "tool-too-large"
  | "tool-duplicate"
  | "tool-renamed"
  | "tool-app-only"
  | "tool-task-only"
  | "tool-pinned"
  | "name-refused"
  | "keyword-ignored"
  | "schema-repaired"
  | "constraint-described"
  | "union-merged"
  | "key-renamed"
  | "enum-respelled"
  | "json-text"
  | "not-widened"
  | "not-strict"
  | "null-allowed"
  | "pattern-unchecked"
  | "option-unmatched"
  | "not-confined"
  | "fixed-refused"
  | "not-programmatic"
  | "tool-header-invalid"
  | "tool-limit"
  | "model-unknown"
  | "model-limit"
  | "embed-failed"
  | "list-failed"
  | "cursor-loop";

/** Something that was relaxed, renamed or left out. */
export interface Note {
  server?: string;
  /** The tool's own name, or `"*"` where the note is about no single tool. */
  tool: string;
  code: NoteCode;
  /** A JSON Pointer into the arguments, with `*` for any element or map entry. */
  path?: string;
  message: string;
}

/** A note from a layer that does not know which tool it works on. */
export type SchemaNote = Omit<Note, "server" | "tool">;

export type OnNote = (found: SchemaNote) => void;

/** Ends the work on one schema from deep inside a walk. It is caught as a note, and never reaches the caller. */
export class SchemaError extends Error {
  readonly note: SchemaNote;

  /** Any code but `not-strict` leaves the tool out, which the note says in front of `reason`. */
  constructor(code: NoteCode, reason: string, path?: string) {
    super(reason);
    this.note = schemaNote(code, code === "not-strict" ? reason : `Left out: ${reason}`, path);
  }
}

/** The root's empty path is left out. */
export function schemaNote(code: NoteCode, message: string, path?: string): SchemaNote {
  return path ? { code, path, message } : { code, message };
}

/** Runs `work`, and gives its `SchemaError` as a value. */
export function orSchemaError<Result>(work: () => Result): Result | SchemaError {
  try {
    return work();
  } catch (error) {
    if (error instanceof SchemaError) return error;
    throw error;
  }
}

/** One line for a log, with the tool and the path in front. */
export function describeNote({ tool, path, message }: Note): string {
  const place = [tool === "*" ? "" : clip(tool, 130), clip(path ?? "", 200)].filter(Boolean).join(" ");
  return place ? `${place}: ${message}` : message;
}

/** A server's tools are read again whenever they may have changed, and would say the same things each time. */
export function reportOnce(report: (note: Note) => void): (note: Note) => void {
  const said = new Set<string>();
  return (note) => {
    const text = describeNote(note);
    if (said.has(text)) return;
    said.add(text);
    report(note);
  };
}

export function toNote(server: string | undefined, tool: string, found: SchemaNote): Note {
  return server === undefined ? { tool, ...found } : { server, tool, ...found };
}
