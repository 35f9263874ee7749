import { InsufficientScopeError, SdkHttpError, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { messageOf } from "../../src/base/text.js";
import { INTERNAL_ERROR } from "../../src/mcp/guard/message.js";
import { within } from "../stdio/streams.js";

type Send = StreamableHTTPClientTransport["send"];

/** How long a server gets to hear that its session is over. */
const FAREWELL_MILLISECONDS = 1_000;

/** From `--url` and the values of `--header`. */
export function httpServerOf(url: string, lines: string[]): HttpServer {
  const fault = faultOfUrl(url);
  if (fault) throw new Error(`--url ${fault}`);
  const headers = lines.map((line): Header => {
    const [name = "", value] = line.split(/:(.*)/s);
    if (value === undefined || !isHeader([name, value])) throw new Error('--header must be "Name: value", in ASCII.');
    return [name, value];
  });
  return new HttpServer(url, headers);
}

/** How to reach a remote server. */
export interface Remote {
  url: string;
  headers: Header[];
  /** Tries the older SSE transport first, and Streamable HTTP second. */
  prefersSse?: boolean;
}

/** A name and its value. */
export type Header = [string, string];

/** `fetch` refuses the others too, but in a message that repeats the value, which is likely to be a secret. */
export function isHeader([name, value]: Header): boolean {
  return /^[\w!#$%&'*+.^`|~-]+$/.test(name) && /^[\t -~]*$/.test(value);
}

/** What is wrong with a server's address, if anything, in words that do not repeat it. */
export function faultOfUrl(url: string): string | undefined {
  if (!URL.canParse(url) || !/^https?:/i.test(url)) return "must be an http or https URL.";
  const { username, password } = new URL(url);
  return username || password ? "must hold no credentials. Send them in a header." : undefined;
}

/** A client's transport to a Streamable HTTP server. */
export class HttpServer extends StreamableHTTPClientTransport {
  constructor(url: string, headers: Header[]) {
    super(new URL(url), { requestInit: { headers: new Headers(headers) } });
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
    await within(FAREWELL_MILLISECONDS, this.terminateSession()).catch(() => {});
    await super.close();
  }
}

/** The SDK's messages mostly leave out the status, and "fetch failed" names nothing: the reason is in its cause. */
export function describeError(error: unknown): string {
  const causes: unknown[] = [];
  for (let cause = error; cause && causes.length < 4; cause = (cause as Error).cause) causes.push(cause);
  const messages = causes.map(messageOf).filter((message, at, all) => !all[at - 1]?.includes(message));
  const text = messages.join(": ").replace("Error POSTing to endpoint:", "").trim();
  const status = causes.map(statusOf).find(Boolean);
  return status && !text.includes(`HTTP ${status}`) ? `HTTP ${status}${text && `: ${text}`}` : text;
}

function statusOf(error: unknown): number | undefined {
  if (error instanceof SdkHttpError) return error.status;
  return error instanceof InsufficientScopeError ? 403 : undefined;
}
