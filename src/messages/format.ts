// What each API, and the model behind it, says about messages.

import type { JsonObject } from "../base/json.js";
import type { ContentPart, Entry, LinkPart, Message, OnHistoryNote, ResultPart } from "./message.js";

/**
 * How a response ended. A `paused` one goes on when it is sent back. In a `malformed` one a call failed to form.
 * A `cut-off` one met a limit, so all but its end is sound. Of an `aborted` or `blocked` one, nothing is.
 */
export type Ending = "finished" | "paused" | "malformed" | "cut-off" | "aborted" | "blocked";

/** A response without its wrapping: the model's message, and how it ended. */
export interface OpenedResponse {
  /** Whatever tells this response from others. Ids that are made for its calls derive from it. */
  id?: unknown;
  /** The message as a history holds it. Some APIs have an entry for each of its parts. */
  entries: JsonObject[];
  /** `"calling"` is finished if there is a call, and otherwise malformed. */
  ending: Ending | "calling";
  /** The provider's own word for the ending. */
  reason: string;
  /** The provider gave none. A sound response may lack it, but so does a stream that broke off. */
  lacksReason?: boolean;
  /** The provider's sandbox, which the next request must name. */
  container?: string | undefined;
  /** The final answer, where the API marks the rest of the text as commentary. */
  answer?: string;
  /** The words of a refusal, where the provider gives any. */
  refusal?: string | undefined;
}

/** Where a block holds a call. */
export interface CallShape {
  type?: string;
  /** The key of the object with the name and the arguments, unless the block itself has them. */
  within?: string;
  idKey: string;
  /** The id is beside the name, and not on the block. */
  hasIdWithin?: true;
  argumentsKey: string;
  /** The arguments are JSON text. */
  isText?: true;
  /** A call with no arguments may lack the key. */
  mayBeBare?: true;
}

/** What a writer is given beside the message. */
export interface WriteContext {
  rules: MessageRules;
  report: OnHistoryNote;
  /** The envelope's own reply, with its rules for errors and media. */
  reply(results: readonly ResultPart[]): unknown[];
}

/** One API's reader and writer, and its rules on what a request may hold. */
export interface MessageFormat {
  /** What one entry is, for error messages: `an Anthropic message`. */
  entry: string;
  /** The same for a response. */
  response: string;
  /** Gives `undefined` for what is no response of this API. */
  open(response: JsonObject): OpenedResponse | undefined;
  /** The inverse of `open`, for a message that is finished. */
  respond(entries: JsonObject[], id: string, hasCalls: boolean): object;
  /** Gives `undefined` for what cannot be an entry of this API. */
  read(entry: JsonObject, rules: MessageRules): Entry | undefined;
  /** A part or a message that has a `source` keeps that source's other fields. */
  write(message: Message, context: WriteContext): unknown[];
  /** Mends what only this API can get wrong. */
  mend?(messages: readonly Message[], rules: MessageRules, report: OnHistoryNote): void;
  /** Before a move: puts together again what the API has in several entries. */
  regroup?(messages: Message[]): Message[];
  /** The ways in which the API, or one of its SDKs, spells a call. */
  calls: readonly CallShape[];
  /** Left out where the server keeps the conversation. */
  history?: HistoryRules | undefined;
}

/** Whether a system message may follow this one. */
type SystemRule = (before: Entry | undefined) => boolean;

/** What an API demands of a request's list of entries. */
export interface HistoryRules {
  /** The ids and names of calls that it takes. */
  callId: RegExp;
  callName: RegExp;
  /** Where a turn's results must be. `"in order"` is in the next message too. */
  results: "anywhere" | "next messages" | "next message" | "in order";
  /** The list has a place for a system message. */
  hasSystemRole?: boolean;
  takesSystem?: SystemRule;
  /** Only the model's turn may follow a system message. */
  noUserAfterSystem?: boolean;
  /** Messages of one role in a row count as one. */
  joinsRoles?: boolean;
  /** A turn's calls may be in several entries. */
  callsMayStandApart?: boolean;
  /** No two messages in a row have one role. */
  rolesAlternate?: boolean;
  /** The model's turn comes after a user's, also at the start. */
  userComesFirst?: boolean;
  /** A request may not end on the model's turn. */
  userComesLast?: boolean;
  /** What a user's message can hold. `audio/*` stands for every type of audio. */
  mediaTypes: readonly string[];
  links?: readonly LinkPart["kind"][];
  /** Whether what a user's message holds may not stand beside a result. */
  cannotFollowResult?(message: Message): boolean;
  /** A request with calls in its history must have tools. */
  needsTools?: boolean;
  /** No way is known to write a turn that another model took. */
  cannotMove?: boolean;
}

/** What the model and its host add to an API's rules on messages. */
export interface MessageRules {
  /** As users know the API, for notes. */
  name: string;
  envelope: {
    messages: MessageFormat;
    /** A message from the user. */
    say(text: string): unknown;
    /** A failed result has a flag, though its text says so too. */
    flagsErrors?: boolean | undefined;
  };
  /** A change to `tools` or to an earlier message makes later reasoning invalid, or may where no model is named. */
  bindsReasoning?: boolean;
  /** Reasoning is refused without its signature. */
  signsReasoning?: boolean;
  /** A user's message may not come straight after a tool's result. As a `"precaution"`, one that is there may stay. */
  noUserAfterResult?: boolean | "precaution";
  takesSystem?: SystemRule;
  /** A history must open with the user, also where the model's first turn has no call. */
  needsOpening?: boolean;
  /** Nothing may stand between a turn's calls and their results, though the API allows it. */
  callsComeLast?: boolean;
  /** The server passes over images that its model cannot see, and does not refuse them. */
  ignoresMedia?: boolean;
  /** Whether the model refuses an image, a sound or a file that the API has a form for. */
  refusesMedia?(part: ContentPart, isInResult: boolean): boolean;
  /** Another vendor than the API's own serves the model, and gives ids of its own form. */
  isThirdParty?: boolean;
  callIds?: CallIds;
  /** What stands in for the signature that the model wants on the calls of a history that it did not write. */
  thoughtSignature?: string;
  /** With thinking on, the turn of a tool loop must open with the model's own thinking. */
  thinksFirst?: boolean;
  /** An assistant's message with calls must have `reasoning_content`, unless that is among `refusedFields`. */
  needsReasoningContent?: boolean;
  /** The fields that an assistant's message may not have in a request. */
  refusedFields?: readonly string[];
}

/** The form that the ids of calls must have. */
export interface CallIds {
  pattern: RegExp;
  /** The model does best with this form, but another is not refused. */
  isAdvice?: true;
  /** An id for a call to this tool. Each `index`, a whole number below 2^32, gives another. */
  create?(wireName: string, index: number): string;
}
