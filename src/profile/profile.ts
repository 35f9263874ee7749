import { requireOption } from "../base/errors.js";
import type { JsonObject } from "../base/json.js";
import type { SchemaNote } from "../base/notes.js";
import type { MessageFormat, MessageRules } from "../messages/format.js";
import type { Joiner, Report } from "../messages/joiner.js";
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
  /** An error that `step` takes in place of a response. */
  failure: unknown;
  /** Stands for the type of the response that `step` is given, so that `turn` can have the SDK's own types. */
  given: unknown;
  /** One item of the model's turn, as the history keeps it. */
  turn: unknown;
  /** The response that a stream adds up to, where `given` stands for the type of its events. */
  joined?: unknown;
  /** A message of plain text. */
  message: unknown;
  /** An entry that a move or a repair writes, where the request holds the history. */
  entry?: unknown;
  /** The request's tool-choice field. */
  choice: unknown;
  /** What a request asks for structured output with, where the API has it. */
  format?: unknown;
  /** An item of the history that adds the tools which a search found, where the API has one. */
  addition?: unknown;
  /** The provider's own tool that runs the model's programs, where it has one. */
  sandbox?: unknown;
}

/** A tool that is ready to be put in an envelope. */
export interface WireTool {
  name: string;
  description?: string;
  parameters: { type: "object"; [keyword: string]: unknown };
  strict: boolean;
}

/** Which tools the model may or must call. `Named` picks the one that it must. */
export type Choice<Named = { name: string }> = "auto" | "required" | "none" | Named;

/** What one call is answered with, in no provider's shape yet. */
export interface Answer<Definition = unknown> {
  id: string | undefined;
  wireName: string;
  isError: boolean;
  content: Content[];
  /** Fields of the call that the reply repeats. */
  echo?: JsonObject | undefined;
  /** Only on the answer to a native search: the tools to load. */
  found?: Definition[] | undefined;
  /** Only where a search is followed by an item of additional tools: those that it found. */
  added?: Definition[] | undefined;
}

/** The shapes of one API's tools, calls and replies. It walks no schema. */
export interface Envelope<Types extends Api> {
  define(tool: WireTool): Types["definition"];
  /** Gives an array that the caller may keep and change. */
  list(definitions: readonly Types["definition"][]): Types["tool"][];
  /** The reader and the writer of responses and histories. */
  messages: MessageFormat;
  /** Starts to join one stream, where the API has streams. */
  join?(report: Report): Joiner;
  /** A message from the user. */
  say(text: string): Types["message"];
  /** The API's form of a choice, in which a tool has its wire name. `undefined` where it has none. */
  choice(choice: Choice): Types["choice"] | undefined;
  /** A failed result has a flag, though its text says so too. */
  flagsErrors?: boolean | undefined;
  /** The types of media that a tool's result can hold. */
  mediaTypes: readonly string[];
  /** Media past these never reach `reply`. */
  mediaLimits?: MediaLimits;
  /** Is given one answer or more. */
  reply(answers: Answer<Types["definition"]>[]): (Types["reply"] | Types["nativeReply"] | Types["addition"])[];
  /** Structured output, where the API has it. `dialect` is what its schemas obey, besides the rules for tools. */
  output?: { format(schema: WireTool["parameters"], name: string): Types["format"]; dialect?: Dialect };
  /** Programmatic calls, where the API has them. */
  programs?: {
    sandbox(): Types["sandbox"];
    /** The sandbox's name, which no other tool may have. */
    name?: string;
    /** The same tool, for programs to call too. */
    allow(definition: Types["definition"]): Types["definition"];
    refusesStrict?: true;
    refusesRecursion?: true;
  };
  native?: {
    searchTool(tool: WireTool): Types["nativeTool"];
    /** Names that a tool cannot be loaded under, so it must be offered from the start. */
    reservedNames?: readonly string[];
    /** Where deferred tools are sent with every request: one of them, and how many may be. */
    deferred?: { define(definition: Types["definition"]): Types["nativeTool"]; maxTools: number };
  };
}

/** What a profile holds: one API's envelope, and the dialect of the model behind it. */
export interface Provider<Types extends Api = Api> extends MessageRules {
  envelope: Envelope<Types>;
  /** Who writes the model's turns, where that can differ on one API. Only the same author can read their reasoning. */
  author?: string;
  dialect: Dialect;
  /** The dialect of strict tools, or the reason why there is none though `strict` can be asked for. */
  strictDialect?: Dialect | string;
  strict?: boolean;
  /** What the model's family adds to the envelope's rules for structured output. */
  outputDialect?: Dialect;
  /** Those of the model's family, in place of the envelope's. */
  mediaLimits?: MediaLimits;
  /** Where `dialect` also holds precautions: only the rules that are known to apply, for `toolwire check`. */
  knownDialect?: Dialect;
  /** All the tools of a request have one value for `strict`, so none can go without it alone. */
  uniformStrict?: boolean;
  /**
   * How a search gives the tools that it found, by default: as references to deferred tools, in an item of additional
   * tools, through a fixed pair of tools, or appended to `tools`. Left out, they are appended.
   */
  searchMode?: "deferred" | "additional" | "pair" | "append";
  /** The model can call the API's own kind of search tool, which is all that a framework has for additional tools. */
  hasToolSearch?: boolean;
  /** The provider's own sandbox can call tools from code. */
  hasProgrammaticCalls?: boolean;
  /** A request whose tools, deferred ones included, take more bytes as JSON is refused. */
  maxToolBytes?: number;
  /** The model cannot see, so a result's media are only named. */
  textOnly?: boolean;
  /** For a choice that the API has and the model refuses: a whole message, with the remedy. */
  refusesChoice?(choice: Choice): string | undefined;
  /** The search tool's name, where the provider reserves the usual one. */
  searchToolName?: string;
  /** The tools go to an MCP host, which also takes those that are for an application's interface, or for tasks. */
  isHost?: boolean;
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
