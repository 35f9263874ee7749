import type { Writable } from "node:stream";
import { ProtocolErrorCode } from "@modelcontextprotocol/client";
import { isBlank, isObject } from "../../src/base/json.js";
import { isResponse, type Message } from "../../src/mcp/guard/message.js";
import type { Secrets } from "../config/secrets.js";
import { respell } from "../input/json-text.js";
import type { Remote } from "../remote/http.js";
import { RemoteServer } from "../remote/remote.js";
import { Child, type Launch, type Log } from "../stdio/child.js";
import { drained, MAX_LOG_BYTES, readStreamLines } from "../stdio/streams.js";
import {
  isOwnError,
  MALFORMED_ANSWER,
  messagesOn,
  NO_ANSWER,
  type PendingMessage,
  type Send,
  sendTo,
  unanswered,
} from "./line.js";
import { mapStrings } from "./map-strings.js";
import { answerIn, splitObjects } from "./salvage.js";

/** A server that speaks in lines: a process, or a remote one in the same shape. */
export type Server = Pick<Child, "stdin" | "stdout" | "stop" | "ending" | "hasFailed">;

/** Rejects if a program cannot be run. `log` takes its stderr. */
export async function startServer(target: Launch | Remote, log: Log, secrets: Secrets): Promise<Server> {
  return "url" in target ? new RemoteServer(target, secrets) : Child.start(target, log);
}

/** Where a server's lines go. */
interface LinkHandlers {
  /** The server is read no faster than this is. */
  host: Writable;
  /** Takes the lines of messages that are passed. */
  onward: Send;
  /** `request` is what the message answers. */
  take(pending: PendingMessage, request: Message | undefined): void;
  /** Takes a line that is no message, since servers do print their logs among them. */
  log(line: string): unknown;
  /** They are hidden in the server's errors and log messages. */
  secrets: Secrets;
}

type Sent = Pick<PendingMessage, "message" | "text">;

const MAX_MESSAGE_BYTES = 64 * 2 ** 20;
/** What looks like a broken answer may be a log of the real one, which gets this long to come. */
const DOUBT_MILLISECONDS = 1_000;
/** JSON-RPC's codes for a request that could not be read, whose id is therefore unknown. */
const UNREADABLE = [ProtocolErrorCode.ParseError, ProtocolErrorCode.InvalidRequest];
/** A link for a sign-in, or a list of revisions, is of no use with a part of it hidden. */
const NEEDED_WHOLE = [ProtocolErrorCode.UrlElicitationRequired, ProtocolErrorCode.UnsupportedProtocolVersion];

/** The lines to and from one server. Each request gets an answer that a host can read, whatever the server writes. */
export class Link {
  /** Resolves when the server's output has ended. */
  readonly ended: Promise<void>;
  readonly #server: Server;
  readonly #handlers: LinkHandlers;
  /** By id as text, since some servers send a number back as a string. Two ids beyond 2^53 may be read as one. */
  readonly #open = new Map<string, Sent[]>();
  /** Each is a broken answer, and the requests that it may belong to. */
  #doubts: Sent[][] = [];
  /** The requests since the last notification, until one is answered. The server has then got past that notification. */
  #sinceNotification: WeakSet<Message> | undefined;
  /** The lines so far of an object that is printed with indentation. */
  #indented: string | undefined;
  #onIdle = (): void => {};

  constructor(server: Server, handlers: LinkHandlers) {
    this.#server = server;
    this.#handlers = handlers;
    this.ended = this.#read();
  }

  /** The requests that have no answer yet. */
  get open(): Sent[] {
    return [...this.#open.values()].flat();
  }

  /** Must be told of each message on its way to the server. */
  expect(sent: Sent): void {
    const { id, method, params } = sent.message;
    if (method === "notifications/cancelled") this.settle(params?.requestId);
    if (!method) return;
    if (id === undefined) this.#sinceNotification = new WeakSet();
    else this.#open.set(String(id), [...(this.#open.get(String(id)) ?? []), sent]);
    this.#sinceNotification?.add(sent.message);
  }

  /** For a message that has come on no line. `onError` hears if the server cannot have read it. */
  send(message: Message, onError?: (sent: Sent) => void): void {
    const sent = { message, text: respell(message) };
    this.expect(sent);
    this.#server.stdin.write(`${sent.text}\n`, (error) => error && onError?.(sent));
  }

  /** Expects no more answer to a request, and gives it. */
  settle(id: unknown): Message | undefined {
    const alike = this.#open.get(String(id)) ?? [];
    const exact = alike.findIndex(({ message }) => message.id === id);
    const [sent] = alike.splice(Math.max(0, exact), 1);
    if (alike.length === 0) this.#open.delete(String(id));
    if (this.#doubts.length > 0) queueMicrotask(() => this.#resolveDoubts());
    this.#onIdle();
    return sent?.message;
  }

  /** Resolves when all is answered. A subscription does not count, as it lasts as long as the connection. */
  idle(): Promise<void> {
    return new Promise((resolve) => {
      this.#onIdle = () => this.open.every(({ message }) => message.method === "subscriptions/listen") && resolve();
      this.#onIdle();
    });
  }

  /** Answers requests that a server has left behind. `ending` says how it ended. */
  abandon(requests: Sent[], ending: string): void {
    for (const sent of requests) this.fail([sent], unanswered(sent.message.method, ending));
  }

  /** Answers requests in the server's stead. */
  fail(requests: Sent[], cause: string): void {
    for (const { message, text } of requests) {
      const reply = { jsonrpc: "2.0", id: message.id, error: { code: NO_ANSWER, message: cause } };
      this.#take(Buffer.from(respell(reply, message, text)));
    }
  }

  async #read(): Promise<void> {
    const { stdin, stdout } = this.#server;
    const limitFor = (start: Buffer): number => (start.includes("{") ? MAX_MESSAGE_BYTES : MAX_LOG_BYTES);
    for await (const line of readStreamLines(stdout, limitFor)) {
      const backlog = stdin.writableLength;
      if (!this.#take(line)) await this.#salvage(line.toString());
      // A slow reader holds up the writer, as in a pipe. The other direction goes on, or the two could wait for each other.
      if (stdin.writableLength > backlog) await drained(stdin);
      await drained(this.#handlers.host);
    }
  }

  #take(line: Buffer): boolean {
    const { onward, secrets } = this.#handlers;
    const messages = messagesOn(line, onward, sendTo(this.#server.stdin));
    for (const pending of messages) {
      const { id, error } = pending.message;
      const isAnswer = isResponse(pending.message);
      const request = isAnswer ? this.settle(id) : undefined;
      if (request && this.#sinceNotification?.has(request)) this.#sinceNotification = undefined;
      // Some servers answer notifications, and such an answer has no id either.
      const isForRequest = !this.#sinceNotification || UNREADABLE.includes(Number(error?.code));
      if (isAnswer && (id ?? null) === null && isForRequest) this.#doubt(this.open);
      const message = withoutSecrets(request ? asAnswer(pending.message, request) : pending.message, secrets);
      this.#handlers.take({ ...pending, message, text: respell(message, pending.message, pending.text) }, request);
    }
    return messages.length > 0;
  }

  async #salvage(line: string): Promise<void> {
    if (line === "{") this.#indented = "";
    if (this.#indented !== undefined && this.#indented.length < MAX_MESSAGE_BYTES) this.#indented += line;
    if (line === "}" && this.#indented) {
      this.#takeAnswerIn(this.#indented);
      this.#indented = undefined;
    }
    const parts = splitObjects(line);
    const strays = parts.map((part) =>
      parts.length > 1 && this.#take(Buffer.from(part)) ? "" : this.#takeAnswerIn(part),
    );
    if (!isBlank(strays.join(""))) await this.#handlers.log(strays.join(""));
  }

  /** Gives the text that is left. */
  #takeAnswerIn(text: string): string {
    const answer = answerIn(text);
    const suspects = answer && this.#open.get(answer.id);
    if (suspects && answer.json && this.#take(Buffer.from(answer.json))) return text.replace(answer.json, "");
    this.#doubt([...(suspects ?? [])]);
    return text;
  }

  #doubt(suspects: Sent[]): void {
    if (suspects.length === 0) return;
    setTimeout(() => {
      this.#doubts.push(suspects);
      this.#resolveDoubts();
    }, DOUBT_MILLISECONDS).unref();
  }

  /** Once no more requests are left than there were broken answers, those were theirs. */
  #resolveDoubts(): void {
    const open = new Set(this.open);
    const doubts = this.#doubts.map((suspects) => suspects.filter((sent) => open.has(sent)));
    this.#doubts = doubts.filter((suspects) => suspects.length > 0);
    const left = new Set(doubts.flat());
    if (left.size <= this.#doubts.length) this.fail([...left], MALFORMED_ANSWER);
  }
}

function withoutSecrets(message: Message, secrets: Secrets): Message {
  const { method, params, error } = message;
  const hide = (text: string, key: string): string => (key === "level" ? text : secrets.hideLong(text));
  if (method === "notifications/message") return { ...message, params: mapStrings(params, hide) };
  const isKept = !error || isOwnError(error) || NEEDED_WHOLE.includes(error.code);
  return isKept ? message : { ...message, error: mapStrings(error, hide) };
}

/** The SDKs drop a response with a field too many or too few, and go on waiting. */
function asAnswer(response: Message, { id }: Message): Message {
  const { result, error } = response;
  const isError = Number.isInteger(error?.code) && typeof error?.message === "string";
  if (isError || (!error && isObject(result))) {
    const isSound = response.jsonrpc === "2.0" && response.id === id && Object.keys(response).length === 3;
    return isSound ? response : { jsonrpc: "2.0", id, ...(error ? { error } : { result }) };
  }
  const said = typeof error === "string" ? error : error?.message;
  return {
    jsonrpc: "2.0",
    id,
    error: { code: NO_ANSWER, message: typeof said === "string" ? said : MALFORMED_ANSWER },
  };
}
