// A call is decoded by the toolset that it was written for, and encoded by the one that takes over.

import { fingerprint, isBlank, type JsonObject } from "../base/json.js";
import { clip, quote } from "../base/text.js";
import { objectIn } from "../messages/calls.js";
import { type CallPart, fullNameOf, type Message, partsOf } from "../messages/message.js";
import { asText } from "../results/json-text.js";
import { decodePastArguments, encodeArguments } from "../tool/decode.js";
import type { Move } from "./context.js";

/** Rewrites each call as the target's model would have written it. One that cannot be rewritten keeps what it said. */
export function moveCalls(messages: readonly Message[], move: Move): void {
  for (const message of messages) {
    for (const call of partsOf(message.parts, "call")) {
      const { name, arguments: sent } = call;
      const written = moveCall(call, message.index, move);
      if (written.name === name && written.arguments === sent) continue;
      Object.assign(call, written).isChanged = message.isChanged = true;
      if (move.isRepair)
        move.report(message.index, "changed", `The call to ${quote(name)} is in the new toolset's spelling.`);
    }
  }
}

function moveCall(
  call: CallPart,
  index: number,
  { from, to, isRepair, report }: Move,
): Pick<CallPart, "name" | "arguments"> {
  const { name, arguments: sent } = call;
  const old = from.named(fullNameOf(call));
  const tool = old && to.counterpartOf(old);
  const decoded = old && decodePastArguments(old, sent);
  const subject = `The call to ${quote(fullNameOf(call))}`;
  if (!old || !tool || !decoded?.ok) {
    const renamed = tool?.wireName === old?.wireName ? undefined : tool?.wireName;
    if (isRepair) return { name: renamed ?? name, arguments: sent };
    const reason = decoded?.ok
      ? "the new toolset does not have that tool, or does not allow it"
      : `the old toolset refuses it (${decoded?.error.code ?? "unknown-tool"})`;
    report(index, "kept", `${subject} keeps what it said: ${reason}.`);
    return { name: tool?.wireName ?? fullNameOf(call), arguments: objectIn(sent) ? sent : wrap(sent) };
  }

  const written = encodeArguments(tool, decoded.arguments);
  const asBefore = (): string => fingerprint(encodeArguments(old, decoded.arguments));
  if (isRepair && tool.wireName === old.wireName && fingerprint(written) === asBefore()) {
    const reread = decodePastArguments(tool, sent);
    if (reread.ok && fingerprint(reread.arguments) === fingerprint(decoded.arguments)) return { name, arguments: sent };
  }
  // The nulls that a strict schema forces are only its spelling of "not set".
  if (decoded.changes.length > 0 && asBefore() !== fingerprint(objectIn(sent))) {
    const changes = decoded.changes.map(({ path, code }) => `${path} (${code})`).join(", ");
    report(index, "changed", `${subject} now shows what its tool got: ${clip(changes, 300)}.`);
  }
  return { name: tool.wireName, arguments: written };
}

/** Broken text stays, since the error that answered it speaks of it. */
function wrap(sent: unknown): JsonObject {
  const text = asText(sent ?? "");
  return isBlank(text) || text === "null" ? {} : { invalid_arguments: text };
}
