import { LOG_LEVEL_META_KEY } from "@modelcontextprotocol/client";
import { isObject, type JsonObject } from "../../src/base/json.js";
import { quote } from "../../src/base/text.js";
import { LIST_CHANGED, Pace } from "../relay/pace.js";
import { within } from "../stdio/streams.js";
import { Addresses } from "./addresses.js";
import { capabilitiesOf, handshakeOf } from "./handshake.js";
import type { Host } from "./host.js";
import { LISTS, type ListMethod, listOf, pageOf } from "./lists.js";
import { invalidParams, metaOf, methodNotFound, type PeerHandlers, type Request } from "./peer.js";
import { cacheHintsOf, listFilterOf } from "./revisions.js";
import type { Tools } from "./tools.js";
import type { Upstream } from "./upstream.js";

const LEVELS: unknown[] = ["debug", "info", "notice", "warning", "error", "critical", "alert", "emergency"];
/** How long the host waits for servers where it can do without their answer. */
const BRIEF_MILLISECONDS = 2_000;

/** How many milliseconds the slowest server gets. One that comes later is announced. */
export interface Patience {
  handshake: number;
  list: number;
}

/** Takes each of the host's requests to its owner, and what the servers say to the host. */
export class Router implements PeerHandlers {
  readonly #host: Host;
  readonly #upstreams: readonly Upstream[];
  readonly #tools: Tools;
  readonly #patience: Patience;
  readonly #addresses: Addresses;
  readonly #pace = new Pace();
  /** A modern host's open requests that ask for a server's log. */
  readonly #logging = new Map<Request, Upstream>();
  #started: { greeted: Promise<unknown>; connected: Promise<unknown> } | undefined;

  constructor(host: Host, upstreams: readonly Upstream[], tools: Tools, patience: Patience) {
    this.#host = host;
    this.#upstreams = upstreams;
    this.#tools = tools;
    this.#patience = patience;
    this.#addresses = new Addresses(upstreams);
    for (const upstream of upstreams)
      upstream.handlers = {
        onRequest: (request) => this.#ask(upstream, request),
        onNotification: (method, params) => this.#hear(upstream, method, params),
      };
  }

  async onRequest(request: Request): Promise<JsonObject> {
    const { method, params } = request;
    if (method === "ping") return {};
    // Not before, since a server offers its tools according to the host's capabilities.
    this.#started ??= this.#start();
    if (method === "initialize" || method === "server/discover") return this.#greet(this.#started.greeted);
    if (method === "tools/call") return this.#tools.call(request, (upstream, call) => this.#forward(upstream, call));
    if (method === "tools/list") return this.#listTools(request);
    if (method === "logging/setLevel") return this.#setLevel(params.level);
    if (method === "subscriptions/listen") return this.#listen(request);
    if (Object.hasOwn(LISTS, method)) return this.#started.connected.then(() => this.#list(request));
    if (method === "prompts/get") return this.#toPrompt(request, String(params.name), (name) => ({ name }));
    if (/^resources\/(?:un)?subscribe$/.test(method)) return this.#subscribe(request, method.includes("/un") ? -1 : 1);
    if (method === "resources/read") return this.#forward(await this.#ownerOf(params.uri), request);
    if (typeof params.taskId === "string") return this.#forward(await this.#ownerOf(params.taskId), request);
    if (method === "completion/complete") return this.#complete(request);
    // An extension's method names no server.
    const [only, other] = this.#upstreams;
    if (!only || other) throw methodNotFound(method);
    return this.#forward(only, request);
  }

  onNotification(method: string, params: JsonObject): void {
    for (const each of this.#upstreams)
      if (params.taskId === undefined || each.questions.tasks.has(params.taskId))
        each.notify(method, this.#addresses.toServer(each, params));
  }

  #start(): { greeted: Promise<unknown>; connected: Promise<unknown> } {
    // A server may first want a sign-in when it is asked for its tools, and the instructions are to say so.
    const meet = (upstream: Upstream): Promise<unknown> =>
      upstream.connect().then(() => within(BRIEF_MILLISECONDS, upstream.refresh()));
    const { handshake, list } = this.#patience;
    this.#tools.start(list);
    return {
      // The host can be asked for its root only after the handshake.
      greeted: within(handshake, Promise.allSettled(this.#upstreams.filter(({ needsRoot }) => !needsRoot).map(meet))),
      connected: within(list, Promise.allSettled(this.#upstreams.map((upstream) => upstream.connect()))),
    };
  }

  async #greet(greeted: Promise<unknown>): Promise<JsonObject> {
    await greeted;
    this.#host.isGreeted = true;
    return handshakeOf(this.#upstreams, this.#host);
  }

  async #listTools(request: Request): Promise<JsonObject> {
    const { listed, hints } = await this.#tools.list();
    await this.#addresses.claimBefore(listed.map(({ tool }) => tool));
    const tools = listed.map(({ upstream, tool }) => (upstream ? this.#addresses.toHost(upstream, tool) : tool));
    return { ...pageOf("tools", tools, request, this.#host.log), ...hints };
  }

  async #list(request: Request): Promise<JsonObject> {
    const method = request.method as ListMethod;
    const { key, capability } = LISTS[method];
    const isOffered = capabilitiesOf(this.#upstreams, this.#host.isModern)[capability];
    if (!isOffered && this.#host.isModern) throw methodNotFound(method);
    const lists = await Promise.all(this.#upstreams.map((each) => listOf(each, method, request.params._meta)));
    await this.#addresses.claimBefore(lists.map(({ entries }) => entries));
    const entries = lists.flatMap(({ upstream, entries }) => {
      const prefixed = (entry: JsonObject): JsonObject => ({ ...entry, name: `${upstream.name}__${entry.name}` });
      return this.#addresses.toHost(upstream, key === "prompts" ? entries.map(prefixed) : entries);
    });
    const hints = cacheHintsOf(lists.flatMap(({ upstream, pages }) => (upstream.hello ? pages : {})));
    return { ...pageOf(key, entries, request, this.#host.log), ...hints };
  }

  #ownerOf(uri: unknown): Promise<Upstream> {
    return this.#addresses.ownerOf(uri, this.#started?.connected);
  }

  /** `withName` gives the params that hold the server's own name for the prompt. */
  async #toPrompt(request: Request, prefixed: string, withName: (name: string) => JsonObject): Promise<JsonObject> {
    const nameAt = (upstream: Upstream): string => prefixed.slice(upstream.name.length + 2);
    const owners = this.#upstreams.filter(({ name }) => prefixed.startsWith(`${name}__`));
    // With servers `a` and `a__b`, only their lists tell whose `a__b__c` is.
    const lists = owners.length > 1 ? await Promise.all(owners.map((each) => listOf(each, "prompts/list"))) : [];
    const list = lists.find(({ upstream, entries }) => entries.some(({ name }) => name === nameAt(upstream)));
    const owner = list?.upstream ?? owners.sort((first, second) => second.name.length - first.name.length)[0];
    if (!owner) throw invalidParams(`There is no prompt named ${quote(prefixed)}.`);
    return this.#forward(owner, { ...request, params: { ...request.params, ...withName(nameAt(owner)) } });
  }

  async #complete(request: Request): Promise<JsonObject> {
    const ref = isObject(request.params.ref) ? request.params.ref : {};
    if (ref.type !== "ref/prompt") return this.#forward(await this.#ownerOf(ref.uri), request);
    return this.#toPrompt(request, String(ref.name), (name) => ({ ref: { ...ref, name } }));
  }

  async #forward(upstream: Upstream, request: Request): Promise<JsonObject> {
    const { method } = request;
    await upstream.connect();
    // The host asks because another server completes.
    if (method === "completion/complete" && !upstream.hello?.capabilities.completions)
      return { completion: { values: [] } };
    if (metaOf(request.params)[LOG_LEVEL_META_KEY] !== undefined) {
      this.#logging.set(request, upstream);
      if (this.#host.level === undefined) await this.#setLevel("debug");
    }
    try {
      const params = this.#addresses.toServer(upstream, request.params);
      const result = await upstream.questions.forward({ ...request, params });
      await this.#addresses.claimBefore(result);
      return this.#addresses.toHost(upstream, result);
    } finally {
      this.#logging.delete(request);
    }
  }

  async #setLevel(level: unknown): Promise<JsonObject> {
    if (!LEVELS.includes(level)) throw invalidParams(`The level must be one of ${LEVELS.join(", ")}.`);
    this.#host.level = level;
    await within(BRIEF_MILLISECONDS, Promise.all(this.#upstreams.map((upstream) => upstream.setLevel())));
    return {};
  }

  async #subscribe(request: Request, by: 1 | -1): Promise<JsonObject> {
    const upstream = await this.#ownerOf(request.params.uri);
    const params = this.#addresses.toServer(upstream, request.params);
    const { subscriptions } = upstream;
    await upstream.connect();
    // An older host's subscriptions are a set.
    if (by > 0 && !this.#host.isModern && subscriptions.has(String(params.uri))) return {};
    return subscriptions.change(String(params.uri), by, (method) => upstream.request({ ...request, method, params }));
  }

  async #listen(request: Request): Promise<JsonObject> {
    const { notifications: asked } = request.params;
    if (!isObject(asked)) throw invalidParams("The request needs notifications.");
    const offered = listFilterOf(capabilitiesOf(this.#upstreams, true));
    const filter = Object.fromEntries(Object.entries(offered).filter(([key]) => asked[key] === true));
    const change = (uri: unknown, by: 1 | -1): Promise<string[]> =>
      this.#subscribe({ method: "", params: { uri }, timeout: BRIEF_MILLISECONDS }, by).then(
        () => [String(uri)],
        () => [],
      );
    const wanted = Array.isArray(asked.resourceSubscriptions) ? asked.resourceSubscriptions : [];
    const uris = (await Promise.all(wanted.map((uri) => change(uri, 1)))).flat();
    await this.#host.listen(request, uris.length > 0 ? { ...filter, resourceSubscriptions: uris } : filter);
    for (const uri of uris) await change(uri, -1);
    return {};
  }

  async #ask(upstream: Upstream, request: Request): Promise<JsonObject> {
    // Such a request is about a task of the host's, whose id needs no prefix.
    if (request.method.startsWith("tasks/")) return upstream.questions.ask(request);
    const params = this.#addresses.toHost(upstream, request.params);
    const response = await upstream.questions.ask({ ...request, params });
    return response._meta ? { ...response, _meta: this.#addresses.toServer(upstream, metaOf(response)) } : response;
  }

  #hear(upstream: Upstream, method: string, params: JsonObject): void {
    if (LIST_CHANGED.test(method)) {
      // An older host is told of tools only if its own list has changed. A modern one has asked for each notification.
      if (method.includes("tools") && !(this.#host.isModern && this.#tools.listsAll)) return;
      if (method.includes("resources")) this.#addresses.expire();
      void this.#pace.run(`${upstream.name} ${method}`, () => this.#host.notify(method, params));
    } else if (method !== "notifications/message") this.#host.notify(method, this.#addresses.toHost(upstream, params));
    else if (this.#wantsLog(upstream, params.level)) this.#host.notify(method, params);
  }

  /** A modern host gets a log only while a request of its own asks for it. */
  #wantsLog(upstream: Upstream, level: unknown): boolean {
    const asks = ([{ params }, asked]: [Request, Upstream]): boolean =>
      asked === upstream && LEVELS.indexOf(level) >= LEVELS.indexOf(metaOf(params)[LOG_LEVEL_META_KEY]);
    return !this.#host.isModern || [...this.#logging].some(asks);
  }
}
