// The SDK's providers write each API's messages. What they cannot know is that two toolsets spell one call differently.

import type { ModelMessage, ToolApprovalRequest, ToolCallPart, ToolResultPart } from "ai";
import { requireKnownKeys, ToolwireError } from "../../base/errors.js";
import { isObject } from "../../base/json.js";
import { quote } from "../../base/text.js";
import { moveCalls } from "../../history/calls.js";
import { type Move, type MovedHistory, type Side, sideOf, startMove } from "../../history/context.js";
import type { Exchange } from "../../history/exchange.js";
import { areSameKind, toolsDiffer } from "../../history/move.js";
import { loadTools, moveSearches } from "../../history/search.js";
import { makeCallsLegal } from "../../messages/calls.js";
import { type CallPart, callsIn, type Message, type ResultPart, textIn, textPart } from "../../messages/message.js";
import { leftOut, NOT_SHOWN } from "../../results/content.js";
import type { Offer } from "../../toolset/offer.js";
import { conversationOf } from "../../toolset/toolset.js";
import type { AnyToolset } from "../../toolset/types.js";
import { searchOf } from "../bridge.js";
import { FINGERPRINT } from "./approvals.js";
import { argumentsOfSearch, foundIn, isProviderSearch, toSearchOutput } from "./search.js";

type SdkPart = Exclude<ModelMessage["content"], string>[number];

/**
 * Rewrites the AI SDK's messages for another toolset, as `moveHistory` does a provider's: each call's name and
 * arguments, and what each search found.
 *
 * @example
 * const { history, notes } = moveMessages(messages, { from: gptToolset, to: claudeToolset });
 * await generateText({ model: claude, messages: history, tools: toAiSdkTools(claudeToolset, execute) });
 */
export function moveMessages(
  messages: readonly ModelMessage[],
  toolsets: { from: AnyToolset; to: AnyToolset },
): MovedHistory<ModelMessage> {
  requireKnownKeys(toolsets, ["from", "to"], "moveMessages' second argument");
  const [from, to] = [bridgedSide(toolsets.from), bridgedSide(toolsets.to)];
  const isSameKind = areSameKind(from, to);
  const move = startMove(from, to, isSameKind && from.search === to.search);
  const offer = conversationOf(toolsets.to).offer();
  const { exchanges, callOf } = read(messages, from);
  const turns = exchanges.flatMap(({ model }) => model);
  if (!move.isRepair) moveSearches(exchanges, move);
  moveCalls(turns, move);
  if (!isSameKind) makeCallsLegal(turns, to.provider, move.report, { areMoved: true });
  const invented = new Map<number | undefined, CallPart[]>();
  const known = new Set(exchanges);
  for (const exchange of loadTools(exchanges, [], move))
    if (!known.has(exchange)) invented.set(exchange.model[0]?.index, callsIn(exchange.model));

  const isEdited = turns.some(({ isChanged }) => isChanged) || (to.provider.bindsReasoning && toolsDiffer(from, to));
  if (move.isRepair && !isEdited) return { history: [...messages], notes: move.notes };

  function movePart(given: SdkPart, role: string, index: number): SdkPart[] {
    const call = callOf.get(given);
    // OpenAI's options name a stored item, which is as it was, and which asks for the items around it.
    const { providerOptions: { openai, ...others } = {}, ...fields } = given as ToolCallPart;
    const part = { ...fields, ...(Object.keys(others).length > 0 && { providerOptions: others }) } as SdkPart;
    // The others are reasoning, and the calls that the provider ran itself.
    const isPortable = call || part.type === "text" || part.type === "file";
    const isBound = part.type.startsWith("reasoning") && (to.provider.bindsReasoning || openai);
    if (role === "assistant" && !isPortable && (!isSameKind || isBound)) {
      move.report(index, "dropped", `The ${quote(part.type)} part is dropped: the new model would refuse it.`);
      return [];
    }
    if (!call) return [role === "assistant" && isPortable ? part : given];
    if (part.type === "tool-call") return [writeCall(call, offer, part)];
    if (part.type === "tool-result") return [writeResult(call, offer, withoutMedia(part, index, move))];
    const { inputSchemaInput: asked, ...request } = part as ToolApprovalRequest;
    const mark = isObject(asked) && FINGERPRINT in asked && { [FINGERPRINT]: asked[FINGERPRINT] };
    const marked = mark && { inputSchemaInput: { ...(call.arguments as object), ...mark } };
    return [{ ...request, toolCallId: call.id as string, ...marked }];
  }

  const history = messages.flatMap((message, index): unknown[] => {
    const searches = (invented.get(index) ?? []).flatMap((call) => [
      { role: "assistant", content: [writeCall(call, offer)] },
      { role: "tool", content: [writeResult(call, offer)] },
    ]);
    if (typeof message.content === "string") return [...searches, message];
    const content = message.content.flatMap((part) => movePart(part, message.role, index));
    return content.length > 0 ? [...searches, { ...message, content }] : searches;
  });
  return { history: history as ModelMessage[], notes: move.notes.sort((first, second) => first.index - second.index) };
}

/** Names the files that the new API takes in no result. The SDK would send their base64 as text. */
function withoutMedia(part: ToolResultPart, index: number, { to, report }: Move): ToolResultPart {
  if (part.output.type !== "content") return part;
  const value = part.output.value.map((piece) => {
    if (piece.type !== "file" || to.provider.envelope.mediaTypes.includes(piece.mediaType)) return piece;
    report(index, "as-text", `Text stands in place of a file that ${to.provider.name} takes in no result.`);
    return { type: "text", text: leftOut(piece.mediaType, NOT_SHOWN) } as const;
  });
  return { ...part, output: { ...part.output, value } };
}

/** A bridge appends for a model that lacks the provider's tool search. */
function bridgedSide(toolset: object): Side {
  const offer = conversationOf(toolset).offer();
  const side = sideOf(toolset);
  return searchOf(offer) === side.search
    ? side
    : { ...side, search: "append", definesInHistory: false, use: (wireName) => offer.load(wireName) };
}

/** The calls and results in no provider's shape, and for each of the SDK's parts the call that it is about. */
function read(
  messages: readonly ModelMessage[],
  from: Side,
): { exchanges: Exchange[]; callOf: Map<SdkPart, CallPart> } {
  const isMessage = (one: unknown): boolean =>
    isObject(one) && (typeof one.content === "string" || (Array.isArray(one.content) && one.content.every(isObject)));
  if (!Array.isArray(messages) || !messages.every(isMessage)) {
    const remedy = "Give UI messages to convertToModelMessages first.";
    throw new ToolwireError("invalid-history", `The messages must be an array of the AI SDK's ModelMessage. ${remedy}`);
  }
  const callOf = new Map<SdkPart, CallPart>();
  const latest = new Map<string, CallPart>();
  const exchanges = messages.map(({ role, content }: ModelMessage, index): Exchange => {
    const message: Message = { role: role === "assistant" ? role : "user", index, parts: [] };
    for (const part of typeof content === "string" ? [] : content) {
      if (part.type === "tool-call" && !part.providerExecuted) {
        const { toolCallId: id, toolName: name, input } = part;
        const sent = name === from.searchName ? argumentsOfSearch(input) : input;
        message.parts.push(latest.set(id, { type: "call", id, name, arguments: sent }).get(id) as CallPart);
      }
      const call = "toolCallId" in part ? latest.get(part.toolCallId) : undefined;
      if (call) callOf.set(part, call);
      if (call?.name !== from.searchName || !from.search || part.type !== "tool-result") continue;
      const { output } = part;
      const text = output.type === "text" || output.type === "error-text" ? [textPart(output.value)] : [];
      const isError = output.type === "error-text";
      call.result = { type: "result", id: call.id, isError, content: text, found: foundIn(output), call };
      message.parts.push(call.result);
    }
    return role === "assistant" ? { model: [message], after: [] } : { model: [], after: [message] };
  });
  return { exchanges, callOf };
}

function writeCall({ id = "", name, arguments: sent }: CallPart, offer: Offer, part?: ToolCallPart): ToolCallPart {
  const input = isProviderSearch(offer, name) ? { arguments: sent, call_id: id } : sent;
  // On Responses, a tool that the provider's search loaded is called in a namespace of its own name.
  const isLoaded = searchOf(offer) === "additional" && offer.unlisted(name) !== undefined;
  const namespace = isLoaded && { providerOptions: { openai: { namespace: name } } };
  return { ...part, type: "tool-call", toolCallId: id, toolName: name, input, ...namespace };
}

/** Only a search's result is rewritten, and only such a call has its `result`. */
function writeResult({ id = "", name, result }: CallPart, offer: Offer, part?: ToolResultPart): ToolResultPart {
  const ofSearch = ({ found = [], isError, content }: ResultPart): ToolResultPart["output"] =>
    toSearchOutput(offer, found) ?? { type: isError ? "error-text" : "text", value: textIn(content) };
  const output = result ? ofSearch(result) : (part as ToolResultPart).output;
  return { ...part, type: "tool-result", toolCallId: id, toolName: name, output };
}
