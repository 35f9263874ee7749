import type { JsonObject } from "../base/json.js";
import type { Provider } from "../profile/profile.js";
import type { Entry, LinkPart, Message, ResultPart } from "./message.js";
import type { OnHistoryNote } from "./notes.js";

/** What a writer is given beside the message. */
export interface WriteContext {
  provider: Provider;
  report: OnHistoryNote;
  /** The envelope's own reply, with its rules for errors and media. */
  reply(results: readonly ResultPart[]): unknown[];
}

/** One API's history: its reader, its writer, and the rules on what a request may hold. */
export interface HistoryFormat {
  /** What one entry is, for messages: `an Anthropic message`. */
  entry: string;
  /** Gives `undefined` for what cannot be an entry of this API. */
  read(entry: JsonObject, provider: Provider): Entry | undefined;
  /** Before a move: puts together again what the API has in several entries. */
  regroup?(messages: Message[]): Message[];
  /** Before a repair: mends what only this API can get wrong. */
  repair?(messages: Message[], report: OnHistoryNote, provider: Provider): void;
  /** A part or a message that has a `source` keeps that source's other fields. */
  write(message: Message, context: WriteContext): unknown[];

  /** The ids and names of calls that the API takes. */
  callId: RegExp;
  callName: RegExp;
  /** A call and its result need no id. */
  idsAreOptional?: boolean;
  /** Where a turn's results must be. `"in order"` is in the next message too. */
  results: "anywhere" | "next messages" | "next message" | "in order";
  /** The list has a place for a system message. */
  hasSystemRole?: boolean;
  /** No two messages in a row have one role. */
  rolesAlternate?: boolean;
  /** The model's turn comes after a user's, also at the start. */
  userComesFirst?: boolean;
  /** A request may not end on the model's turn. */
  userComesLast?: boolean;
  /** What a user's message can hold. `audio/*` stands for every type of audio. */
  mediaTypes: readonly string[];
  links: readonly LinkPart["kind"][];
  /** Whether what a user's message holds may not stand beside a result. */
  cannotFollowResult?(message: Message): boolean;
  /** A request with calls in its history must have tools. */
  needsTools?: boolean;
  /** How a request switches thinking, for messages. */
  thinkingField: string;
  /** The kinds of block that are refused once anything before them has changed, and the way out. */
  boundReasoning?: { kinds: readonly string[]; advice: string };
}
