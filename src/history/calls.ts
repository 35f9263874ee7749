// A call is decoded by the toolset that it was written for, and encoded by the one that takes over.

import { fingerprint, type JsonObject } from "../base/json.js";
import { clip, quote } from "../base/text.js";
import { objectIn } from "../profile/replay.js";
import type { SearchCall, ToolCall } from "../toolset/call.js";
import type { Move, Side } from "./context.js";
import type { CallPart } from "./message.js";

/** Rewrites the call as the target's model would have written it. One that cannot be rewritten keeps what it said. */
export function moveCall(call: CallPart, index: number, { from, to, report }: Move): void {
  // A dot is in no wire name, so a tool of another group is never taken for the toolset's.
  if (call.namespace) call.name = `${call.namespace}.${call.name}`;
  const decoded = from.toolset.decode({ name: call.name, arguments: call.arguments });
  const wireName = decoded.name === undefined ? undefined : to.wireNameOf(decoded.server, decoded.name);
  const subject = `The call to ${quote(call.name)}`;
  if (decoded.ok && wireName !== undefined) {
    const meant = withoutFixed(decoded, from);
    if (lostAny(decoded, call, from)) {
      const changes = decoded.changes.map(({ path, code }) => `${path} (${code})`).join(", ");
      report(index, "changed", `${subject} now shows what its tool got: ${clip(changes, 300)}.`);
    }
    call.arguments = to.toolset.encode({ server: decoded.server, name: decoded.name, arguments: meant }).arguments;
  } else {
    const reason = decoded.ok
      ? "the new toolset does not have that tool, or does not allow it"
      : `the old toolset refuses it (${decoded.error.code})`;
    report(index, "kept", `${subject} keeps what it said: ${reason}.`);
  }
  call.name = wireName ?? call.name;
}

/** A fixed value was hidden from one model, and is not shown to the next. */
function withoutFixed({ wireName, arguments: args }: ToolCall | SearchCall, from: Side): JsonObject {
  const fixed = from.fixedKeys(wireName);
  return Object.fromEntries(Object.entries(args).filter(([key]) => !fixed.includes(key)));
}

/** The nulls that a strict schema forces are only its spelling of "not set". */
function lostAny(decoded: ToolCall | SearchCall, call: CallPart, from: Side): boolean {
  if (decoded.changes.length === 0) return false;
  return fingerprint(from.toolset.encode(decoded).arguments) !== fingerprint(objectIn(call.arguments));
}
