// A response as a toolset needs it: the calls to answer, and what the history keeps before and after their replies.

import { parseArguments } from "../arguments/parse.js";
import { asString, canonicalJson, type JsonObject } from "../base/json.js";
import type { Limits } from "../base/limits.js";
import { quote } from "../base/text.js";
import { makeCallsLegal, objectIn } from "./calls.js";
import type { MessageRules, WriteContext } from "./format.js";
import { refuseUnfinished, unansweredIn } from "./hosted.js";
import { leakedCall } from "./leaked-call.js";
import { dropRefused, entriesOf } from "./legal.js";
import { type CallPart, fullNameOf, NO_ANSWER, type Part, partsOf, setParts, textPart } from "./message.js";
import { type ModelResponse, readResponse } from "./read.js";
import { sendable } from "./sendable.js";

/** What reading a turn needs to know of the tools. */
export interface TurnTools {
  limits: Limits;
  /** The wire name of the tool that a model means by this name, if there is one. */
  resolve(name: string): string | undefined;
  takesArguments(name: string): boolean;
  /** Whether the provider's own kind of search call is the toolset's to answer. */
  searchesNatively: boolean;
}

/** A call as the model wrote it. */
export interface WireCall {
  id?: string | undefined;
  name: string;
  /** An object, or JSON text. */
  arguments?: unknown;
  /** Why it must not run, in words for the model. */
  halted?: string | undefined;
  /** It is the provider's own kind of search call, and needs that kind of answer. */
  native?: boolean;
  /** A program in the provider's sandbox made it. */
  programmatic?: boolean | undefined;
  /** Fields of the call that its reply must repeat. */
  echo?: JsonObject | undefined;
}

/** One place where a response lists a call. */
export interface ListedCall extends WireCall {
  /** The id and the name that it has in the turn's `items`, which its reply must repeat. */
  kept: { id?: string | undefined; name: string };
  /** The index of an earlier listing of the same call, which runs for both. */
  repeats?: number | undefined;
}

/** A response, ready to be answered. */
export interface Turn {
  status: "continue" | "done" | "cut-off" | "blocked";
  calls: ListedCall[];
  /** The model's turn, in a form that the provider takes back. */
  items: unknown[];
  /** What follows the replies in the history. */
  closing: unknown[];
  /** The provider's own items that the application must answer. */
  unanswered: unknown[];
  /** Anthropic's sandbox, which the next request must name. */
  container?: string | undefined;
}

/** Throws `invalid-response` for what is no response of the provider's API. */
export function readTurn(given: unknown, rules: MessageRules, tools: TurnTools): Turn {
  const response = readResponse(given, rules);
  const parts = response.calls.filter((call) => !isForApplication(call, tools));
  const calls = listCalls(parts, response, tools);
  const others = leaveToApplication(response, tools);
  const context: WriteContext = { rules, report() {}, reply: () => [] };
  const items = rules.envelope.messages.history ? toItems(response, context, tools) : [];
  for (const call of calls) call.kept = { id: call.kept.id, name: call.kept.name };

  const notice = calls.length + others.length === 0 ? noticeOn(response, tools) : undefined;
  const status = notice ? "continue" : statusOf(response, calls.length + others.length);
  const closing: unknown[] = [];
  // Before an empty turn there may be a result too.
  const mayEndOnResult = items.length === 0 || calls.length > 0;
  if (rules.noUserAfterResult && mayEndOnResult && (notice || status !== "continue")) {
    closing.push(...entriesOf({ role: "assistant", index: 0, parts: [textPart(NO_ANSWER)] }, context));
  }
  if (notice) closing.push(rules.envelope.say(notice));
  // A custom call may have got another id.
  const idKey = String(rules.envelope.messages.calls[0]?.idKey);
  const unanswered = others.map((part) => (part.type === "call" ? { ...part.source, [idKey]: part.id } : part.source));
  return { status, calls, items, closing, unanswered, container: response.container };
}

/** Such a call needs an answer of its own kind, which the toolset cannot give. */
function isForApplication({ isCustom, native }: CallPart, { searchesNatively }: TurnTools): boolean {
  return isCustom || (native === "search" && !searchesNatively);
}

/** The calls that are not the toolset's to answer. Those that must not run are taken out of the turn. */
function leaveToApplication(response: ModelResponse, tools: TurnTools): Part[] {
  const { messages, ending } = response;
  const open = new Set<Part>(unansweredIn(messages));
  const isApplications = (part: Part): boolean =>
    open.has(part) || (part.type === "call" && isForApplication(part, tools));
  const isSound = (part: Part): boolean =>
    part.type === "call"
      ? !whyHalted(part, response, tools)
      : !part.isRefused && (ending === "finished" || ending === "paused");
  return messages.flatMap((message) => {
    const kept = message.parts.filter((part) => !isApplications(part) || isSound(part));
    if (kept.length < message.parts.length) setParts(message, kept);
    return kept.filter(isApplications);
  });
}

function listCalls(parts: readonly CallPart[], response: ModelResponse, tools: TurnTools): ListedCall[] {
  const earlier = new Map<string, { index: number; halted: string | undefined }>();
  const idsAreUnique = new Set(parts.map(({ id }) => id)).size === parts.length;
  return parts.map((part, index) => {
    const { id, arguments: sent, echo } = part;
    const [name, halted] = [fullNameOf(part), whyHalted(part, response, tools)];
    const call: ListedCall = { id, name, arguments: sent, halted, echo, native: part.native === "search", kept: part };
    if (part.program) call.programmatic = true;
    // Without ids, two equal calls may both be meant.
    if (!id || idsAreUnique) return call;
    const key = fingerprintOf(part, tools.limits);
    const first = earlier.get(key);
    if (first && (halted || !first.halted)) return { ...call, repeats: first.index };
    earlier.set(key, { index, halted });
    return call;
  });
}

/** Why a call must not run, given how its response ended. The bridges ask this too. */
export function whyHalted(
  call: CallPart,
  response: Pick<ModelResponse, "ending" | "reason" | "lacksReason" | "calls">,
  tools: Pick<TurnTools, "takesArguments">,
): string | undefined {
  const { ending, reason, lacksReason, calls } = response;
  if (ending === "blocked") return `the response was blocked (${quote(reason)})`;
  if (ending === "aborted" || ending === "malformed")
    return `the response did not succeed (${quote(reason)}). Send it again`;
  if (lacksReason && !objectIn(call.arguments) && tools.takesArguments(fullNameOf(call))) {
    return "the response ended before its arguments did. Send it again";
  }
  // Calls before the last were finished when the model moved on. The last may parse and still lack its end.
  const cause = ending === "cut-off" && call === calls.at(-1) ? reason : call.unfinished;
  return cause && `the response was cut off (${quote(cause)}). Send it again, shorter if you can`;
}

/** Text that is equal for two listings of one call. */
function fingerprintOf(call: CallPart, limits: Limits): string {
  const parsed = parseArguments(call.arguments, limits);
  return canonicalJson([call.id, fullNameOf(call), parsed.ok ? parsed.value : asString(call.arguments)]);
}

/** The model's message in a form that the provider takes back. Its calls are mended in place. */
function toItems({ id, ending, messages, calls }: ModelResponse, context: WriteContext, tools: TurnTools): unknown[] {
  const { rules, report } = context;
  for (const message of messages) {
    for (const call of partsOf(message.parts, "call")) {
      const meant = call.namespace || call.isCustom || call.native ? undefined : tools.resolve(call.name);
      if (meant && meant !== call.name) [call.name, message.isChanged] = [meant, true];
    }
  }
  // The provider finishes its own calls only in a turn that it means to go on with.
  refuseUnfinished(messages, ending === "paused" || (ending === "finished" && calls.length > 0));
  const kept = dropRefused(messages, rules, report);
  const seed = (): string => JSON.stringify([id, calls.map((call) => fingerprintOf(call, tools.limits))]);
  makeCallsLegal(kept, rules, report, { seed });
  return kept.flatMap((message) => entriesOf(message, context)).map((entry) => sendable(entry));
}

function statusOf({ ending }: ModelResponse, callCount: number): Turn["status"] {
  if (ending === "blocked") return "blocked";
  if (ending === "aborted") return "cut-off";
  if (callCount > 0 || ending === "paused") return "continue";
  return ending === "cut-off" ? "cut-off" : "done";
}

/** Tells the model of a call that failed to form, which it would take for made. */
function noticeOn({ ending, reason, text }: ModelResponse, tools: TurnTools): string | undefined {
  if (ending === "malformed")
    return `Your last turn held no tool call that could be read (${quote(reason)}), so nothing ran. Send it again, in valid form.`;
  const name = ending === "finished" ? leakedCall(text) : undefined;
  if (!name || !tools.resolve(name)) return undefined;
  return `Your call to ${name} arrived as text, so it did not run. Send it again as a tool call.`;
}
