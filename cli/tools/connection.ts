import {
  Client,
  type ClientCapabilities,
  ProtocolError,
  SdkError,
  SdkErrorCode,
  type Transport,
} from "@modelcontextprotocol/client";
import manifest from "../../package.json" with { type: "json" };
import { describeError } from "../remote/http.js";
import { MALFORMED_ANSWER, StdioServer } from "../stdio/stdio.js";

/** How the command names itself, to servers and to hosts. */
export const IDENTITY = { name: "toolwire", version: manifest.version };

/** A client of one server, over stdio or HTTP, in whichever revision of MCP the server speaks. */
export class Connection {
  readonly client: Client;
  readonly #createTransport: () => Transport;
  #transport: Transport;
  #isClosed = false;

  constructor(createTransport: () => Transport, capabilities: ClientCapabilities = {}) {
    this.client = new Client(IDENTITY, { capabilities });
    this.#createTransport = createTransport;
    this.#transport = createTransport();
  }

  /** Call `close` afterwards, even if this rejects. */
  async open(options?: { timeout: number }): Promise<void> {
    if (this.#transport instanceof StdioServer) {
      // Older stdio servers exit or fall silent if anything comes before `initialize`, so that is tried first.
      try {
        return await this.client.connect(this.#transport, options);
      } catch (error) {
        if (!(error instanceof ProtocolError)) throw error;
        await this.#transport.close();
        if (this.#isClosed) throw error;
        this.#transport = this.#createTransport();
      }
    }
    this.client.setVersionNegotiation({ mode: "auto" });
    await this.client.connect(this.#transport, options);
  }

  /** The cause of an error that the client threw. The server's own text, which may be long, goes through `quote`. */
  explain(error: unknown, quote: (text: string) => string): string {
    // The SDK's message lists all that the result could have been, over hundreds of lines.
    if (error instanceof SdkError && error.code === SdkErrorCode.InvalidResult && error.message.includes("\n"))
      return MALFORMED_ANSWER;
    const ending = this.#transport instanceof StdioServer && this.#transport.ending;
    // Of a server that has ended, the SDK says only "Connection closed".
    return ending && error instanceof SdkError ? `the process ${ending}.` : quote(describeError(error));
  }

  close(): Promise<void> {
    this.#isClosed = true;
    return this.#transport.close();
  }
}
