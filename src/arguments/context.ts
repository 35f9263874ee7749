import type { Change, Diagnostics, Locate, Problem } from "../base/diagnostics.js";
import type { JsonObject } from "../base/json.js";
import type { Policy } from "../policy/policy.js";
import type { Schema } from "../schema/schema.js";
import type { Validator } from "../schema/validator.js";

/** Finds what is wrong with arguments that the schema accepts. */
export type LastCheck = (args: JsonObject) => Problem[];

/** What every step of decoding knows about the call. */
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
  /** The call was made earlier, and is only being read. */
  isPast: boolean;
  /** Stands in for the override's `check`. */
  check?: LastCheck | undefined;
}

/** A placeholder that was dropped or refused, and that nobody had offered. It shows that the model pads. */
export interface Stray {
  path: string;
  value: unknown;
  property: Schema;
}

/** A repair, as an edit of the arguments: what stood at the `replaced` paths gives way to `value`, at the change's path. */
export interface Mend {
  change: Change;
  replaced: [path: string, value: unknown][];
  value: unknown;
  /** What was wrong: the key, the form of a list or an object, or a value with no parts. */
  of: "key" | "structure" | "scalar";
}

export interface Report extends Diagnostics {
  strays: Stray[];
  /** On a write tool: the paths of the values that would empty a field, where no override or marker shows that to be meant. */
  erasures: string[];
  /** The paths of the objects that have all their optional properties, and erasures in many. */
  filled: string[];
  mends: Mend[];
}

export function emptyReport(): Report {
  return { changes: [], problems: [], strays: [], erasures: [], filled: [], mends: [] };
}

/** One by one, since a spread of a million changes would overflow the stack. */
export function appendReport(report: Report, more: Report): void {
  for (const list of Object.keys(more) as (keyof Report)[]) {
    for (const finding of more[list]) (report[list] as unknown[]).push(finding);
  }
}

/** Every repair is recorded here, so that none can skip the wire's inverse. */
export function recordMend(report: Report, mend: Mend): void {
  report.changes.push(mend.change);
  report.mends.push(mend);
}

/** Whether a change dropped a placeholder. Any other is a repair. */
export function isDrop({ code }: Change): boolean {
  return code.endsWith("-dropped");
}

export function mendsSlips({ override }: Policy): boolean {
  return override.repair !== false;
}
