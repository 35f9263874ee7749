// A call is decoded by the toolset that it was written for, and encoded by the one that takes over.

import { canonicalJson, isBlank, type JsonObject } from "../base/json.js";
import { clip, quote } from "../base/text.js";
import { objectIn } from "../messages/calls.js";
import { type CallPart, type Message, partsOf } from "../messages/message.js";
import { asText } from "../results/json-text.js";
import { decodePastArguments, encodeArguments } from "../tool/decode.js";
import type { Move, Spelling } from "./context.js";

/** Rewrites each call as the target's model would have written it. One that cannot be rewritten keeps what it said. */
export function moveCalls(messages: Message[], move: Move): Message[] {
  for (const message of messages) {
    for (const call of partsOf(message.parts, "call")) {
      const { name } = call;
      const written = moveCall(call, message.index, move);
      if (!written) continue;
      Object.assign(call, written).isChanged = message.isChanged = true;
      if (move.isRepair)
        move.report(message.index, "changed", `The call to ${quote(name)} is in the new toolset's spelling.`);
    }
  }
  return messages;
}

/** Gives `undefined` where the history stays with its kind of model, and both toolsets read the call alike. */
function moveCall(call: CallPart, index: number, { from, to, isRepair, report }: Move): Spelling | undefined {
  const { name, arguments: sent } = from.unwrap(call);
  const old = from.named(name);
  const tool = old && to.counterpartOf(old);
  const decoded = old && decodePastArguments(old, sent);
  const subject = `The call to ${quote(name)}`;
  if (!old || !tool || !decoded?.ok) {
    if (isRepair && (!tool || tool.wireName === old?.wireName)) return undefined;
    const reason = decoded?.ok
      ? "the new toolset does not have that tool, or does not allow it"
      : `the old toolset refuses it (${decoded?.error.code ?? "unknown-tool"})`;
    report(index, "kept", `${subject} keeps what it said: ${reason}.`);
    const said = objectIn(sent) ?? wrap(sent);
    return tool ? to.spell(tool.wireName, said) : { name, arguments: said };
  }

  const written = to.spell(tool.wireName, encodeArguments(tool, decoded.arguments));
  const asBefore = (): JsonObject => encodeArguments(old, decoded.arguments);
  if (isRepair && canonicalJson(written) === canonicalJson(from.spell(old.wireName, asBefore()))) {
    const reread = decodePastArguments(tool, sent);
    if (reread.ok && canonicalJson(reread.arguments) === canonicalJson(decoded.arguments)) return undefined;
  }
  // The nulls that a strict schema forces are only its spelling of "not set".
  if (decoded.changes.length > 0 && canonicalJson(asBefore()) !== canonicalJson(objectIn(sent))) {
    const changes = decoded.changes.map(({ path, code }) => `${path} (${code})`).join(", ");
    report(index, "changed", `${subject} now shows what its tool got: ${clip(changes, 300)}.`);
  }
  return written;
}

/** Broken text stays, since the error that answered it speaks of it. */
function wrap(sent: unknown): JsonObject {
  const text = asText(sent ?? "");
  return isBlank(text) || text === "null" ? {} : { invalid_arguments: text };
}
