import { requireOption } from "../base/errors.js";
import { isObject, toPointer } from "../base/json.js";
import { messageOf } from "../base/text.js";

/** One thing that is wrong with a call. */
export interface Issue {
  /** A JSON Pointer into the arguments. */
  path: string;
  message: string;
}

/** What a user's validator finds wrong. As in Zod's issues, `path` may be a list of keys. */
export interface Complaint {
  path: string | readonly PropertyKey[];
  message: string;
}

/** Runs a user's validator. `name` stands in the error if it returns no list. */
export function issuesFrom(validate: () => readonly Complaint[], name: string): Issue[] {
  let complaints: readonly Complaint[];
  try {
    complaints = validate();
  } catch (error) {
    // Many validators refuse by throwing.
    return [{ path: "", message: messageOf(error) }];
  }
  requireOption(
    Array.isArray(complaints) && complaints.every((complaint) => isObject(complaint) && "message" in complaint),
    `${name} must return an array of { path, message }, and not a promise.`,
  );
  return complaints.map(({ path, message }) => ({ path: pointerFor(path), message: String(message) }));
}

function pointerFor(path: unknown): string {
  if (Array.isArray(path)) return toPointer(path.map(String));
  const text = String(path ?? "");
  return text === "" || text.startsWith("/") ? text : `/${text}`;
}

/** One line, with the path in front. */
export function describeIssue({ path, message }: Issue): string {
  return path ? `${path}: ${message}` : message;
}
