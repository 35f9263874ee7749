import { requireKnownKeys, requireNames, requireOption, ToolwireError } from "../base/errors.js";
import { isObject, type JsonObject } from "../base/json.js";
import type { McpTool } from "../base/mcp.js";
import type { Note } from "../base/notes.js";
import { quote } from "../base/text.js";
import { type Api, type Choice, type Profile, providerOf } from "../profile/profile.js";
import type { Card } from "../search/card.js";
import type { ConvertedTool } from "../tool/convert.js";
import { encodeArguments } from "../tool/decode.js";
import { SEARCH_TOOL_NAME, wireNameOf } from "../tool/names.js";
import { toAnswers } from "./answer.js";
import type { Call, DispatchOptions, Execute, Outcome, RefusedCall, RunContext, ToolCall } from "./call.js";
import type { Tools } from "./catalog.js";
import { type NamedTool, toolChoice } from "./choice.js";
import { decodeCall } from "./decode.js";
import type { SearchOptions, ToolsetOptions } from "./options.js";
import { runAll, runCall } from "./run.js";
import { type FindOptions, findCards, loadKeys, searchCards } from "./search.js";
import { Session } from "./session.js";
import { createShared, type Shared } from "./shared.js";
import { runListings, type Step, type TurnOf, takeStep } from "./step.js";
import { distinctCalls, listingsOf } from "./turn.js";

/** Without the `search` option no call is a search, so `call.ok` is all that a program needs to ask. */
type CallOf<Server, Search> = Search extends SearchOptions ? Call<Server> : ToolCall<Server> | RefusedCall<Server>;
type IfNative<Search, Type> = Search extends SearchOptions
  ? "native" extends keyof Search
    ? true extends Search["native"]
      ? Type
      : never
    : never
  : never;
/** What a toolset adds to the history. */
export type ReplyOf<Types extends Api, Search> = Types["reply"] | IfNative<Search, Types["nativeReply"]>;
type ServerOf<Given> = Given extends readonly unknown[]
  ? undefined
  : `${Exclude<keyof Given, symbol> & (string | number)}`;

/** A set of MCP tools, wired to one provider. */
export interface Toolset<Types extends Api = Api, Server = string | undefined, Search = SearchOptions | undefined> {
  /** The request's `tools` field. Read it for each request: with a search, it grows. */
  readonly tools: (Types["tool"] | IfNative<Search, Types["nativeTool"]>)[];
  /** All that was relaxed, renamed or left out. It may grow when a tool is first called or loaded. */
  readonly notes: Note[];
  /** The wire names of the tools that were loaded, in order. Pass them back as `loaded` to resume elsewhere. */
  readonly loaded: string[];
  /** Decodes one call, from its wire name and an object or JSON text. */
  decode(call: { name: string; arguments?: unknown; id?: string | undefined }): CallOf<Server, Search>;
  /** The inverse of `decode`: a server's call as the model would write it. */
  encode(call: { server?: Server; name: string; arguments: JsonObject }): { name: string; arguments: JsonObject };
  /** Decodes every tool call in a finished response. */
  calls(response: Types["response"]): CallOf<Server, Search>[];
  /** Runs one call. Refusals and searches never reach `execute`. */
  run<Kind extends Call<Server>>(call: Kind, execute: Execute<Server>, context?: RunContext): Promise<Outcome<Kind>>;
  /** Items to spread into the history. A good call with no result is answered as declined. */
  reply(outcomes: readonly Outcome<Call<Server>>[]): ReplyOf<Types, Search>[];
  /** One turn of a loop: runs a response's calls, and gives all that the history needs and whether to go on. */
  step<Given extends Types["response"] | Types["failure"]>(
    response: Given,
    execute: Execute<Server>,
    options?: DispatchOptions,
  ): Promise<Step<TurnOf<Types, Given> | ReplyOf<Types, Search>, CallOf<Server, Search>>>;
  /** The request's tool-choice field. A named tool is loaded, so read `tools` afterwards. */
  choice(choice: Choice<NamedTool<Server>>): Types["choice"];
  /** `calls`, `run` and `reply` in one. It gives no items when the response has no calls. */
  dispatch(
    response: Types["response"],
    execute: Execute<Server>,
    options?: DispatchOptions,
  ): Promise<ReplyOf<Types, Search>[]>;
  /** The cards of the tools whose words match best. It loads nothing, and never asks `search.embed`. */
  search(query: string, options?: { limit?: number | undefined }): Card<Server>[];
  /** The cards that `tool_search` would show, with the help of `search.embed`. It loads nothing. */
  find(query: string, options?: FindOptions): Promise<Card<Server>[]>;
  /** Loads tools, by keys as in `overrides` or by wire names, and gives the wire names of those that are then on offer. */
  load(keys: readonly string[]): string[];
  /** A toolset for one conversation, which shares this one's schemas and index. `loaded` defaults to a copy. */
  fork(options?: { loaded?: readonly string[] | undefined }): Toolset<Types, Server, Search>;
}

/**
 * Rewrites MCP tools for a provider, and turns the model's calls back into what their servers ask for.
 *
 * @example
 * const toolset = createToolset({ linear: linearTools }, openaiResponses());
 * const response = await openai.responses.create({ model, input, tools: toolset.tools });
 * const replies = await toolset.dispatch(response, (call) =>
 *   clients[call.server].callTool({ name: call.name, arguments: call.arguments }),
 * );
 */
export function createToolset<
  Given extends readonly McpTool[] | { readonly [Server in keyof Given]: readonly McpTool[] },
  Types extends Api,
  Search extends SearchOptions | undefined = undefined,
>(
  tools: Given,
  profile: Profile<Types>,
  options: ToolsetOptions<Search> = {},
): Toolset<Types, ServerOf<Given>, Search> {
  const shared = createShared(tools as Tools, providerOf(profile), options);
  return openToolset(() => shared, options.search?.loaded) as Toolset<Types, ServerOf<Given>, Search>;
}

/** Where a toolset keeps the way to its session. Registered, so that a bridge from another build finds it too. */
export const SESSION = Symbol.for("toolwire.session");

/** One conversation. If `current` gives new tools, what was loaded carries over. */
export function openToolset(current: () => Shared, loaded: readonly string[] = []): Toolset {
  let latest = new Session(current(), loaded);
  const session = (): Session => {
    if (latest.shared !== current()) latest = new Session(current(), [...latest.loaded, ...latest.missing]);
    return latest;
  };
  const { envelope } = latest.shared.provider;
  const find = ({ server, name }: NamedTool): ConvertedTool => {
    const tool = session().get(wireNameOf(server, String(name))) ?? session().get(SEARCH_TOOL_NAME);
    if (tool && tool.server === server && tool.name === name) return tool;
    const where = server === undefined ? "" : ` on server ${quote(server)}`;
    throw new ToolwireError("unknown-tool", `This toolset has no tool named ${quote(String(name))}${where}.`);
  };

  const toolset: Toolset = {
    get tools() {
      return session().tools;
    },
    get notes() {
      return session().notes;
    },
    get loaded() {
      return session().loaded;
    },
    decode(call) {
      requireOption(isObject(call), "decode takes { name, arguments }.");
      return decodeCall(session(), call);
    },
    encode(call) {
      requireOption(isObject(call), "encode takes { server?, name, arguments }.");
      const tool = find(call);
      return { name: tool.wireName, arguments: encodeArguments(tool, call.arguments) };
    },
    calls: (response) => distinctCalls(listingsOf(session(), envelope.read(response))),
    run: <Kind extends Call>(call: Kind, execute: Execute<string | undefined>, context: RunContext = {}) =>
      runCall(session(), call, execute, context) as Promise<Outcome<Kind>>,
    reply(outcomes) {
      const areOutcomes = Array.isArray(outcomes) && outcomes.every((outcome) => isObject(outcome?.call));
      requireOption(areOutcomes, "reply takes an array of { call, result? }.");
      return outcomes.length === 0 ? [] : envelope.reply(toAnswers(session(), outcomes));
    },
    async dispatch(response, execute, options = {}) {
      const listings = listingsOf(session(), envelope.read(response));
      return toolset.reply(await runListings(listings, (calls) => runAll(session, calls, execute, options)));
    },
    step: (response, execute, options = {}) =>
      takeStep(session(), response, (calls) => runAll(session, calls, execute, options), toolset.reply),
    choice: (choice) => toolChoice(session(), choice, find),
    search: (query, options) => searchCards(session(), query, options),
    find: (query, options) => findCards(session(), query, options),
    load: (keys) => loadKeys(session(), keys),
    fork(options = {}) {
      requireKnownKeys(options, ["loaded"], "fork's options");
      requireNames(options.loaded, "loaded");
      return openToolset(current, options.loaded ?? session().loaded);
    },
  };
  return Object.defineProperty(toolset, SESSION, { value: session });
}

/** A toolset that sends each call to its own server. */
export interface ConnectedToolset<Types extends Api = Api, Server = string, Search = SearchOptions | undefined>
  extends Omit<Toolset<Types, Server, Search>, "run" | "dispatch" | "step" | "fork"> {
  /** Runs one call on its server. Refusals and searches reach none. */
  run<Kind extends Call<Server>>(call: Kind, context?: RunContext): Promise<Outcome<Kind>>;
  /** `calls`, `run` and `reply` in one. It gives no items when the response has no calls. */
  dispatch(response: Types["response"], options?: DispatchOptions): Promise<ReplyOf<Types, Search>[]>;
  /** One turn of a loop: runs a response's calls, and gives all that the history needs and whether to go on. */
  step<Given extends Types["response"] | Types["failure"]>(
    response: Given,
    options?: DispatchOptions,
  ): Promise<Step<TurnOf<Types, Given> | ReplyOf<Types, Search>, CallOf<Server, Search>>>;
  /** A toolset for one conversation, which shares this one's clients, schemas and index. */
  fork(options?: { loaded?: readonly string[] | undefined }): ConnectedToolset<Types, Server, Search>;
  /** Lists the tools again, for this toolset and all its forks. Wire names and loaded tools stay. */
  refresh(): Promise<void>;
}
