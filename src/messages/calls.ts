// A call that goes back into a history must not get every later request refused. These give the forms that all APIs take.

import { inspect, parseArguments } from "../arguments/parse.js";
import { fnv1a } from "../base/hash.js";
import { isObject, type JsonObject } from "../base/json.js";
import { nestsDeeperThan, parseOrUndefined } from "../base/json-text.js";
import { DEFAULT_LIMITS } from "../base/limits.js";
import { quote } from "../base/text.js";
import type { MessageRules } from "./format.js";
import { type CallPart, type Message, type OnHistoryNote, partsOf } from "./message.js";
import { sendable } from "./sendable.js";

const ID_LENGTH = 9;
/** What every API takes, and every model behind a gateway that has no form of its own. */
const SAFE = { callId: /^[\w-]{1,40}$/, callName: /^[\w-]{1,64}$/ };
/** vLLM's are longer than OpenAI takes, and LiteLLM keeps Gemini's signature in one. */
const ANY_ID = /./s;
/** A history may hold what a toolset with higher limits took. */
const KEPT_LIMITS = { ...DEFAULT_LIMITS, argumentBytes: Infinity, argumentDepth: 256 };

/** The options of `makeCallsLegal`. */
export interface CallOptions {
  /** Another model made the calls, so each gets the form that suits this one best, and not merely one that it takes. */
  areMoved?: boolean;
  /** Tells one turn from the others of its history, which are not at hand. */
  seed?(): string;
}

/** Mends each call that would be refused. What it gives depends only on the calls before, so it never changes. */
export function makeCallsLegal(
  messages: readonly Message[],
  rules: MessageRules,
  report: OnHistoryNote,
  { areMoved, seed }: CallOptions,
): void {
  const { callIds, isThirdParty } = rules;
  const { callId, callName } = (!areMoved && rules.envelope.messages.history) || SAFE;
  const ownForm = callIds && (areMoved ? callIds.create : !callIds.isAdvice) ? callIds.pattern : undefined;
  const idPattern = ownForm ?? (isThirdParty && !areMoved ? ANY_ID : callId);
  const taken = new Set<string>();
  let offset: number | undefined;

  function createId({ id, name }: CallPart): string {
    offset ??= seed ? fnv1a(seed()) >>> 1 : 0;
    for (let count = offset + taken.size; ; count++) {
      const made = callIds?.create?.(name, count) ?? hashedId(`${id ?? name}:${count}`);
      if (!taken.has(made)) return made;
    }
  }

  for (const message of messages) {
    for (const call of partsOf(message.parts, "call")) {
      const { id, name } = call;
      const change = (code: "changed" | "invented", text: string): void => {
        report(message.index, code, `The call to ${quote(name)} ${text}.`);
        call.isChanged = message.isChanged = true;
      };
      // A new turn's names fit every API, so that it need not change in a move.
      if (!(seed ? SAFE.callName : callName).test(name)) {
        call.name = name.replace(/[^\w-]+/g, "_").slice(0, 64) || "_";
        change("changed", `is now to ${quote(call.name)}, a name that ${rules.name} takes`);
      }
      const legal = legalArguments(call.arguments);
      if (call.isRefused || (legal !== call.arguments && call.arguments !== undefined)) {
        call.arguments = legal;
        change("changed", "now has a JSON object for its arguments, which is empty if they could not be read");
      }
      if (id ? !idPattern.test(id) || taken.has(id) : !call.needsNoId) {
        call.id = createId(call);
        if (id) change("changed", `has the id ${quote(call.id)}, as ${quote(id)} is repeated or would be refused`);
        else change("invented", `had no id, and now has ${quote(call.id)}`);
      }
      if (call.id) taken.add(call.id);
    }
  }
}

/** What was sent, if it is an object or the JSON text of one. Otherwise the object that was meant, or an empty one. */
function legalArguments(sent: unknown): unknown {
  if (isObject(sent)) return inspect(sent, KEPT_LIMITS).ok ? sent : {};
  const parsed = parseArguments(sent, KEPT_LIMITS, { mends: true });
  if (!parsed.ok) return {};
  const value = sendable(parsed.value);
  return value === parsed.value && !parsed.isMended && /^\s*\{/.test(String(sent)) ? sent : value;
}

/** Nine letters or digits, which even Mistral takes. They hold more than one hash, so two primes are used. */
export function hashedId(text: string): string {
  const [low, high] = [fnv1a(text), fnv1a(text, 0x9e3779b1)];
  return ((high >>> 11) * 2 ** 32 + low).toString(36).padStart(ID_LENGTH, "0").slice(-ID_LENGTH);
}

/** The object that arguments are, or that their JSON text holds as it stands. */
export function objectIn(sent: unknown): JsonObject | undefined {
  const value =
    typeof sent !== "string" ? sent : !nestsDeeperThan(sent, KEPT_LIMITS.argumentDepth) && parseOrUndefined(sent);
  return isObject(value) ? value : undefined;
}
