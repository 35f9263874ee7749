import { PassThrough } from "node:stream";
import { isObject, valueAt } from "../../src/base/json.js";
import { parseOrUndefined } from "../../src/base/json-text.js";
import { clip, oneLine } from "../../src/base/text.js";
import type { Message } from "../../src/mcp/guard/message.js";
import { faultInHeaderMarks } from "../../src/mcp/header-marks.js";
import type { Secrets } from "../config/secrets.js";
import { partsOf } from "../input/json-text.js";
import { NO_ANSWER, SIGN_IN_NEEDED } from "../relay/line.js";
import { drained, readStreamLines, within } from "../stdio/streams.js";
import { Authorizer, SignInNeeded, signInAdvice } from "./authorizer.js";
import { mirroredHeaders, revisionOf } from "./headers.js";
import { describeError, HttpError, keysIn, type Remote } from "./http.js";
import { type Line, Session } from "./session.js";

/** For a handshake that no client waits for and could cancel, and for a notification. */
const PATIENCE_MILLISECONDS = 30_000;
/** How long a server gets to end a stream that has brought its answer, or to hear the last messages. */
const FAREWELL_MILLISECONDS = 1_000;

/**
 * A remote server in the shape of a stdio server's process, with JSON lines both ways. It ends when its input does.
 * Each request gets one answer, and a fault costs only its own request.
 */
export class RemoteServer {
  /** As with a process that has ended, to write to it then fails. */
  readonly stdin = new PassThrough().on("error", () => {});
  readonly stdout = new PassThrough();
  readonly ending = undefined;
  readonly hasFailed = false;
  readonly #ended: Promise<void>;
  readonly #remote: Remote;
  readonly #http: Authorizer;
  readonly #secrets: Secrets;
  readonly #calls = new Map<AbortController, Message>();
  readonly #inputSchemas = new Map<unknown, unknown>();
  /** What a new session must be told again: the handshake, the log level and the subscriptions. */
  readonly #standing = new Map<string, Line>();
  #session: Session;
  #renewal: Promise<void> | undefined;
  /** Over HTTP a message could overtake the handshake. */
  #greeted: Promise<unknown> = Promise.resolve();

  /** `secrets` learns of the headers, keys and tokens. */
  constructor(remote: Remote, secrets: Secrets) {
    this.#remote = remote;
    this.#secrets = secrets;
    for (const key of [...remote.headers.map(([, value]) => value), ...keysIn(remote.url)]) secrets.add(key);
    this.#http = new Authorizer(remote, (token) => secrets.add(token));
    this.#session = this.#newSession();
    this.#ended = this.#run();
  }

  stop(): Promise<void> {
    this.stdin.end();
    return this.#ended;
  }

  async #run(): Promise<void> {
    const open = new Set<Promise<unknown>>();
    for await (const line of readStreamLines(this.stdin)) {
      const sent: Promise<unknown> = this.#send(line.toString()).finally(() => open.delete(sent));
      open.add(sent);
    }
    await within(FAREWELL_MILLISECONDS, Promise.all(open));
    for (const call of this.#calls.keys()) call.abort();
    // A server that keeps the session changes nothing for the client.
    await this.#session.close(AbortSignal.timeout(FAREWELL_MILLISECONDS)).catch(() => {});
    this.stdout.end();
  }

  #deliver(text: string): Promise<void> {
    if (this.stdout.writable) this.stdout.write(`${text}\n`);
    return drained(this.stdout);
  }

  /** Takes a message or a batch as JSON text, and resolves when that is done with. It never rejects. */
  async #send(text: string): Promise<void> {
    const value = parseOrUndefined(text);
    if (Array.isArray(value))
      await Promise.all([...partsOf(text).values()].map((part) => part[0] === "{" && this.#send(part)));
    if (!isObject(value)) return;
    const line = { message: value as unknown as Message, text };
    const { id, method } = line.message;
    const sent = method && id !== undefined ? this.#call(line) : this.#notify(line).catch(() => {});
    if (method === "initialize" || method === "notifications/initialized") this.#greeted = sent;
    await sent;
  }

  async #call(line: Line): Promise<void> {
    const call = new AbortController();
    this.#calls.set(call, line.message);
    await this.#greeted;
    const answer = await this.#request(line, call.signal)
      .then((received) => this.#learn(line, received))
      .catch((error: unknown) => this.#failure(line, error));
    this.#calls.delete(call);
    if (call.signal.aborted) return;
    setTimeout(() => call.abort(), FAREWELL_MILLISECONDS).unref();
    await this.#deliver(answer);
  }

  async #notify(line: Line): Promise<void> {
    const { method, params } = line.message;
    if (method === "notifications/cancelled")
      for (const [call, { id }] of this.#calls) if (id === params?.requestId) call.abort();
    // The handshake may itself be waiting for a response.
    if (method) await this.#greeted;
    if (method === "notifications/initialized") this.#standing.set(method, line);
    // With no handshake, to close a request's stream is to cancel it, and there is nothing else to notify of.
    if (this.#standing.size > 0 || !method)
      await this.#session.notify(line, AbortSignal.timeout(PATIENCE_MILLISECONDS));
  }

  async #request(line: Line, signal: AbortSignal): Promise<Line> {
    const { method, params } = line.message;
    if (method === "initialize") return this.#connect(line, signal);
    if (revisionOf(line.message)) {
      const inputSchema = method === "tools/call" ? this.#inputSchemas.get(params?.name) : undefined;
      const fault = faultInHeaderMarks(inputSchema);
      if (fault) throw new Error(`the tool cannot be called: ${fault}.`);
      return this.#session.request(line, signal, mirroredHeaders(line.message, inputSchema));
    }
    await this.#renewal;
    if (this.#session.isLost) await this.#renew(this.#session);
    const session = this.#session;
    try {
      return await session.request(line, signal);
    } catch (error) {
      if (!(await hasForgotten(session, error))) throw error;
      await this.#renew(session);
      return this.#session.request(line, signal);
    }
  }

  /** Starts a session, with the other transport if the first is refused, as hosts do. */
  async #connect(initialize: Line, signal: AbortSignal): Promise<Line> {
    const attempt = async (isSse: boolean): Promise<Line> => {
      const session = this.#newSession();
      try {
        if (isSse) await session.openSse();
        this.#session.stop();
        this.#session = session;
        const answer = await session.request(initialize, signal);
        if (answer.message.error && this.#standing.size > 0) throw new Error("it refuses a new session.");
        return answer;
      } catch (error) {
        session.stop();
        session.isLost = this.#standing.size > 0;
        throw error;
      }
    };
    const isSse = this.#remote.prefersSse === true;
    return attempt(isSse).catch((error: unknown) => {
      const isRefused = isSse || (error instanceof HttpError && [400, 404, 405, 406, 415].includes(error.status));
      if (!isRefused || error instanceof SignInNeeded) throw error;
      return attempt(!isSse).catch((second: unknown) =>
        Promise.reject(second instanceof SignInNeeded ? second : error),
      );
    });
  }

  /** All the requests that find a session gone wait for the same new one. */
  async #renew(lost: Session): Promise<void> {
    const replay = async (): Promise<void> => {
      lost.isLost = true;
      const signal = AbortSignal.timeout(PATIENCE_MILLISECONDS);
      for (const line of this.#standing.values()) {
        if (line.message.method === "initialize") await this.#connect(line, signal);
        else if (line.message.id === undefined) await this.#session.notify(line, signal);
        else await this.#session.request(line, signal).catch(() => {});
      }
    };
    if (this.#session === lost)
      this.#renewal ??= replay().finally(() => {
        this.#renewal = undefined;
      });
    await this.#renewal;
  }

  #newSession(): Session {
    return new Session(this.#remote.url, this.#http, (text) => this.#deliver(text));
  }

  /** Notes what later requests depend on, and gives the answer's text. */
  #learn(request: Line, { message, text }: Line): string {
    const { id, method = "", params } = request.message;
    if (message.error) return passError(request, text);
    if (message.id !== id) return answerTo(request, "result", partsOf(text).get("result"));
    if (["initialize", "logging/setLevel"].includes(method)) this.#standing.set(method, request);
    if (method === "resources/subscribe") this.#standing.set(`uri ${params?.uri}`, request);
    if (method === "resources/unsubscribe") this.#standing.delete(`uri ${params?.uri}`);

    const result = isObject(message.result) ? message.result : {};
    if (method !== "tools/list" || !Array.isArray(result.tools) || !revisionOf(request.message)) return text;
    for (const { name, inputSchema } of result.tools.filter(isObject)) this.#inputSchemas.set(name, inputSchema);
    // A client on stdio does not look at the marks, so the rule to leave out such a tool falls to this one.
    const tools = result.tools.filter((tool) => !faultInHeaderMarks(valueAt(tool, ["inputSchema"])));
    return tools.length === result.tools.length ? text : JSON.stringify({ ...message, result: { ...result, tools } });
  }

  #failure(request: Line, error: unknown): string {
    const fail = (code: number, message: string): string =>
      answerTo(request, "error", JSON.stringify({ code, message }));
    const cause = clip(oneLine(this.#secrets.hide(describeError(error))), 500);
    if (error instanceof SignInNeeded)
      return fail(SIGN_IN_NEEDED, `${signInAdvice(this.#remote.url, this.#secrets)} (${cause})`);
    // A server may send a JSON-RPC error under any status, and its code and data are for the client.
    const body = error instanceof HttpError ? error.body : "";
    const own = valueAt(parseOrUndefined(body), ["error"]);
    const isOwn = isObject(own) && Number.isInteger(own.code) && typeof own.message === "string";
    return isOwn ? passError(request, body.replace(/[\r\n]/g, " ")) : fail(NO_ANSWER, cause);
  }
}

/** Whether the request was refused, and so did not run, because the server no longer knows the session. */
async function hasForgotten(session: Session, error: unknown): Promise<boolean> {
  const isRefusal = (cause: unknown): boolean => cause instanceof HttpError && [400, 404].includes(cause.status);
  if (!session.hasState || !isRefusal(error)) return false;
  // Many say 400 for that, and some say 404 for a missing tool. A ping tells which it is.
  const message: Message = { jsonrpc: "2.0", id: `toolwire-${crypto.randomUUID()}`, method: "ping" };
  const signal = AbortSignal.timeout(PATIENCE_MILLISECONDS / 10);
  return session.request({ message, text: JSON.stringify(message) }, signal).then(() => false, isRefusal);
}

/** An error may have come with no id. */
function passError(request: Line, answer: string): string {
  return answerTo(request, "error", partsOf(answer).get("error"));
}

function answerTo({ text }: Line, outcome: "result" | "error", json = "null"): string {
  return `{"jsonrpc":"2.0","id":${partsOf(text).get("id")},"${outcome}":${json}}`;
}
