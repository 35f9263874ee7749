// A message in no provider's shape. Each API has one reader into it and one writer out of it, for responses and histories alike.

import type { JsonObject } from "../base/json.js";
import type { Media } from "../results/content.js";

/** What a reader records of the message or block that it read. */
export interface Origin {
  /** As it was given. A repair sends it back, and a move forgets it. */
  source?: JsonObject | undefined;
  /** The names of its fields that have no neutral form, such as `citations`. */
  extras?: string[] | undefined;
  /** Its own API would refuse it as it stands. */
  isRefused?: boolean | undefined;
  /** It is the provider's summary of all that came before it. */
  isCompaction?: boolean | undefined;
}

/** What a person, a model or a tool wrote. */
export interface TextPart extends Origin {
  type: "text";
  text: string;
  /** What it was, if it was no plain text, such as `search_result`. */
  madeFrom?: string | undefined;
}

/** An image, a sound or a file whose bytes are in the history. */
export interface MediaPart extends Origin, Media {
  type: "media";
  name?: string | undefined;
}

/** An image or a file at a public URL. */
export interface LinkPart extends Origin {
  type: "link";
  kind: "image" | "file";
  url: string;
  name?: string | undefined;
}

/** What only its own API can read: reasoning, a server's tool, an uploaded file, or a block of an unknown type. */
export interface OtherPart extends Origin {
  type: "other";
  /** The API's word for it. */
  kind: string;
  /** It is the model's reasoning, which must lead to something. */
  isReasoning?: boolean | undefined;
  /** Of a call to one of the provider's own tools, and of its result: the id that pairs them. */
  opens?: string | undefined;
  closes?: string | undefined;
  /** The application, and not the provider, must give that result. */
  isForApplication?: boolean | undefined;
  /** It is a file that the provider keeps. The model is told that there was one. */
  isUpload?: boolean | undefined;
  /** An image or a file that cannot be taken out of it, such as a screenshot. */
  media?: MediaPart | undefined;
  /** It refers to an entry that the provider keeps, so a result after it may have its call there. */
  mayBeCall?: boolean | undefined;
  /** The names of the tools that it loaded. */
  found?: string[] | undefined;
}

/** A model's call, in wire names. */
export interface CallPart extends Origin {
  type: "call";
  id: string | undefined;
  /** Its result can be paired with it by name and order. */
  needsNoId?: boolean | undefined;
  name: string;
  /** An object, or JSON text. */
  arguments: unknown;
  /** The API marks it as lacking its end, in this word. */
  unfinished?: string | undefined;
  /** Set where the tool belongs to a group of the application's or the provider's, and so to no toolset. */
  namespace?: string | undefined;
  /** It is to one of the application's custom tools, which take text, and so is not the toolset's to answer. */
  isCustom?: boolean | undefined;
  /** The id of the program that made it, in the provider's sandbox. */
  program?: string | undefined;
  /** Fields that its result must repeat. */
  echo?: JsonObject | undefined;
  /** It is the provider's own kind of search call, or a call to a tool that such a search loads. */
  native?: "search" | "deferred" | undefined;
  result?: ResultPart | undefined;
  isChanged?: boolean | undefined;
}

/** What a call was answered with. */
export interface ResultPart extends Origin {
  type: "result";
  id: string | undefined;
  /** The tool's name, where the API pairs by that. */
  name?: string | undefined;
  isError: boolean;
  /** Its call is still running, so further results may follow. */
  isPartial?: boolean | undefined;
  content: ContentPart[];
  /** Of a search: the names of the tools that it loaded. */
  found?: string[] | undefined;
  call?: CallPart | undefined;
}

/** What a result can hold, as a message can. */
export type ContentPart = TextPart | MediaPart | LinkPart | OtherPart;

/** One block of a message. */
export type Part = ContentPart | CallPart | ResultPart;

/** One entry of a history, as a reader gives it. Results have the user's role. */
export interface Entry extends Origin {
  role: "system" | "user" | "assistant";
  parts: Part[];
}

/** An entry on its way to a writer. */
export interface Message extends Entry {
  /** Its place in the given history, or that of the entry which it was invented for. */
  index: number;
  /** Its `source` is not what was given, which no request could hold. */
  wasUnsendable?: boolean;
  /** Its `source` is out of date. */
  isChanged?: boolean | undefined;
}

/** The parts of one type. */
export function partsOf<Type extends Part["type"]>(parts: readonly Part[], type: Type): (Part & { type: Type })[] {
  return parts.filter((part): part is Part & { type: Type } => part.type === type);
}

/** The calls of some messages, in order. */
export function callsIn(messages: readonly Entry[]): CallPart[] {
  const calls: CallPart[] = [];
  for (const { parts } of messages) for (const part of parts) if (part.type === "call") calls.push(part);
  return calls;
}

/** The name that a call goes by. A dot is in no wire name, so a tool of another group is never taken for the toolset's. */
export function fullNameOf({ namespace, name }: CallPart): string {
  return namespace ? `${namespace}.${name}` : name;
}

/** Whether a part is the model's reasoning. */
export function isReasoning(part: Part | undefined): boolean {
  return part?.type === "other" && part.isReasoning === true;
}

/** Whether a message holds a part of this type. */
export function has({ parts }: Entry, type: Part["type"]): boolean {
  return parts.some((part) => part.type === type);
}

/** Gives a message other parts, so that it is written anew. */
export function setParts(message: Message, parts: Part[]): void {
  message.parts = parts;
  message.isChanged = true;
}

/** Text that comes from no block of its own. */
export function textPart(text: string): TextPart {
  return { type: "text", text };
}

/** All the text of some parts, for a field that takes one string. */
export function textIn(parts: readonly Part[]): string {
  return partsOf(parts, "text")
    .map(({ text }) => text)
    .join("\n\n");
}

/** What the model is made to say where it must have a turn, and had none. */
export const NO_ANSWER = "(no answer)";

/** It must not claim that the call failed: a model would then repeat a write that may have happened. */
export const NO_RESULT = "No result was recorded for this call. It may or may not have run.";

/**
 * What a move did to an entry: left a thing out, made one up, turned one into text, or altered an id, a name or an order.
 * Two are no change: `kept` is a call that could not be rewritten, and `next-request` says what that request needs.
 */
export type HistoryNoteCode = "dropped" | "invented" | "as-text" | "changed" | "kept" | "next-request";

/** Something that did not move as it was. */
export interface HistoryNote {
  /** The entry's place in the history that was given. */
  index: number;
  code: HistoryNoteCode;
  message: string;
}

/** Takes a note on the entry at `index`. */
export type OnHistoryNote = (index: number, code: HistoryNoteCode, message: string) => void;
