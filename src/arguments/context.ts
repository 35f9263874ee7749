import type { Diagnostics, Locate } from "../base/diagnostics.js";
import { type JsonObject, pointerKeys } from "../base/json.js";
import type { Policy } from "../policy/policy.js";
import type { Schema } from "../schema/schema.js";
import type { Validator } from "../schema/validator.js";

/** What every step knows of the call in hand. */
export interface CallContext {
  policy: Policy;
  validator: Validator;
  /** The names that the model may know the tool by. */
  toolNames: readonly string[];
  /** What the model sent, before anything was parsed. */
  sent: unknown;
  /** The arguments as they were on the wire. */
  written: JsonObject;
  /** Whether toolwire gave optional properties a null on the wire. */
  offersNull: boolean;
  locate: Locate;
}

/** A placeholder that was dropped or refused, and that nobody had offered. It shows that the model pads. */
export interface Stray {
  path: string;
  value: unknown;
  property: Schema;
}

/** All that normalizing finds. */
export interface Report extends Diagnostics {
  strays: Stray[];
  /** On a write tool: the paths of the values that would empty a field, and that nothing vouches for. */
  erasures: string[];
}

/** A report of nothing. */
export function emptyReport(): Report {
  return { changes: [], problems: [], strays: [], erasures: [] };
}

/** One by one, since a spread of a million changes would overflow the stack. */
export function appendReport(report: Report, { changes, problems, strays, erasures }: Report): void {
  for (const change of changes) report.changes.push(change);
  for (const problem of problems) report.problems.push(problem);
  for (const stray of strays) report.strays.push(stray);
  for (const erasure of erasures) report.erasures.push(erasure);
}

/** Where no provider stands in between, the wire's names are the server's. */
export const AS_WRITTEN: Locate = (path) => ({ keys: pointerKeys(path), spell: (value) => value });

/** Whether slips are mended. */
export function mendsSlips({ override }: Policy): boolean {
  return override.repair !== false;
}
