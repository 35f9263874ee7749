import { InsufficientScopeError, SdkHttpError, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { clip, messageOf, oneLine } from "../src/base/text.js";
import { INTERNAL_ERROR } from "../src/mcp/guard/message.js";

type Send = StreamableHTTPClientTransport["send"];

/** A Streamable HTTP server, from `--url` and the values of `--header`. */
export class HttpServer extends StreamableHTTPClientTransport {
  constructor(url: string, lines: string[]) {
    if (!URL.canParse(url) || !/^https?:/i.test(url)) throw new Error(`--url must be an http or https URL.`);
    // `fetch` refuses them too, in a message that repeats the password.
    if (new URL(url).username || new URL(url).password)
      throw new Error("--url must hold no credentials. Use --header.");
    const headers = new Headers();
    for (const line of lines) {
      // The value is not repeated in the message, since it is likely to be a secret.
      const [, name, value] = /^([\w!#$%&'*+.^`|~-]+):([\t -~]*)$/.exec(line) ?? [];
      if (name === undefined || value === undefined) throw new Error('--header must be "Name: value", in ASCII.');
      headers.append(name, value);
    }
    super(new URL(url), { requestInit: { headers } });
  }

  /** The SDK leaves a request whose stream is lost to its timeout, and `call` has none. It ignores a second answer. */
  override send(...[message, options]: Parameters<Send>): Promise<void> {
    const error = { code: INTERNAL_ERROR, message: "the connection ended before the answer came." };
    const onRequestStreamEnd = (): void => {
      if ("method" in message && "id" in message) this.onmessage?.({ jsonrpc: "2.0", id: message.id, error });
    };
    return super.send(message, { onRequestStreamEnd, ...options });
  }

  override async close(): Promise<void> {
    // The work is done or has failed by now, and a server that keeps the session changes neither.
    await this.terminateSession().catch(() => {});
    await super.close();
  }

  /** The SDK's messages mostly leave out the status, and "fetch failed" names nothing: the reason is in its cause. */
  explain(error: unknown): string {
    const causes: unknown[] = [];
    for (let cause = error; cause && causes.length < 4; cause = (cause as Error).cause) causes.push(cause);
    const messages = causes.map(messageOf).filter((message, at, all) => !all[at - 1]?.includes(message));
    const text = clip(oneLine(messages.join(": ").replace("Error POSTing to endpoint:", "")), 300);
    const status = causes.map(statusOf).find(Boolean);
    return status && !text.includes(`HTTP ${status}`) ? `HTTP ${status}${text && `: ${text}`}` : text;
  }
}

function statusOf(error: unknown): number | undefined {
  if (error instanceof SdkHttpError) return error.status;
  return error instanceof InsufficientScopeError ? 403 : undefined;
}
