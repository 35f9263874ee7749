// Ids, names and arguments in forms that the target takes. Each depends only on what came before, so it never changes.

import { isBlank, type JsonObject } from "../base/json.js";
import { quote, wellFormed } from "../base/text.js";
import { legalName, newCallId, objectIn } from "../profile/replay.js";
import { asText } from "../results/json-text.js";
import type { Move } from "./context.js";
import { type CallPart, type Message, partsOf } from "./message.js";

/** What every API takes, and every model behind a gateway that has no form of its own. */
const SAFE_ID = /^[\w-]{1,40}$/;
/** vLLM's are longer than OpenAI takes, and LiteLLM keeps Gemini's signature in one. */
const ANY_ID = /./s;
const SAFE_NAME = /^[\w-]{1,64}$/;

/** Mends each call that the target would refuse. Its result follows when it is written. */
export function makeCallsLegal(messages: readonly Message[], move: Move): void {
  const { to, isRepair, report } = move;
  const { format, provider } = to;
  const idPattern = idPatternOf(move);
  const namePattern = isRepair ? format.callName : SAFE_NAME;
  const taken = new Set<string>();
  const isLegalId = (id: string | undefined): boolean =>
    id ? idPattern.test(id) && !taken.has(id) : isRepair && format.idsAreOptional === true;

  function createId({ id, name }: CallPart): string {
    if (!provider.callIds) return newCallId(`${id ?? name}:${taken.size}`, (candidate) => taken.has(candidate));
    let count = taken.size;
    while (taken.has(provider.callIds.create(name, count))) count++;
    return provider.callIds.create(name, count);
  }

  for (const message of messages) {
    for (const call of partsOf(message.parts, "call")) {
      const { id, name, arguments: sent } = call;
      const change = (code: "changed" | "invented", text: string): void => {
        report(message.index, code, `The call to ${quote(name)} ${text}.`);
        call.isChanged = message.isChanged = true;
      };
      if (!namePattern.test(name)) {
        call.name = legalName(name);
        change("changed", `is now to ${quote(call.name)}, a name that ${provider.name} takes`);
      }
      if (call.isRefused || !objectIn(sent)) {
        call.arguments = objectIn(sent) ?? wrap(sent);
        change("changed", "now has its arguments in a JSON object");
      }
      if (!isLegalId(id)) {
        call.id = createId(call);
        if (id) change("changed", `has the id ${quote(call.id)}, as ${quote(id)} is repeated or would be refused`);
        else change("invented", `had no id, and now has ${quote(call.id)}`);
      }
      if (call.id) taken.add(call.id);
    }
  }
}

/** A move gives ids the form that suits the model best. A repair keeps every id that is not refused. */
function idPatternOf({ to: { format, provider }, isRepair }: Move): RegExp {
  const { callIds, isThirdParty } = provider;
  if (!isRepair) return callIds?.pattern ?? SAFE_ID;
  if (callIds && !callIds.isAdvice) return callIds.pattern;
  return isThirdParty ? ANY_ID : format.callId;
}

/** Broken text stays, since the error that answered it speaks of it. */
function wrap(sent: unknown): JsonObject {
  return sent === undefined || sent === null || isBlank(sent) ? {} : { invalid_arguments: wellFormed(asText(sent)) };
}
