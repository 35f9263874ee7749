import { Client, ProtocolError } from "@modelcontextprotocol/client";
import manifest from "../package.json" with { type: "json" };
import type { HttpServer } from "./http.js";
import { StdioServer } from "./stdio.js";

/** How the command names itself, to servers and to hosts. */
export const IDENTITY = { name: "toolwire", version: manifest.version };

/** A client of one server, over stdio or HTTP, in whichever revision of MCP the server speaks. */
export class Connection {
  readonly client = new Client(IDENTITY);
  readonly #createTransport: () => StdioServer | HttpServer;
  #transport: StdioServer | HttpServer;
  #isClosed = false;

  constructor(createTransport: () => StdioServer | HttpServer) {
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

  /** The cause of an error that the client threw. It may be long, and hold the server's own text. */
  explain(error: unknown): string {
    return this.#transport.explain(error);
  }

  close(): Promise<void> {
    this.#isClosed = true;
    return this.#transport.close();
  }
}
