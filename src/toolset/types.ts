import type { JsonObject } from "../base/json.js";
import type { Note } from "../base/notes.js";
import type { ToolInfo } from "../catalog/tool-info.js";
import type { Api, Choice, Profile } from "../profile/profile.js";
import type { Card } from "../search/card.js";
import type {
  Call,
  DispatchOptions,
  Execute,
  NamedTool,
  Outcome,
  ProgressOptions,
  RefusedCall,
  RunOptions,
  Step,
  ToolCall,
} from "./call.js";
import type { FindOptions, ForkOptions, SearchOptions } from "./options.js";
import type { JoinedOf, ResponseStream } from "./stream.js";

/** Without the `search` option no call is a search, so `call.ok` is all that a program needs to ask. */
type CallOf<Server, Search> = Search extends SearchOptions ? Call<Server> : ToolCall<Server> | RefusedCall<Server>;
type IfNative<Search, Type> = Search extends SearchOptions
  ? "native" extends keyof Search
    ? true extends Search["native"]
      ? Type
      : never
    : never
  : never;
/** What `step` adds to the history beside replies, in the types of the response that it was given. */
type TurnOf<Types extends Api, Given> = (Types & { given: Given })["turn"] | Types["message"];
/** What a toolset adds to the history. */
export type ReplyOf<Types extends Api, Search> = Types["reply"] | IfNative<Search, Types["nativeReply"]>;

/** A set of tools, wired to one provider. `Remote` are the servers that `execute` hears of: those with MCP tools. */
export interface Toolset<
  Types extends Api = Api,
  Server = string | undefined,
  Search = SearchOptions | undefined,
  Remote = Server,
> extends Partial<Profile<Types>> {
  /** The request's `tools` field. Read it for each request: with a search, it grows. */
  readonly tools: (Types["tool"] | IfNative<Search, Types["nativeTool"]>)[];
  /** All that was relaxed, renamed or left out. It may grow when tools are searched for or loaded. */
  readonly notes: Note[];
  /** The wire names of the tools that were loaded, in order. Pass them back as `loaded` to resume elsewhere. */
  readonly loaded: string[];
  /** Every tool that is allowed, loaded or not. */
  list(): ToolInfo<Server>[];
  /** Decodes one call, from its wire name and an object or JSON text. */
  decode(call: { name: string; arguments?: unknown; id?: string | undefined }): CallOf<Server, Search>;
  /** The inverse of `decode`: a server's call as the model would write it. */
  encode(call: { server?: Server; name: string; arguments: JsonObject }): { name: string; arguments: JsonObject };
  /** Decodes every tool call in a finished response. */
  calls(response: Types["response"]): CallOf<Server, Search>[];
  /** Checks a call again, and runs it. Refusals, searches and calls to local tools never reach `execute`. */
  run<Kind extends Call<Server>>(
    call: Kind,
    execute: Execute<Remote>,
    options?: RunOptions<Server>,
  ): Promise<Outcome<Kind>>;
  /** Items to spread into the history. A good call with no result is answered as declined. */
  reply(outcomes: readonly Outcome<Call<Server>>[]): ReplyOf<Types, Search>[];
  /** One turn of a loop: runs a response's calls, and gives all that the history needs and whether to go on. */
  step<Given extends Types["response"] | Types["failure"]>(
    response: Given,
    execute: Execute<Remote>,
    options?: DispatchOptions<Server>,
  ): Promise<Step<TurnOf<Types, Given> | ReplyOf<Types, Search>, CallOf<Server, Search>>>;
  /** Takes a streamed response's events as the SDK yields them. It shows text and calls as they come, and joins them for `step`. */
  stream<Event>(
    events: AsyncIterable<Event> | Iterable<Event> | undefined,
  ): ResponseStream<JoinedOf<Types, Event>, Server>;
  /** The request's tool-choice field. A named tool is loaded, so read `tools` afterwards. */
  choice(choice: Choice<NamedTool<Server>>): Types["choice"];
  /** `calls`, `run` and `reply` in one. It gives no items when the response has no calls. */
  dispatch(
    response: Types["response"],
    execute: Execute<Remote>,
    options?: DispatchOptions<Server>,
  ): Promise<ReplyOf<Types, Search>[]>;
  /** The cards of the tools whose words match best. It loads nothing, and never asks `search.embed`. */
  search(query: string, options?: { limit?: number | undefined }): Card<Server>[];
  /** The cards that `tool_search` would show, with the help of `search.embed`. It loads nothing. */
  find(query: string, options?: FindOptions): Promise<Card<Server>[]>;
  /** Loads tools, by keys as in `overrides` or by wire names, and gives the wire names of those that are then on offer. */
  load(keys: readonly string[]): string[];
  /** A toolset for one conversation, or one user. It shares this one's schemas and index, and may only narrow. */
  fork(options?: ForkOptions): Toolset<Types, Server, Search, Remote>;
}

/** A toolset of local tools alone, which needs no `execute`. */
export type LocalToolset<
  Types extends Api = Api,
  Server = string | undefined,
  Search = SearchOptions | undefined,
> = WithoutExecute<Types, Server, Search> & Toolset<Types, Server, Search>;

/** The members of `Toolset` that take `execute`, with it made optional. */
export interface WithoutExecute<Types extends Api, Server, Search> {
  run<Kind extends Call<Server>>(
    call: Kind,
    execute?: Execute<Server>,
    options?: RunOptions<Server>,
  ): Promise<Outcome<Kind>>;
  dispatch(
    response: Types["response"],
    execute?: Execute<Server>,
    options?: DispatchOptions<Server>,
  ): Promise<ReplyOf<Types, Search>[]>;
  step<Given extends Types["response"] | Types["failure"]>(
    response: Given,
    execute?: Execute<Server>,
    options?: DispatchOptions<Server>,
  ): Promise<Step<TurnOf<Types, Given> | ReplyOf<Types, Search>, CallOf<Server, Search>>>;
  fork(options?: ForkOptions): LocalToolset<Types, Server, Search>;
}

/** A toolset that sends each call to its own server. */
export interface ConnectedToolset<Types extends Api = Api, Server = string, Search = SearchOptions | undefined>
  extends Omit<Toolset<Types, Server, Search>, "run" | "dispatch" | "step" | "fork"> {
  /** Runs one call on its server. Refusals and searches reach none. */
  run<Kind extends Call<Server>>(
    call: Kind,
    options?: RunOptions<Server> & ProgressOptions<Server>,
  ): Promise<Outcome<Kind>>;
  /** `calls`, `run` and `reply` in one. It gives no items when the response has no calls. */
  dispatch(
    response: Types["response"],
    options?: DispatchOptions<Server> & ProgressOptions<Server>,
  ): Promise<ReplyOf<Types, Search>[]>;
  /** One turn of a loop: runs a response's calls, and gives all that the history needs and whether to go on. */
  step<Given extends Types["response"] | Types["failure"]>(
    response: Given,
    options?: DispatchOptions<Server> & ProgressOptions<Server>,
  ): Promise<Step<TurnOf<Types, Given> | ReplyOf<Types, Search>, CallOf<Server, Search>>>;
  /** A toolset for one conversation, which shares this one's clients, schemas and index. */
  fork(options?: ForkOptions): ConnectedToolset<Types, Server, Search>;
  /** Lists the tools again, for this toolset and all its forks. Wire names and loaded tools stay. */
  refresh(): Promise<void>;
}
