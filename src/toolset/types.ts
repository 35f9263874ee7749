import type { JsonObject } from "../base/json.js";
import type { Note } from "../base/notes.js";
import type { ToolInfo } from "../catalog/tool-info.js";
import type { Api, Choice, Profile } from "../profile/profile.js";
import type { Card } from "../search/card.js";
import type {
  Call,
  Decision,
  DispatchOptions,
  Execute,
  NamedTool,
  Outcome,
  Pending,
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
type ReplyOf<Types extends Api, Search> =
  | Types["reply"]
  | IfNative<Search, Types["nativeReply"]>
  | (Search extends { native: boolean } | { pair: true } | undefined ? never : Member<Types, "addition">);
type Member<Types, Name extends string> = Types extends Record<Name, infer Type> ? Type : never;
/** A toolset whose `tools` may hold the provider's sandbox. */
export type WithPrograms<Types, Programs> = [Programs] extends [undefined] ? Types : Types & { hasPrograms: true };
type ProgramsOf<Types> = Types extends { hasPrograms: true } ? true : undefined;
/** A call to `read_result` has no server. */
export type NoServer<Reads> = Reads extends undefined | false ? never : undefined;
/** Where `pending` has lost its type in storage, the model's turn fits any history. */
type StoredItem<Item> = unknown extends Item ? never : Item;
/** A fork for another model. */
type ForProfile<Other extends Api> = ForkOptions & { profile: Profile<Other> };

/** The members that run calls. `Sender` is their parameter `execute`, if they have it, and `More` are further options. */
interface Running<Types extends Api, Server, Search, Sender extends unknown[], More = unknown> {
  /** One turn of a loop: runs a response's calls, and gives all that the history needs and whether to go on. */
  step<Given extends Types["response"] | Types["failure"]>(
    response: Given,
    ...rest: [...sender: Sender, options?: DispatchOptions<Server> & More]
  ): Promise<Step<TurnOf<Types, Given> | ReplyOf<Types, Search>, CallOf<Server, Search>, Server>>;
  /** Goes on with a turn that waited, in any process, with one decision for each of `pending.calls`. */
  resume<Item>(
    pending: Pending<unknown, Item>,
    decisions: readonly Decision[],
    ...rest: [...sender: Sender, options?: DispatchOptions<Server> & More]
  ): Promise<Step<StoredItem<Item> | ReplyOf<Types, Search>, CallOf<Server, Search>, Server>>;
  /** `calls`, `run` and `reply` in one. It gives no items when the response has no calls. */
  dispatch(
    response: Types["response"],
    ...rest: [...sender: Sender, options?: DispatchOptions<Server> & More]
  ): Promise<ReplyOf<Types, Search>[]>;
  /** Checks a call again, and runs it. Refusals, searches and calls to local tools reach no server. */
  run<Kind extends Call<Server>>(
    call: Kind,
    ...rest: [...sender: Sender, options?: RunOptions<Server> & More]
  ): Promise<Outcome<Kind>>;
}

/** A set of tools, wired to one provider. `Remote` are the servers that `execute` hears of: those with MCP tools. */
export interface Toolset<
  Types extends Api = Api,
  Server = string | undefined,
  Search = SearchOptions | undefined,
  Remote = Server,
> extends Partial<Profile<Types>>,
    Running<Types, Server, Search, [execute: Execute<Remote>]> {
  /** The request's `tools` field. Read it for each request: a refresh or a loaded tool changes it. */
  readonly tools: (
    | Types["tool"]
    | IfNative<Search, Types["nativeTool"]>
    | (Types extends { hasPrograms: true } ? Member<Types, "sandbox"> : never)
  )[];
  /** All that was relaxed, renamed or left out. It may grow when tools are searched for or loaded. */
  readonly notes: Note[];
  /** The wire names of the tools that `tools` lists beyond the pinned ones. Pass them back as `loaded` to resume elsewhere. */
  readonly loaded: string[];
  /** Every tool that is allowed, loaded or not. */
  list(): ToolInfo<Server>[];
  /** Decodes one call, from its wire name and an object or JSON text. */
  decode(call: { name: string; arguments?: unknown; id?: string | undefined }): CallOf<Server, Search>;
  /** The inverse of `decode`: a server's call as the model would write it. */
  encode(call: { server?: Server; name: string; arguments: JsonObject }): { name: string; arguments: JsonObject };
  /** Decodes every tool call in a finished response. */
  calls(response: Types["response"]): CallOf<Server, Search>[];
  /** Items to spread into the history. A good call with no result is answered as declined. */
  reply(outcomes: readonly Outcome<Call<Server>>[]): ReplyOf<Types, Search>[];
  /** Takes a streamed response's events as the SDK yields them. It shows text and calls as they come, and joins them for `step`. */
  stream<Event>(
    events: AsyncIterable<Event> | Iterable<Event> | undefined,
  ): ResponseStream<JoinedOf<Types, Event>, Server>;
  /** The request's tool-choice field. A named tool is loaded, so read `tools` afterwards. */
  choice(choice: Choice<NamedTool<Server>>): Types["choice"];
  /** The cards of the tools whose words match best. It loads nothing, and never asks `search.embed`. */
  search(query: string, options?: { limit?: number | undefined }): Card<Server>[];
  /** The cards that `tool_search` would show, with the help of `search.embed`. It loads nothing. */
  find(query: string, options?: FindOptions): Promise<Card<Server>[]>;
  /** Loads tools, by keys as in `overrides` or by wire names, and gives the wire names of those that are then on offer. */
  load(keys: readonly string[]): string[];
  /** The same tools and permissions, for another model. */
  fork<Other extends Api>(
    options: ForProfile<Other>,
  ): Toolset<WithPrograms<Other, ProgramsOf<Types>>, Server, Search, Remote>;
  /** A toolset for one conversation, or one user. It shares this one's schemas and index, and may only narrow. */
  fork(options?: ForkOptions): Toolset<Types, Server, Search, Remote>;
}

/** A toolset of local tools alone, which needs no `execute`. */
export type LocalToolset<
  Types extends Api = Api,
  Server = string | undefined,
  Search = SearchOptions | undefined,
> = WithoutExecute<Types, Server, Search> & Toolset<Types, Server, Search>;

declare const LOCAL: unique symbol;

/** The members of `Toolset` that take `execute`, with it made optional. */
export interface WithoutExecute<Types extends Api, Server, Search>
  extends Running<Types, Server, Search, [execute?: Execute<Server>]> {
  /** Only a type. Without it, a toolset that needs `execute` would pass for this one. */
  readonly [LOCAL]: true;
  fork<Other extends Api>(
    options: ForProfile<Other>,
  ): LocalToolset<WithPrograms<Other, ProgramsOf<Types>>, Server, Search>;
  fork(options?: ForkOptions): LocalToolset<Types, Server, Search>;
}

/** What a connected toolset's fork takes as well. */
interface OwnClients {
  /** One user's own MCP clients, by server. No call of the fork goes through its parent's, and nothing is listed again. */
  clients?: Readonly<Record<string, { callTool(...args: never[]): unknown }>>;
}

/** A toolset that sends each call to its own server. */
export interface ConnectedToolset<Types extends Api = Api, Server = string, Search = SearchOptions | undefined>
  extends Omit<Toolset<Types, Server, Search>, "step" | "resume" | "dispatch" | "run" | "fork">,
    Running<Types, Server, Search, [], ProgressOptions<Server>> {
  /** The same tools and permissions, for another model. */
  fork<Other extends Api>(
    options: ForProfile<Other> & OwnClients,
  ): ConnectedToolset<WithPrograms<Other, ProgramsOf<Types>>, Server, Search>;
  /** A toolset for one conversation, or one user. It shares this one's schemas and index, and may only narrow. */
  fork(options?: ForkOptions & OwnClients): ConnectedToolset<Types, Server, Search>;
  /** Lists the tools again, for this toolset and all its forks. Wire names and loaded tools stay. */
  refresh(): Promise<void>;
}

/** A toolset of any kind, connected or not. */
export type AnyToolset = Partial<Profile> & { calls(response: never): unknown };

/** The types of a toolset's API. */
export type ApiOf<Given> = Given extends Partial<Profile<infer Types>> ? Types : never;
