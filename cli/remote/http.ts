import { createParser, type EventSourceMessage } from "eventsource-parser";
import { messageOf } from "../../src/base/text.js";

/** How to reach a remote server. */
export interface Remote {
  url: string;
  headers: Header[];
  /** Tries the older SSE transport first, and Streamable HTTP second. */
  prefersSse?: boolean;
}

/** A name and its value. */
export type Header = [string, string];

/** An answer with a status other than 2xx. */
export class HttpError extends Error {
  constructor(
    readonly status: number,
    readonly body: string,
  ) {
    super(`HTTP ${status}${body.trim() && `: ${body}`}`);
  }
}

const MAX_MESSAGE_CHARACTERS = 64 * 2 ** 20;
const TOO_LONG = "its answer is longer than 64 MB, though it may have done what was asked.";
const MAX_REDIRECTS = 5;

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

/** The parts of an address that may be a key: many services put one in the query, and some in the path. */
export function keysIn(url: string): string[] {
  const { pathname, searchParams } = new URL(url);
  return [...searchParams.values(), ...pathname.split("/").filter((part) => part.length >= 16 && /\d/.test(part))];
}

/** `fetch` would carry every header but `Authorization` to any origin that a redirect names. */
export async function fetchWithinOrigin(url: URL, init: RequestInit): Promise<Response> {
  for (let [current, redirects] = [url, 0]; ; redirects++) {
    const response = await fetch(current, { ...init, redirect: "manual" });
    const location = response.headers.get("location");
    if (!location || response.status < 300 || response.status > 399) return response;
    await response.body?.cancel();
    current = new URL(location, current);
    const keepsMethod = init.method === "GET" || response.status >= 307;
    if (current.origin !== url.origin || !keepsMethod || redirects === MAX_REDIRECTS)
      throw new Error(`it redirects to ${current.origin}${current.pathname}. If that is the server, use that address.`);
  }
}

/** Whether the body is a stream of events. */
export function isEventStream(response: Response): boolean {
  return /^text\/event-stream\b/i.test(response.headers.get("content-type") ?? "");
}

/** The whole body, within a bound. */
export async function readBody({ body }: Response): Promise<string> {
  let text = "";
  for await (const piece of body?.pipeThrough(new TextDecoderStream()) ?? []) {
    text += piece;
    if (text.length > MAX_MESSAGE_CHARACTERS) throw new RangeError(TOO_LONG);
  }
  return text;
}

/** A body's events, read no faster than they are taken. `onRetry` hears how long to wait before reconnecting. */
export async function* readEvents(
  { body }: Response,
  onRetry: (milliseconds: number) => void = () => {},
): AsyncGenerator<EventSourceMessage, undefined> {
  const events: EventSourceMessage[] = [];
  const parser = createParser({
    maxBufferSize: MAX_MESSAGE_CHARACTERS,
    onEvent: (event) => void events.push(event),
    onRetry,
    onError({ type }) {
      if (type === "max-buffer-size-exceeded") throw new RangeError(TOO_LONG);
    },
  });
  for await (const piece of body?.pipeThrough(new TextDecoderStream()) ?? []) {
    parser.feed(piece);
    yield* events.splice(0);
  }
}

/** "fetch failed" names nothing: the reason is in its cause. */
export function describeError(error: unknown): string {
  const causes: unknown[] = [];
  for (let cause = error; cause && causes.length < 4; cause = (cause as Error).cause) causes.push(cause);
  const messages = causes.map((cause) => messageOf(cause) || String((cause as NodeJS.ErrnoException).code));
  return messages.filter((message, at) => !messages[at - 1]?.includes(message)).join(": ");
}
