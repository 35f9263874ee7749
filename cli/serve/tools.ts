import { setTimeout as delay } from "node:timers/promises";
import { specTypeSchemas, type Tool } from "@modelcontextprotocol/client";
import { isObject, type JsonObject } from "../../src/base/json.js";
import { messageOf } from "../../src/base/text.js";
import { mcpProvider } from "../../src/mcp/profile.js";
import { capResult } from "../../src/results/cap.js";
import { textResult } from "../../src/results/content.js";
import type { ToolCall } from "../../src/toolset/call.js";
import { respell } from "../input/json-text.js";
import { fitResult, isToolResult, withText } from "../relay/fit.js";
import { isOwnError, MALFORMED_ANSWER } from "../relay/line.js";
import { within } from "../stdio/streams.js";
import { describeCall } from "../tools/catalog.js";
import { signInsOf } from "./handshake.js";
import type { Host } from "./host.js";
import { invalidParams, isSignIn, type Request, RpcError } from "./peer.js";
import { cacheHintsOf } from "./revisions.js";
import { type Listed, ServedTools, type ToolOptions } from "./toolset.js";
import type { Upstream } from "./upstream.js";

type Forward = (upstream: Upstream, request: Request) => Promise<JsonObject>;

/** How long a later list waits for a server that has changed, and a search for the host to list again. */
const RELIST_MILLISECONDS = 2_000;
/** How long a call waits for a server that has never listed. */
const LAST_CHANCE_MILLISECONDS = 30_000;
/** A host takes a moment to put a new list to use. */
const SETTLE_MILLISECONDS = 100;
const USE_PAIR =
  "If the tools cannot be called, the user should start toolwire serve with --search-pair in place of --search.";

/** Answers `tools/list` and `tools/call`, and tells the host when its list has changed. */
export class Tools {
  readonly #served: ServedTools;
  readonly #upstreams: readonly Upstream[];
  readonly #options: ToolOptions;
  readonly #host: Host;
  #started: Promise<unknown> | undefined;
  #isStarting = true;
  #wait = 0;
  /** The list that the host has. */
  #shown: Tool[] | undefined;
  /** The searches that wait for the host to list again. */
  #searches: (() => void)[] = [];

  constructor(upstreams: readonly Upstream[], options: ToolOptions, host: Host) {
    this.#served = new ServedTools(upstreams, options, host);
    this.#upstreams = upstreams;
    this.#options = options;
    this.#host = host;
    for (const upstream of upstreams) upstream.onListed = () => this.#update();
  }

  get listsAll(): boolean {
    return this.#options.mode === "all";
  }

  /** Starts the servers side by side. The first list waits this long for the slowest. */
  start(milliseconds: number): void {
    this.#wait = milliseconds;
    this.#started = within(milliseconds, Promise.all(this.#upstreams.map((each) => each.refresh()))).then(() => {
      this.#isStarting = false;
      this.#served.report();
    });
  }

  async list(): Promise<{ listed: Listed[]; hints: JsonObject }> {
    const { mode, provider = mcpProvider() } = this.#options;
    if (mode === "all") await this.#refresh();
    const listed = this.#served.listed();
    const { name, dialect } = provider;
    if (listed.length > (dialect.maxTools ?? Infinity))
      this.#host.log.sayOnce(
        `${name} takes ${dialect.maxTools} tools, and ${listed.length} are listed. Use --search or --allow.`,
      );
    this.#shown = listed.map(({ tool }) => tool);
    for (const resume of this.#searches.splice(0)) resume();
    return { listed, hints: cacheHintsOf(mode === "all" ? this.#upstreams.map(({ cacheHints }) => cacheHints) : []) };
  }

  /** What goes wrong here is an error result, which the model gets to see. A server's own error is passed on. */
  async call(request: Request, forward: Forward): Promise<JsonObject> {
    const { name, arguments: sent, task } = request.params;
    if (typeof name !== "string") throw invalidParams("The request needs a name.");
    const result = await this.#run(name, sent, request, forward).catch((error: unknown) => {
      if (error instanceof RpcError && !isOwnError(error.body)) throw error;
      return textResult(messageOf(error), true) as JsonObject;
    });
    // A host that asked for a task would take a tool's result for a malformed one, and lose the text.
    if (task && result.isError)
      throw invalidParams((result.content as JsonObject[]).map(({ text }) => text).join("\n"));
    return result;
  }

  async #run(name: string, sent: unknown, request: Request, forward: Forward): Promise<JsonObject> {
    const { toolset } = this.#served;
    let call = toolset.decode({ name, arguments: sent });
    if (!call.ok && call.error.code === "unknown-tool") {
      // A host may call from a list that it has kept from an earlier run.
      await this.#awaitOwnerOf(call.wireName);
      call = toolset.decode({ name: this.#served.nameForView(name) ?? name, arguments: sent });
    }
    describeCall(call.wireName, call).forEach(this.#host.log.say);
    if (!call.ok) return textResult(call.error.message, true);
    if (!call.search) return this.#send(call, request, forward);

    await this.#refresh();
    const loaded = toolset.loaded.length;
    const { content } = (await toolset.run(call, () => ({ content: [] }))).result as JsonObject;
    const advice =
      this.#options.mode === "search" && toolset.loaded.length > loaded ? await this.#announceLoaded() : [];
    return withText({ content }, [...advice, ...signInsOf(this.#upstreams)].join("\n"));
  }

  async #send(call: ToolCall, request: Request, forward: Forward): Promise<JsonObject> {
    const { upstream, tool } = this.#served.entryFor(call.wireName);
    const params = { ...request.params, name: call.name, arguments: call.arguments };
    const result = await forward(upstream as Upstream, { ...request, params });
    if (!isToolResult(result)) return result;
    const log = (line: string): void => this.#host.log.say(`${call.wireName}: ${line}`);
    if (specTypeSchemas.CallToolResult["~standard"].validate(result).issues) {
      log(MALFORMED_ANSWER);
      return textResult(`${call.wireName}: ${MALFORMED_ANSWER}`, true);
    }
    const limit = this.#options.resultCharacters;
    const readable = this.#host.isModern ? result : withObject(result);
    const capped = limit === undefined ? readable : (capResult(readable, limit) as JsonObject);
    return fitResult(withText(capped, call.notice), tool.outputSchema, log);
  }

  /** A host that is still listing when the reply comes sends its next request without the tools. */
  async #announceLoaded(): Promise<string[]> {
    const relisted = new Promise<boolean>((done) => this.#searches.push(() => done(true)));
    const hasListed = this.#announce() && (await within(RELIST_MILLISECONDS, relisted));
    if (hasListed) await delay(SETTLE_MILLISECONDS);
    if (hasListed && !this.#host.isModern) return [];
    const cause = this.#host.isModern
      ? "In the host's revision of MCP a call must not change the list of tools, so the host may not offer these."
      : "The host has not listed its tools again, so it may not offer these.";
    this.#host.log.sayOnce(`${cause} Use --search-pair.`);
    return [`${cause} ${USE_PAIR}`];
  }

  async #awaitOwnerOf(name: string): Promise<void> {
    const owner = this.#upstreams.find((upstream) => name.startsWith(`${upstream.name}__`));
    if (!owner) return void (await this.#started);
    await within(owner.tools ? RELIST_MILLISECONDS : LAST_CHANCE_MILLISECONDS, owner.refresh());
    if (!owner.tools) throw owner.failure ?? new Error(`${owner.name}: it has not started yet. Try again later.`);
  }

  /** A server that has never listed is tried again. It is waited for only if the user may have signed in since. */
  async #refresh(): Promise<void> {
    const isFirst = this.#isStarting;
    await this.#started;
    const waits = this.#upstreams.map((each) => {
      if (isSignIn(each.failure)) return within(this.#wait, each.refresh());
      if (each.tools) return within(RELIST_MILLISECONDS, each.refresh());
      return void (!isFirst && this.#shown && each.refresh());
    });
    await Promise.all(waits);
  }

  #update(): void {
    this.#served.readLists();
    // Not before the first list: an override would be said to match nothing while its server is still starting.
    if (!this.#isStarting) this.#served.report();
    this.#announce();
  }

  /** Gives whether the host was told of a change. */
  #announce(): boolean {
    const listed = this.#served.listed().map(({ tool }) => tool);
    const isChanged = this.#shown !== undefined && JSON.stringify(this.#shown) !== JSON.stringify(listed);
    return isChanged && this.#host.notify("notifications/tools/list_changed");
  }
}

/** An older host takes only an object as structured content. */
function withObject(result: JsonObject): JsonObject {
  const { structuredContent: value, content } = result;
  if (value === undefined || isObject(value)) return result;
  const hasText = Array.isArray(content) && content.some((block) => block.type === "text");
  return { ...withText(result, hasText ? undefined : respell(value)), structuredContent: { result: value } };
}
