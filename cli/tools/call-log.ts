import type { CallError } from "../../src/arguments/refusal.js";
import type { Change } from "../../src/base/diagnostics.js";
import { describeRefusal } from "./catalog.js";

/** What the gateway and the proxy log of a call: a line for each change, or one for its refusal. */
export function describeCall(
  name: string,
  call: { ok: true; changes: readonly Change[] } | { ok: false; error: CallError },
): string[] {
  if (!call.ok) return [`${name}: refused, ${describeRefusal(call.error)}`];
  return call.changes.map(({ path, code }) => `${name}${path && ` ${path}`}: ${code}`);
}
