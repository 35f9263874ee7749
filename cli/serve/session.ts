import { SUPPORTED_PROTOCOL_VERSIONS } from "@modelcontextprotocol/client";
import { asString, isObject, type JsonObject, valueAt } from "../../src/base/json.js";
import type { Message } from "../../src/mcp/guard/message.js";
import { Link, type Server } from "../relay/link.js";
import type { Log } from "../stdio/child.js";
import { within } from "../stdio/streams.js";
import type { Host } from "./host.js";
import { isSignIn, noAnswer, Peer, type PeerHandlers, type Request, RpcError } from "./peer.js";
import { MODERN, withEnvelope, withoutEnvelope } from "./revisions.js";

/** What a server says of itself. */
export interface Hello {
  isModern: boolean;
  capabilities: Record<string, JsonObject | undefined>;
  instructions: string | undefined;
}

/** An older server may ignore `server/discover`. It is then sent `initialize` too. */
const PROBE_MILLISECONDS = 3_000;
/** It may also never recover from it, and must be started anew. */
const PROBED_START_MILLISECONDS = 12_000;

/** The cause of a request's failure, if the server cannot have read it. */
export const NOT_SENT = "it has closed its input.";

/** One run of a server, from its handshake to its end. */
export class Session {
  isModern = false;
  /** Resolves as soon as the server can take no more requests. */
  readonly ended: Promise<unknown>;
  readonly #server: Server;
  readonly #host: Host;
  readonly #link: Link;
  readonly #peer: Peer;
  #stopped: Promise<void> | undefined;

  constructor(server: Server, host: Host, log: Log, handlers: PeerHandlers) {
    this.#server = server;
    this.#host = host;
    this.#peer = new Peer((message) => this.#write(message), handlers);
    const take = this.#peer.take.bind(this.#peer);
    this.#link = new Link(server, { host: host.streams.stdout, onward() {}, take, log, secrets: host.log.secrets });
    const isDeaf = new Promise((resolve) => server.stdin.once("error", resolve));
    this.ended = Promise.race([this.#link.ended.catch((error: unknown) => log(String(error))), isDeaf]);
    void this.ended.then(() => this.stop());
  }

  /** Finds the server's revision. With `probes`, one that speaks both is spoken to as a modern one. */
  async greet(probes: boolean, isRemote: boolean): Promise<Hello> {
    const discover = async (): Promise<JsonObject | undefined> => {
      const ask = () => this.#peer.request({ method: "server/discover", params: withEnvelope({}, this.#host.client) });
      // A client is to try again with a version that the refusal names.
      const found = await ask()
        .catch((error: unknown) => (namesModern(error) ? ask() : Promise.reject(error)))
        .catch(unlessSignIn);
      this.isModern ||= Array.isArray(found?.supportedVersions) && found.supportedVersions.includes(MODERN);
      return found;
    };
    let said = probes ? await within(PROBE_MILLISECONDS, discover()) : undefined;
    if (!this.isModern) {
      const timeout = probes && !isRemote ? PROBED_START_MILLISECONDS : undefined;
      said = await this.#initialize(timeout).catch(async (error: unknown) => {
        unlessSignIn(error);
        // A server that refuses `initialize` may be a modern one, or may have answered the probe late.
        const found = await within(PROBE_MILLISECONDS, discover());
        if (!this.isModern) throw error;
        return found;
      });
    }
    return {
      isModern: this.isModern,
      capabilities: isObject(said?.capabilities) ? (said.capabilities as Hello["capabilities"]) : {},
      instructions: asString(said?.instructions),
    };
  }

  /** Sends a request in the server's revision. */
  request(request: Request): Promise<JsonObject> {
    const { client, isModern, level = "debug" } = this.#host;
    // A modern server logs only when a request asks it to, where an older host expects all until it sets a level.
    const params = this.isModern
      ? withEnvelope(request.params, client, isModern ? undefined : level)
      : withoutEnvelope(request.params);
    return this.#peer.request({ ...request, params });
  }

  notify(method: string, params: JsonObject): void {
    if (!this.isModern) this.#peer.notify(method, withoutEnvelope(params));
  }

  /** What the server still answers while it is being stopped is passed on. */
  stop(): Promise<void> {
    this.#stopped ??= (async () => {
      await this.#server.stop();
      await within(1_000, this.#link.ended).catch(() => {});
      this.#abandon();
      this.#peer.close();
    })();
    return this.#stopped;
  }

  async #initialize(timeout: number | undefined): Promise<JsonObject> {
    const said = await this.#peer.request({ method: "initialize", params: this.#host.client, timeout });
    if (!SUPPORTED_PROTOCOL_VERSIONS.includes(String(said.protocolVersion)))
      throw noAnswer(`it speaks an unknown revision of MCP, ${said.protocolVersion}.`);
    // A late answer to the probe no longer counts.
    this.isModern = false;
    this.#peer.notify("notifications/initialized");
    return said;
  }

  #write(message: Message): void {
    // In the handshake, the way that the server ends says more.
    const isGreeting = message.method === "initialize" || message.method === "server/discover";
    this.#link.send(message, (sent) => {
      if (isGreeting) void this.stop().then(() => this.#abandon());
      else if (message.method && message.id !== undefined) this.#link.fail([sent], NOT_SENT);
    });
  }

  #abandon(): void {
    this.#link.abandon(this.#link.open, `the process ${this.#server.ending ?? "was stopped"}`);
  }
}

function namesModern(error: unknown): boolean {
  const supported = error instanceof RpcError && valueAt(error.body.data, ["supported"]);
  return Array.isArray(supported) && supported.includes(MODERN);
}

/** No other way of asking would help. */
function unlessSignIn(error: unknown): undefined {
  if (isSignIn(error)) throw error;
}
