// The neutral form of a history. Each API has one reader into it and one writer out of it.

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
}

/** What only its own API can read: reasoning, a server's tool, an uploaded file, or a block of an unknown type. */
export interface OtherPart extends Origin {
  type: "other";
  /** The API's word for it. */
  kind: string;
  /** It is a file that the provider keeps. The model is told that there was one. */
  isUpload?: boolean | undefined;
  /** The names of the tools that it loaded. */
  found?: string[] | undefined;
}

/** A model's call, in wire names. */
export interface CallPart extends Origin {
  type: "call";
  id: string | undefined;
  name: string;
  /** An object, or JSON text. */
  arguments: unknown;
  /** Set where the tool belongs to a group of the application's or the provider's, and so to no toolset. */
  namespace?: string | undefined;
  /** Fields that its result must repeat. */
  echo?: JsonObject | undefined;
  /** With the target's native search: it is that search, or a call to a tool that it loads. */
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
  /** Its `source` is out of date. */
  isChanged?: boolean | undefined;
}

/** The parts of one type. */
export function partsOf<Type extends Part["type"]>(parts: readonly Part[], type: Type): (Part & { type: Type })[] {
  return parts.filter((part): part is Part & { type: Type } => part.type === type);
}

/** Whether a message holds a part of this type. */
export function has({ parts }: Entry, type: Part["type"]): boolean {
  return parts.some((part) => part.type === type);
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
