import { asString, isObject, type JsonObject } from "../../../src/base/json.js";
import type { Joiner, Report } from "../../../src/messages/joiner.js";
import { ABORTED, extend, merge, reportText, StreamedCall } from "../../../src/messages/stream.js";
import { asText } from "../../../src/results/json-text.js";
import { type Field, objectAt, objectsIn, textOfBlocks, without } from "../../envelope.js";
import { finishReasonOf } from "./response.js";

/** The completion that chunks of this type add up to. */
export type JoinedCompletion<Chunk> = Omit<Chunk, "object" | "choices" | "usage"> & {
  object: "chat.completion";
  choices: {
    index: number;
    finish_reason: Field<Field<Field<Chunk, "choices">, number>, "finish_reason">;
    logprobs: Field<Field<Field<Chunk, "choices">, number>, "logprobs"> | null;
    message: {
      role: "assistant";
      content: string | null;
      refusal: string | null;
      tool_calls?: { id: string; type: "function"; function: { name: string; arguments: string } }[];
    };
  }[];
  usage?: Field<Chunk, "usage">;
};

/** The strings that come in pieces. The others, such as `role`, are repeated. */
const TEXTS = [
  ...["content", "refusal", "reasoning", "reasoning_content", "reasoning_text", "thinking", "tool_plan"],
  ...["text", "transcript", "data", "arguments", "input"],
];

/** These describe one delta. No whole message has them, and a strict host would refuse them in a history. */
const OF_THE_DELTA = ["index", "channel", "token_id"];

/** Far longer than any tool's. Each piece of a name starts the call's preview over. */
const MAX_NAME_LENGTH = 256;

/** Joins the chunks of Chat Completions. */
export function joinChunks(report: Report): Joiner {
  const completion: JsonObject = {};
  const choices = new Map<unknown, Choice>();
  let chunks = 0;
  let endsInUsage = false;
  return {
    add({ choices: given, ...fields }) {
      const deltas = objectsIn(given);
      let goesOn = false;
      for (const delta of deltas) {
        const index = delta.index ?? 0;
        const choice = choices.get(index) ?? new Choice(index === 0 ? report : () => {});
        choices.set(index, choice);
        goesOn = choice.add(delta) || goesOn;
      }
      // Some hosts count usage in every chunk, where it marks nothing.
      const isFinalUsage = isObject(fields.usage) && (deltas.length === 0 || (chunks > 0 && !completion.usage));
      endsInUsage = choices.size > 0 && (isFinalUsage || (endsInUsage && !goesOn));
      if (endsInUsage) for (const choice of choices.values()) choice.closeCalls(false);
      merge(completion, fields);
      chunks++;
      return Array.isArray(given) || "error" in fields;
    },
    hasEnded: () =>
      !completion.error && (endsInUsage || (choices.size > 0 && [...choices.values()].every(({ reason }) => reason))),
    response(isBroken) {
      const joined = (choices.size > 0 ? [...choices.values()] : [new Choice(report)]).map((choice) =>
        choice.joined(isBroken),
      );
      joined.sort((first, second) => Number(first.index) - Number(second.index));
      return { ...completion, object: "chat.completion", choices: joined };
    },
  };
}

/** An entry of `tool_calls`, with the unknown fields of itself and of its `function`. */
interface Entry {
  call: StreamedCall;
  fields: JsonObject;
  called: JsonObject;
}

class Choice {
  reason: string | undefined;
  readonly #report: Report;
  readonly #fields: JsonObject = {};
  readonly #message: JsonObject = { content: null };
  /** Mistral's reasoning models give `content` as a list of parts, and then as text again. */
  readonly #parts: JsonObject[] = [];
  readonly #details: JsonObject[] = [];
  readonly #thinking: JsonObject[] = [];
  readonly #entries: Entry[] = [];
  readonly #byIndex = new Map<unknown, Entry>();
  readonly #byId = new Map<unknown, Entry>();
  /** How many entries need no closing again. */
  #closed = 0;
  #hasWritten = false;
  /** The one call of the API from before `tools`. It is joined as a field of the message, so this only reports it. */
  #functionCall: StreamedCall | undefined;

  constructor(report: Report) {
    this.#report = report;
  }

  /** Gives whether the model wrote anything more. */
  add({ delta: given, finish_reason, message, ...fields }: JsonObject): boolean {
    // A host that cannot stream sends its whole message in one chunk. Perplexity repeats it beside each delta.
    const { content, tool_calls, reasoning_details, thinking_blocks, ...delta } = objectAt(
      given ?? (this.#hasWritten ? {} : message),
    );
    merge(this.#fields, fields, TEXTS);
    merge(this.#message, delta, TEXTS);
    const details = objectsIn(reasoning_details);
    for (const detail of details) extend(this.#details, detail, ["text", "summary"], (last) => goesOn(last, detail));
    for (const block of objectsIn(thinking_blocks)) addThinking(this.#thinking, block);
    // Some hosts send the same reasoning in several fields.
    const thought = delta.reasoning_content || delta.reasoning || delta.reasoning_text;
    reportText(this.#report, "reasoning", thought || details.map(({ text, summary }) => text ?? summary).join(""));
    this.#addContent(content);
    reportText(this.#report, "text", delta.refusal);

    const entries = objectsIn(tool_calls);
    for (const [at, entry] of entries.entries()) this.#addEntry(entry, at > 0);
    const isCalling =
      (entries.length > 0 && this.#entries.at(-1)?.call.isClosed === false) ||
      this.#addFunctionCall(delta.function_call);
    // Some hosts give a reason after each call, or repeat "stop" after the real one.
    if (isCalling && isOrdinary(this.reason)) this.reason = undefined;
    const reason = finishReasonOf(finish_reason);
    if (reason && !(this.reason && isOrdinary(reason))) this.reason = reason;
    if (reason) this.closeCalls(isOrdinary(this.reason));
    const hasWritten = isCalling || Boolean(content || thought);
    this.#hasWritten ||= hasWritten;
    return hasWritten;
  }

  /** Some hosts send it blank, or as a copy of `tool_calls`. */
  #addFunctionCall(given: unknown): boolean {
    const { name, arguments: piece } = objectAt(given);
    if (this.#entries.length > 0 || !(name || piece)) return false;
    this.#functionCall ??= new StreamedCall(this.#report);
    this.#functionCall.identify(undefined, name);
    this.#functionCall.write(piece);
    return !this.#functionCall.isClosed;
  }

  #addContent(content: unknown): void {
    if (!Array.isArray(content) && this.#parts.length === 0) {
      merge(this.#message, { content }, TEXTS);
      reportText(this.#report, "text", content);
      return;
    }
    const asParts = (given: unknown): JsonObject[] =>
      asString(given) ? [{ type: "text", text: given }] : objectsIn(given);
    if (this.#parts.length === 0) this.#parts.push(...asParts(this.#message.content));
    for (const part of asParts(content)) {
      extend(this.#parts, part, TEXTS, ({ type }) => type === part.type && (type === "text" || type === "thinking"));
      reportText(this.#report, "reasoning", textOfBlocks(part.thinking));
      reportText(this.#report, "text", part.text);
    }
  }

  #addEntry({ index, id, function: called, ...fields }: JsonObject, followsInDelta: boolean): void {
    const { name: givenName, arguments: args, ...more } = objectAt(called);
    const name = asString(givenName) ?? "";
    const piece = isObject(args) ? asText(args) : (asString(args) ?? "");
    const atIndex = this.#byIndex.get(index);
    const hasNewIndex = typeof index === "number" && !atIndex;
    const known = id && atIndex?.call.id !== id ? this.#byId.get(id) : undefined;
    let entry = known ?? atIndex ?? this.#entries.at(-1);

    if (!entry || opensCall(entry.call, { id, name, piece, hasNewIndex, followsInDelta })) {
      if (!name && !id && !piece && !fields.custom) return;
      if (entry?.call.hasWholeObject) entry.call.close();
      entry = { call: new StreamedCall(fields.custom ? undefined : this.#report), fields: {}, called: {} };
      this.#entries.push(entry);
    }
    const { call } = entry;
    // Before the arguments start, a name may come in pieces too.
    const isNamePiece = !call.hasText && !name.startsWith(call.name);
    call.identify(
      id,
      isNamePiece ? (call.name + name).slice(0, MAX_NAME_LENGTH) : call.hasText ? call.name || name : name,
    );
    call.write(piece);
    merge(entry.fields, fields, TEXTS);
    merge(entry.called, more, TEXTS);
    if (typeof index === "number") this.#byIndex.set(index, entry);
    if (call.id) this.#byId.set(call.id, entry);
  }

  /** Only an ordinary stop vouches for a call whose text is no whole object. */
  closeCalls(isVouched: boolean): void {
    const calls = [this.#functionCall, ...this.#entries.slice(this.#closed).map(({ call }) => call)];
    for (const call of calls) if (isVouched || call?.hasWholeObject) call?.close();
    this.#closed = Math.max(0, this.#entries.length - 1);
  }

  joined(isBroken: boolean): JsonObject {
    const message: JsonObject = { ...without(this.#message, ...OF_THE_DELTA), role: "assistant" };
    if (this.#parts.length > 0) message.content = this.#parts.map(withJoinedThinking);
    if (this.#details.length > 0) message.reasoning_details = this.#details;
    if (this.#thinking.length > 0) message.thinking_blocks = this.#thinking;
    const entries = this.#entries.filter(({ call, fields }) => call.name || call.hasText || fields.custom);
    if (entries.length > 0) message.tool_calls = entries.map(toToolCall);
    return {
      index: 0,
      logprobs: null,
      ...this.#fields,
      message,
      finish_reason: isBroken ? ABORTED : (this.reason ?? null),
    };
  }
}

const isOrdinary = (reason: string | undefined): boolean => /^(?:stop|tool_calls|function_call)$/.test(reason ?? "");

/** What tells whether an entry of a delta opens a call. */
interface Signs {
  id: unknown;
  name: string;
  piece: string;
  hasNewIndex: boolean;
  /** The same delta has an entry before it, which it therefore does not repeat. */
  followsInDelta: boolean;
}

/** Hosts omit the index, give all calls the same one, or put a new id or the name in each delta. */
function opensCall(current: StreamedCall, { id, name, piece, hasNewIndex, followsInDelta }: Signs): boolean {
  const hasNewId = Boolean(id) && id !== current.id;
  if (hasNewIndex) return name !== "" || (piece === "" ? hasNewId : piece.startsWith("{") && current.hasWholeObject);
  if (name === "" || current.name === "") return false;
  if (hasNewId && current.id) return true;
  if (name !== current.name) return current.hasText;
  if (!piece.startsWith("{") || !current.hasWholeObject) return false;
  return (followsInDelta && !id) || ![piece, "{}"].includes(current.text);
}

function toToolCall({ call, fields, called: more }: Entry): JsonObject {
  if (fields.custom) return { id: call.id, ...fields };
  const called = { name: call.name, arguments: call.text, ...more };
  return { ...(call.id && { id: call.id }), ...fields, type: fields.type || "function", function: called };
}

/** A signature closes its piece of reasoning, and encrypted entries stay separate. */
function goesOn(last: JsonObject, detail: JsonObject): boolean {
  const isText = detail.type === "reasoning.text" || detail.type === "reasoning.summary";
  const isSame = (key: string): boolean => (last[key] ?? detail[key]) === (detail[key] ?? last[key]);
  return isText && last.type === detail.type && isSame("index") && !(last.signature && detail.text);
}

/** LiteLLM gives a block for each piece of Claude's thinking. The last has the signature, and may repeat all the text. */
function addThinking(blocks: JsonObject[], block: JsonObject): void {
  const texts = block.signature && block.thinking === blocks.at(-1)?.thinking ? [] : ["thinking"];
  extend(blocks, block, texts, (last) => last.type === "thinking" && block.type === "thinking" && !last.signature);
}

function withJoinedThinking(part: JsonObject): JsonObject {
  if (!Array.isArray(part.thinking)) return part;
  const thinking: JsonObject[] = [];
  for (const piece of objectsIn(part.thinking))
    extend(thinking, piece, TEXTS, ({ type }) => type === "text" && piece.type === "text");
  return { ...part, thinking };
}
