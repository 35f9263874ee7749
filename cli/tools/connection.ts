import {
  Client,
  type ClientCapabilities,
  isJSONRPCResponse,
  type JSONRPCMessage,
  ProtocolError,
  SdkError,
  SdkErrorCode,
  type Transport,
} from "@modelcontextprotocol/client";
import manifest from "../../package.json" with { type: "json" };
import { clip, messageOf, oneLine } from "../../src/base/text.js";
import { errorReply, INTERNAL_ERROR, type Message } from "../../src/mcp/guard/message.js";
import type { Terminal } from "../command/terminal.js";
import { Secrets } from "../config/secrets.js";
import { MALFORMED_ANSWER } from "../relay/line.js";
import { Link, type Server, startServer } from "../relay/link.js";
import type { Remote } from "../remote/http.js";
import { type Launch, logTo } from "../stdio/child.js";

/** How the command names itself, to servers and to hosts. */
export const IDENTITY = { name: "toolwire", version: manifest.version };

/** The SDK's client of one server, in whichever revision of MCP that speaks, over the same link as the proxy's. */
export class Connection {
  readonly client: Client;
  /** The first line on the server's stdout that was no message. */
  strayLine: string | undefined;
  readonly #target: Launch | Remote;
  readonly #terminal: Terminal;
  #server: Server | undefined;
  #ended: Promise<void> | undefined;

  constructor(target: Launch | Remote, terminal: Terminal, capabilities: ClientCapabilities = {}) {
    this.client = new Client(IDENTITY, { capabilities });
    this.#target = target;
    this.#terminal = terminal;
  }

  /** Call `close` afterwards, even if this rejects. */
  async open(options: { timeout: number }): Promise<void> {
    if ("command" in this.#target) {
      // Older stdio servers exit or fall silent if anything comes before `initialize`, so that is tried first.
      try {
        return await this.client.connect(await this.#start(), options);
      } catch (error) {
        if (!(error instanceof ProtocolError)) throw error;
        await this.close();
      }
    }
    this.client.setVersionNegotiation({ mode: "auto" });
    await this.client.connect(await this.#start(), options);
  }

  /** The cause of an error that the client threw. */
  explain(error: unknown): string {
    // The SDK's message lists all that the result could have been, over hundreds of lines.
    if (error instanceof SdkError && error.code === SdkErrorCode.InvalidResult && error.message.includes("\n"))
      return MALFORMED_ANSWER;
    const ending = this.#server?.ending;
    // Of a server that has ended, the SDK says only "Connection closed".
    return ending && error instanceof SdkError ? `the process ${ending}.` : clip(oneLine(messageOf(error)), 500);
  }

  async close(): Promise<void> {
    await this.#server?.stop();
    await this.#ended;
  }

  async #start(): Promise<Transport> {
    const log = logTo(this.#terminal);
    const secrets = new Secrets();
    const server = await startServer(this.#target, log, secrets);
    const link = new Link(server, {
      host: this.#terminal.streams.stderr,
      secrets,
      onward() {},
      take({ message, drop }, request) {
        drop();
        // The client would ignore a malformed answer, and wait for ever.
        const isMalformed = request && !isJSONRPCResponse(message);
        const taken = isMalformed ? errorReply(request.id ?? "", INTERNAL_ERROR, MALFORMED_ANSWER) : message;
        transport.onmessage?.(taken as JSONRPCMessage);
      },
      log: (line) => {
        this.strayLine ??= line;
        return log(line);
      },
    });
    const transport: Transport = {
      async start() {},
      send: async (message) => link.send(message as Message),
      close: () => server.stop(),
    };
    this.#server = server;
    this.#ended = link.ended.then(() => server.stop()).then(() => transport.onclose?.());
    return transport;
  }
}
