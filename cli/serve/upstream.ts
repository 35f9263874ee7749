import type { Writable } from "node:stream";
import { type CallToolRequestOptions, type Client, SdkHttpError } from "@modelcontextprotocol/client";
import type { JsonObject } from "../../src/base/json.js";
import type { McpResult } from "../../src/base/mcp.js";
import { listToolsOf, type McpClient } from "../../src/mcp/client.js";
import { count } from "../command/terminal.js";
import type { Entry } from "../config/entry.js";
import { openRemote } from "../remote/lines.js";
import { StdioServer } from "../stdio/stdio.js";
import { Connection } from "../tools/connection.js";
import type { GatewayLog } from "./log.js";

/** How long a server gets to answer at all. `npx` and `docker` may have to download it first. */
const START_MILLISECONDS = 300_000;

/** One server behind the gateway. To the toolset it is a client that never goes away, and that lists at once. */
export class Upstream implements McpClient {
  readonly name: string;
  /** Is called when the server has listed its tools. */
  onListed = async (): Promise<void> => {};
  readonly #entry: Entry;
  readonly #log: GatewayLog;
  readonly #host: Writable;
  /** The last good list. It outlasts the server, so that a call can start that again. */
  #tools: unknown[] | undefined;
  #current: { connection: Connection; ready: Promise<Connection> } | undefined;
  /** A 2026-07-28 server tells of changes only on a stream, and that has ended. */
  #hasLostStream = false;
  #listings = 0;
  #isClosed = false;

  /** `host` is where results go on to. */
  constructor(name: string, entry: Entry, log: GatewayLog, host: Writable) {
    this.#host = host;
    this.name = name;
    this.#entry = entry;
    this.#log = log;
  }

  get hasListed(): boolean {
    return this.#tools !== undefined;
  }

  /** Resolves when it has listed its tools or has failed, which is logged. After a failure it tries again. */
  async start(): Promise<void> {
    const wasStarted = this.#current !== undefined;
    const connection = await this.#connect().catch(() => undefined);
    if (connection && wasStarted && !this.hasListed) await this.#list(connection);
  }

  async request(): Promise<unknown> {
    return { tools: (this.#tools ?? []).filter((tool) => this.#entry.allows(String((tool as JsonObject)?.name))) };
  }

  async callTool(params: { name: string; arguments: JsonObject }, options: CallToolRequestOptions): Promise<McpResult> {
    for (let isRetry = false; ; isRetry = true) {
      const connection = await this.#connect();
      if (this.#hasLostStream) void this.#watch(connection);
      try {
        return await connection.client.callTool(params, options);
      } catch (error) {
        if (options.signal?.aborted) throw error;
        // A server that has forgotten the session says 404, or often 400. Only the first is sure to have run nothing.
        const status = error instanceof SdkHttpError && connection.client.transport?.sessionId && error.status;
        if (status === 400 || status === 404) await this.#drop(connection);
        if (status !== 404 || isRetry) throw this.#failure(params.name, connection, error);
      }
    }
  }

  async close(): Promise<void> {
    this.#isClosed = true;
    if (this.#current) await this.#drop(this.#current.connection);
  }

  #connect(): Promise<Connection> {
    if (this.#isClosed) return Promise.reject(new Error("the gateway is closing."));
    if (this.#current) return this.#current.ready;
    const entry = this.#entry;
    const connection = new Connection(() =>
      "url" in entry ? openRemote(entry) : new StdioServer(entry, this.#log.of(this.name), this.#host),
    );
    this.#current = { connection, ready: this.#open(connection) };
    return this.#current.ready;
  }

  async #open(connection: Connection): Promise<Connection> {
    const { client } = connection;
    try {
      await connection.open({ timeout: START_MILLISECONDS });
    } catch (error) {
      const failure = this.#failure("url" in this.#entry ? "cannot connect" : "cannot start", connection, error);
      await this.#drop(connection);
      throw failure;
    }
    client.onclose = () => {
      if (this.#current?.connection !== connection) return;
      this.#current = undefined;
      this.#say("it has ended. The next call starts it again.");
    };
    client.setNotificationHandler("notifications/tools/list_changed", () => this.#list(connection));
    await this.#watch(connection);
    return connection;
  }

  /** Listens first and lists then, so that no change falls between the two. */
  async #watch(connection: Connection): Promise<void> {
    this.#hasLostStream = false;
    if (needsStream(connection.client)) {
      const lose = (): void => {
        this.#hasLostStream = true;
      };
      await connection.client.listen({ toolsListChanged: true }).then(({ closed }) => void closed.then(lose), lose);
    }
    await this.#list(connection);
  }

  async #list(connection: Connection): Promise<void> {
    const turn = ++this.#listings;
    const { tools, isPartial, problem } = await listToolsOf(connection.client, (error) =>
      connection.explain(error, this.#log.quote),
    );
    if (problem) this.#say(problem.message);
    if (isPartial || (turn < this.#listings && this.hasListed)) return;
    if (tools.length !== this.#tools?.length) this.#say(`${count(tools.length, "tool")}.`);
    this.#tools = tools;
    await this.onListed();
  }

  #drop(connection: Connection): Promise<void> {
    if (this.#current?.connection === connection) this.#current = undefined;
    return connection.close();
  }

  #failure(what: string, connection: Connection, error: unknown): Error {
    const cause = connection.explain(error, this.#log.quote);
    this.#say(`${what}: ${cause}`);
    return new Error(`${this.name}: ${what}: ${cause}`);
  }

  #say(message: string): void {
    if (!this.#isClosed) this.#log.say(`${this.name}: ${message}`);
  }
}

function needsStream(client: Client): boolean {
  return client.getProtocolEra() === "modern" && client.getServerCapabilities()?.tools?.listChanged === true;
}
