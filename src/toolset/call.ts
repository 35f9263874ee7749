import type { CallError } from "../arguments/refusal.js";
import type { Change } from "../base/diagnostics.js";
import type { JsonObject } from "../base/json.js";
import type { McpAnnotations, McpResult, RunContext } from "../base/mcp.js";

interface Identity {
  /** What the provider pairs a reply with. Gemini may give none. */
  id?: string;
  /** The name that the model called. */
  wireName: string;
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
  /** A line that follows the result in the reply: it names the dropped nulls that the model may have meant. */
  notice?: string;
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

/** A model's call, decoded. It is plain JSON, so it can be stored, or wait for a person's approval. */
export type Call<Server = string | undefined> = ToolCall<Server> | SearchCall | RefusedCall<Server>;

/** A call and what came of it. With no result, a good call was declined. */
export interface Outcome<Kind = Call> {
  call: Kind;
  result?: McpResult | undefined;
}

/**
 * What a loop does next. `"continue"`: ask the model again. `"done"`: it has answered. `"cut-off"`: the response met a
 * limit or was aborted. `"blocked"`: the model refused, or a filter stopped it.
 */
export type StepStatus = "continue" | "done" | "cut-off" | "blocked";

/** One turn of a conversation, with its calls run and answered. */
export interface Step<Item = unknown, Kind = Call> {
  status: StepStatus;
  /** What to add to the history, whatever the status: the model's turn, then the replies. */
  items: Item[];
  /** One for each call in the turn, in order. */
  outcomes: Outcome<Kind>[];
}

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
  /** For tracing, approval, retries and rewording a throw. */
  around?: Around<Server> | undefined;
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
