import { requireOption } from "../base/errors.js";
import type { SchemaNote } from "../base/notes.js";
import type { Content } from "../results/content.js";
import type { MediaLimits } from "../results/media-limits.js";
import type { Dialect } from "../wire/dialect.js";

/** The types of one provider's API. */
export interface Api {
  /** One tool. */
  definition: unknown;
  /** One entry of the request's `tools`. */
  tool: unknown;
  response: unknown;
  /** One item of the conversation's history. */
  reply: unknown;
  /** What `tools` and replies may hold as well, with native tool search. */
  nativeTool: unknown;
  nativeReply: unknown;
}

/** A tool that is ready to be put in an envelope. */
export interface WireTool {
  name: string;
  description?: string;
  parameters: { type: "object"; [keyword: string]: unknown };
  strict: boolean;
}

/** A call as it was found in a response. */
export interface WireCall {
  id?: string | undefined;
  name: string;
  /** An object, or JSON text. */
  arguments?: unknown;
  /** Why it must not run: the response was cut off, or the provider marked it as failed. */
  halted?: string | undefined;
  /** It is the provider's own kind of search call, and needs that kind of answer. */
  native?: boolean;
}

/** What one call is answered with, in no provider's shape yet. */
export interface Answer<Definition = unknown> {
  id: string | undefined;
  wireName: string;
  isError: boolean;
  content: Content[];
  /** Only on the answer to a native search: the tools to load. */
  found?: Definition[] | undefined;
}

/** The shapes of one API's tools, calls and replies. It walks no schema. */
export interface Envelope<Types extends Api> {
  define(tool: WireTool): Types["definition"];
  /** Gives an array that the caller may keep and change. */
  list(definitions: readonly Types["definition"][]): Types["tool"][];
  /** Throws `ToolwireError` if it is not this API's response. */
  calls(response: Types["response"]): WireCall[];
  /** The types of media that a tool's result can hold. */
  mediaTypes: readonly string[];
  /** Media past these never reach `reply`. */
  mediaLimits?: MediaLimits;
  /** Is given one answer or more. */
  reply(answers: Answer<Types["definition"]>[]): (Types["reply"] | Types["nativeReply"])[];
  native?: {
    searchTool(tool: WireTool): Types["nativeTool"];
    /** Where deferred tools are sent with every request: one of them, and how many may be. */
    deferred?: { define(definition: Types["definition"]): Types["nativeTool"]; maxTools: number };
  };
}

/** What a profile holds: one API's envelope, and the dialect of the model behind it. */
export interface Provider<Types extends Api = Api> {
  /** As users know it, for messages. */
  name: string;
  envelope: Envelope<Types>;
  dialect: Dialect;
  /** The dialect of strict tools, or the reason why there is none though `strict` can be asked for. */
  strictDialect?: Dialect | string;
  strict?: boolean;
  notes?: SchemaNote[];
}

/** Registered, so that a profile from the ES module build works in the CommonJS one. */
const PROVIDER = Symbol.for("toolwire.provider");

declare const API: unique symbol;

/** A provider's API and schema rules, from `toolwire/providers`. Its insides are not public. */
export interface Profile<Types extends Api = Api> {
  readonly [API]: Types;
}

/** Hides a provider from users, so that its fields are free to change. */
export function toProfile<Types extends Api>(provider: Provider<Types>): Profile<Types> {
  return { [PROVIDER]: provider } as unknown as Profile<Types>;
}

/** The inverse of `toProfile`. Throws `invalid-option` for anything else. */
export function providerOf<Types extends Api>(profile: Profile<Types>): Provider<Types> {
  const provider = (profile as unknown as { [PROVIDER]?: Provider<Types> } | undefined)?.[PROVIDER];
  requireOption(provider, 'The profile must be the result of a call such as anthropic(), from "toolwire/providers".');
  return provider;
}
