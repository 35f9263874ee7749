import type { JsonObject } from "../../src/base/json.js";
import { messageOf } from "../../src/base/text.js";
import { listPages } from "../../src/mcp/listing.js";
import { hasName } from "../../src/tool/parse.js";
import { count } from "../command/terminal.js";
import type { Entry } from "../config/entry.js";
import { isOwnError, NO_ANSWER, SIGN_IN_NEEDED } from "../relay/line.js";
import { startServer } from "../relay/link.js";
import { Pace } from "../relay/pace.js";
import { watchTokens } from "../remote/credentials.js";
import { within } from "../stdio/streams.js";
import type { Host } from "./host.js";
import type { GatewayLog } from "./log.js";
import { isSignIn, noAnswer, type PeerHandlers, type Request, RpcError } from "./peer.js";
import { Questions } from "./questions.js";
import { cacheHintsOf } from "./revisions.js";
import { type Hello, NOT_SENT, Session } from "./session.js";
import { Subscriptions } from "./subscriptions.js";

/** How long a server gets to answer at all. `npx` and `docker` may have to download it first. */
const START_MILLISECONDS = 300_000;
/** A call waits for a restart, which gets this long, or three times as long as the first start took. */
const RESTART_MILLISECONDS = 10_000;
const LIST_MILLISECONDS = 60_000;

/** One server behind the gateway. It outlasts the server's runs, and starts a new one when that is needed. */
export class Upstream {
  readonly name: string;
  readonly log: GatewayLog;
  readonly questions: Questions;
  readonly subscriptions = new Subscriptions();
  /** From the last run that started. */
  hello: Hello | undefined;
  /** The last good list, without what the config file leaves out. */
  tools: unknown[] | undefined;
  cacheHints = cacheHintsOf([]);
  /** Why the last start or list failed, if it did. */
  failure: RpcError | undefined;
  /** Take the server's requests and notifications. */
  handlers: PeerHandlers = { onRequest: async () => ({}), onNotification() {} };
  onListed = (): void => {};
  readonly #entry: Entry | Promise<Entry>;
  readonly #host: Host;
  readonly #pace = new Pace();
  readonly #sessions = new Set<Session>();
  #current: Promise<Session> | undefined;
  #listing: Promise<void> | undefined;
  #listedRun: Session | undefined;
  #freshUntil = 0;
  #startMilliseconds = START_MILLISECONDS;
  #isClosed = false;

  /** An entry that needs the host's root is not known at once, and rejects if the server is skipped after all. */
  constructor(name: string, entry: Entry | Promise<Entry>, host: Host) {
    this.name = name;
    this.log = host.log;
    this.questions = new Questions(this, host);
    this.#entry = entry;
    this.#host = host;
    // A rejection is for the first request to tell of.
    Promise.resolve(entry)
      .then((target) => "url" in target && watchTokens(target.url, () => void this.refresh()))
      .catch(() => {});
  }

  get needsRoot(): boolean {
    return this.#entry instanceof Promise;
  }

  /** Starts the server unless it runs. A failure is logged, and the next request tries again. */
  connect(): Promise<Session> {
    if (this.#current) return this.#current;
    const current = this.#open();
    const forget = (): void => {
      if (this.#current === current) this.#current = undefined;
    };
    this.#current = current;
    current.then(async (session) => {
      await session.ended;
      forget();
      this.#say("it has ended. The next call starts it again.");
    }, forget);
    return current;
  }

  /** Lists the tools, unless the last list still holds. It never rejects. */
  async refresh(): Promise<void> {
    await this.#listing;
    if (Date.now() >= this.#freshUntil) this.#listing = this.#list();
    await this.#listing;
  }

  /** A server's own error is thrown as it came. */
  async request(request: Request, isRetry = false): Promise<JsonObject> {
    const session = await this.connect();
    const { timeout = request.method === "tools/call" ? (await this.#entry).timeout : undefined } = request;
    if (this.subscriptions.isLost || (this.tools && session !== this.#listedRun)) this.#listAgain();
    try {
      return await session.request({ ...request, timeout });
    } catch (error) {
      if (!(error instanceof RpcError && isOwnError(error.body)) || request.signal?.aborted) throw error;
      if (error.message !== NOT_SENT || isRetry)
        throw this.#failed(String(request.params.name ?? request.method), error);
      await session.ended;
      await new Promise(setImmediate);
      return this.request(request, true);
    }
  }

  /** Starts nothing for it. */
  notify(method: string, params: JsonObject): void {
    this.#current?.then((session) => session.notify(method, params)).catch(() => {});
  }

  /** Tells an older server that runs the host's level of logging. A modern one reads it in each request. */
  async setLevel(): Promise<void> {
    const { level } = this.#host;
    const session = await this.#current?.catch(() => undefined);
    if (level === undefined || !session || session.isModern || !this.hello?.capabilities.logging) return;
    await session.request({ method: "logging/setLevel", params: { level } }).catch(() => {});
  }

  async close(): Promise<void> {
    this.#isClosed = true;
    // One that is being spawned ends itself.
    await new Promise(setImmediate);
    await Promise.all([...this.#sessions].map((session) => session.stop()));
  }

  async #open(): Promise<Session> {
    const entry = await this.#entry;
    const isRemote = "url" in entry;
    const began = Date.now();
    try {
      // Older stdio servers exit or fall silent if anything comes before `initialize`, so that is risked only for a
      // modern host. Over HTTP it is safe, and a server that speaks both can often do less in the older revision.
      const probes = isRemote || (this.#host.isModern && this.hello?.isModern !== false);
      const session = await this.#run(entry, probes).catch((error: unknown) =>
        probes && !isRemote ? this.#run(entry, false) : Promise.reject(error),
      );
      this.#startMilliseconds = Math.max(RESTART_MILLISECONDS, 3 * (Date.now() - began));
      void this.setLevel();
      return session;
    } catch (error) {
      this.failure = this.#failed(isRemote ? "cannot connect" : "cannot start", error);
      throw this.failure;
    }
  }

  async #run(entry: Entry, probes: boolean): Promise<Session> {
    if (this.#isClosed) throw noAnswer("the gateway is closing.");
    const log = this.log.of(this.name);
    const session = new Session(await startServer(entry, log, this.log.secrets), this.#host, log, {
      onRequest: (request) => this.handlers.onRequest(request),
      onNotification: (method, params) => this.#hear(method, params),
    });
    this.#sessions.add(session);
    void session.ended.then(() => session.stop()).then(() => this.#sessions.delete(session));
    try {
      const limit = entry.startTimeout ?? this.#startMilliseconds;
      const hello = this.#isClosed ? undefined : await within(limit, session.greet(probes, "url" in entry));
      if (!hello) throw noAnswer(`no answer in ${Math.round(limit / 1_000)} s.`);
      if (!this.hello && this.#host.isGreeted) this.#announce(hello);
      this.hello = hello;
      this.subscriptions.moveTo(session, hello);
      return session;
    } catch (error) {
      void session.stop();
      throw error;
    }
  }

  /** For a server that has missed the host's handshake. */
  #announce({ capabilities, instructions }: Hello): void {
    if (instructions && !this.#host.isModern) this.#say("it started too late for the host to get its instructions.");
    for (const list of ["prompts", "resources"])
      if (capabilities[list]) this.#host.notify(`notifications/${list}/list_changed`);
  }

  #hear(method: string, params: JsonObject): void {
    if (method === "notifications/subscriptions/acknowledged") this.subscriptions.acknowledge();
    else this.handlers.onNotification(method, params);
    if (method === "notifications/tools/list_changed") this.#listAgain();
  }

  #listAgain(): void {
    this.#freshUntil = 0;
    void this.#pace.run("tools", () => this.refresh());
  }

  async #list(): Promise<void> {
    this.#freshUntil = Infinity;
    const session = await this.connect().catch(() => undefined);
    this.#listedRun = session;
    // It listens first and lists then, so that no change falls between the two.
    const isTold = session && (await this.subscriptions.resume());
    this.#freshUntil = session ? Infinity : 0;
    if (!session) return;
    const pages: JsonObject[] = [];
    let failure: RpcError | undefined;
    const { tools, isPartial, problem } = await listPages(async (params) => {
      const page = await session
        .request({ method: "tools/list", params, timeout: LIST_MILLISECONDS })
        .catch((error) => {
          // Some servers have tools and do not say so, so all are asked.
          if (!this.hello?.capabilities.tools && !isOwnError(error.body)) return { tools: [] };
          failure = this.#failed("tools/list failed", error);
          throw error;
        });
      pages.push(page);
      return page;
    });
    if (problem && !failure) this.#say(this.log.quote(problem.message));
    this.cacheHints = cacheHintsOf(pages);
    const lifetime = isPartial ? 0 : isTold ? Infinity : Math.max(1_000, this.cacheHints.ttlMs);
    this.#freshUntil = Math.min(this.#freshUntil, Date.now() + lifetime);
    if (isPartial) {
      this.failure = failure ?? noAnswer(`${this.name}: its list of tools cannot be read.`);
      return;
    }

    const { allows } = await this.#entry;
    const allowed = tools.filter((tool) => !hasName(tool) || allows(tool.name));
    if (allowed.length !== this.tools?.length) this.#say(`${count(allowed.length, "tool")}.`);
    this.tools = allowed;
    // Not earlier: a host's list waits for a server that needed a sign-in.
    this.failure = undefined;
    this.onListed();
  }

  #failed(what: string, error: unknown): RpcError {
    // The command that signs in holds no secret, and is of no use with a part of it hidden.
    const cause = `${what}: ${isSignIn(error) ? error.message : this.log.quote(messageOf(error))}`;
    this.#say(cause);
    return new RpcError({ code: isSignIn(error) ? SIGN_IN_NEEDED : NO_ANSWER, message: `${this.name}: ${cause}` });
  }

  #say(message: string): void {
    if (!this.#isClosed) this.log.say(`${this.name}: ${message}`);
  }
}
