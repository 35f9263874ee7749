import type { CallError } from "../arguments/refusal.js";
import type { Change } from "../base/diagnostics.js";
import type { JsonObject } from "../base/json.js";
import type { McpAnnotations, McpResult, RunContext } from "../base/mcp.js";

interface Identity {
  /** What the provider pairs a reply with. Gemini may give none. */
  id?: string;
  /** The name that the model knows the tool by. */
  wireName: string;
  /** Set on a call that came through the search pair: the name of that `tool_call`, which the reply repeats. */
  via?: string;
  /** Set on a call that the model's program made, in the provider's sandbox. */
  programmatic?: true;
  /** Set on a search in the provider's own deferred loading, which is answered in its own way. */
  native?: true;
  /** Fields of the provider's call that the reply must repeat, such as OpenAI's `caller`. */
  echo?: JsonObject;
}

/** A valid call, in the server's names, ready to be sent. */
export interface ToolCall<Server = string | undefined> extends Identity {
  ok: true;
  search?: never;
  server: Server;
  name: string;
  arguments: JsonObject;
  changes: Change[];
  annotations?: McpAnnotations;
  /** That of its tool when it was decoded. If the tool has changed since, the call does not run. */
  fingerprint?: string | undefined;
  /** Of the arguments as they were decoded, by which `run` sees an edit. Only `calls` sets it. */
  checksums?: Readonly<Record<string, number | undefined>>;
  /** What follows the result in the reply: the dropped nulls that the model may have meant, or the application's edit. */
  notice?: string;
  /** Set on a call to `read_result`, which has no server, and which the toolset answers itself. */
  readResult?: true;
}

/** A valid call to `tool_search`, which the toolset answers itself. */
export interface SearchCall extends Identity {
  ok: true;
  search: true;
  server?: never;
  name: "tool_search";
  arguments: { query: string; limit?: number };
  changes: Change[];
}

/** A call that must not be sent. */
export interface RefusedCall<Server = string | undefined> extends Identity {
  ok: false;
  search?: never;
  server?: Server;
  name?: string;
  /** On an unknown tool: the arguments, parsed but otherwise as sent. */
  arguments?: JsonObject;
  error: CallError;
}

/** A model's call, decoded. It is plain JSON, so it can be stored and run later. */
export type Call<Server = string | undefined> = ToolCall<Server> | SearchCall | RefusedCall<Server>;

/** A call and what came of it. With no result, a good call was declined. */
export interface Outcome<Kind = Call> {
  /** With the arguments that ran. */
  call: Kind;
  result?: McpResult | undefined;
  /** What the tool or `around` threw, such as an MCP error with its `code` and `data`. */
  error?: unknown;
  /** Why the call was declined, for the model. */
  reason?: string | undefined;
}

/**
 * What a loop does next. `"continue"`: ask the model again. `"done"`: it has answered. `"cut-off"`: the response met a
 * limit or was aborted. `"blocked"`: the model refused, or a filter stopped it. `"waiting"`: a call needs approval.
 */
export type StepStatus = "continue" | "done" | "cut-off" | "blocked" | "waiting";

/** One turn of a conversation, with its calls run and answered, or waiting for a person. */
export type Step<Item = unknown, Kind = Call, Server = string | undefined> = {
  /** What to add to the history, whatever the status: the model's turn, then the replies. While it waits, nothing. */
  items: Item[];
  /** One for each call in the turn, in order. While it waits, those of the calls that have ended. */
  outcomes: Outcome<Kind>[];
  /** The provider's own items that the application must answer, such as a `shell_call`. */
  unanswered: unknown[];
  /** The id of Anthropic's sandbox, which the next request must give as its `container`. */
  container?: string;
} & (
  | { status: Exclude<StepStatus, "waiting">; pending?: undefined }
  | { status: "waiting"; pending: Pending<Server, Item> }
);

declare const ITEM: unique symbol;

/** A turn that waits for a person. It is plain JSON: store it whole, on the server, and give it to `resume` once. */
export interface Pending<Server = string | undefined, Item = unknown> {
  readonly version: number;
  /** Those that need a decision, and have none yet. */
  readonly calls: ToolCall<Server>[];
  /** Only a type, by which `resume` knows the items of the history. */
  readonly [ITEM]?: Item;
}

/** Approves a call, declines it, or approves it with other arguments. With `undefined` it keeps waiting. */
export type Decision = boolean | { reason: string } | { arguments: JsonObject } | undefined;

/** A tool, in its server's names. */
export interface NamedTool<Server = string | undefined> {
  server?: Server;
  name: string;
}

/** Sends a call to its server. A throw becomes an error reply. */
export type Execute<Server> = (call: ToolCall<Server>, context: RunContext) => McpResult | PromiseLike<McpResult>;

/**
 * Stands around each valid call to a tool. `next` checks the call that it is given, or the same one, and runs it, and it
 * rejects if the tool throws. To decline the call, return nothing without calling `next`.
 */
export type Around<Server = string | undefined> = (
  call: ToolCall<Server>,
  next: (call?: ToolCall) => Promise<McpResult>,
) => McpResult | undefined | PromiseLike<McpResult | undefined>;

/** How one call is run. */
export interface RunOptions<Server = string | undefined> {
  /** Is handed to `execute`. Once it aborts, every call that has no result yet is answered as cancelled, at once. */
  signal?: AbortSignal | undefined;
  /** For tracing, retries and rewording a throw. */
  around?: Around<Server> | undefined;
  /** Hears of each of these calls, as the toolset's own `onOutcome` does. */
  onOutcome?: ((outcome: Outcome) => unknown) | undefined;
}

/** How a response's calls are run. */
export interface DispatchOptions<Server = string | undefined> extends RunOptions<Server> {
  /** How many calls may run at once. The default is one, since a later call may count on an earlier one. */
  concurrency?: number | undefined;
  /** Answers calls to tools outside the set, such as the application's own. */
  other?:
    | ((
        call: { id?: string; name: string; arguments: JsonObject },
        context: RunContext,
      ) => McpResult | PromiseLike<McpResult>)
    | undefined;
}

/** A server's report on a call that is still running. */
export interface Progress {
  progress: number;
  total?: number | undefined;
  message?: string | undefined;
}

/** What a connected toolset takes as well. */
export interface ProgressOptions<Server = string> {
  /** Asks each server for progress, and is given what it reports. */
  onProgress?(progress: Progress, call: ToolCall<Server>): void;
}
