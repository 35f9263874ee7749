// Whose a resource or a task is. A URI keeps its form unless another server has a claim to it. Then it gets a prefix
// that names its server, as the id of a task always does.

import { RELATED_TASK_META_KEY } from "@modelcontextprotocol/client";
import type { JsonObject } from "../../src/base/json.js";
import { quote } from "../../src/base/text.js";
import { mapStrings } from "../relay/map-strings.js";
import { within } from "../stdio/streams.js";
import { listOf } from "./lists.js";
import { invalidParams } from "./peer.js";
import type { Upstream } from "./upstream.js";

/** Where MCP and its extension for apps put an address. */
const URI_KEYS = ["uri", "uriTemplate", "resourceUri", "ui/resourceUri", "openai/outputTemplate"];
/** What leads to one. Anything else, such as `structuredContent`, is the server's own data. */
const HOLDERS = ["content", "contents", "messages", "resource", "task", "_meta", "ui", RELATED_TASK_META_KEY];

/** Hosts take an app's view only from a `ui:` URI. */
const PREFIX = /^(?:toolwire:\/\/server|ui:\/\/toolwire)\/([^/]+)\//;
/** The oldest is forgotten. */
const MAX_CLAIMS = 100_000;
/** How long a request waits for the servers' lists of resources. */
const CLAIM_MILLISECONDS = 2_000;

function mapAddresses<Value>(value: Value, change: (address: string, key: string) => string): Value {
  const isAddress = (key: string): boolean => key === "taskId" || URI_KEYS.includes(key);
  return mapStrings(
    value,
    (text, key) => (isAddress(key) ? change(text, key) : text),
    (key) => HOLDERS.includes(key),
  );
}

/** The addresses that the host knows. */
export class Addresses {
  readonly #upstreams: readonly Upstream[];
  readonly #claims = new Map<string, Upstream>();
  /** By a template's text before its first variable. */
  readonly #templates = new Map<string, Upstream>();
  /** What the host has asked for with a prefix, and so must hear of with one. */
  readonly #askedFor = new Set<string>();
  #claimed: Promise<unknown> | undefined;

  constructor(upstreams: readonly Upstream[]) {
    this.#upstreams = upstreams;
  }

  /**
   * Before the host is shown an address in `value`, the servers claim their URIs in the order of the config file, so
   * that each URI is the same in every run.
   */
  async claimBefore(value: unknown): Promise<void> {
    const holdsAddress = mapAddresses(value, (address) => `${address} `) !== value;
    if (holdsAddress) await this.#claimAll();
  }

  /** The next claims read the servers' lists again. */
  expire(): void {
    this.#claimed = undefined;
  }

  /** A server's result, notification or entry of a list, with the addresses that the host is to use. */
  toHost<Value>(upstream: Upstream, value: Value): Value {
    return mapAddresses(value, (address, key) => {
      const prefixed = `${address.startsWith("ui:") ? "ui://toolwire" : "toolwire://server"}/${encodeURIComponent(upstream.name)}/${address}`;
      if (key === "taskId") return prefixed;
      if (!upstream.hello?.capabilities.resources) return address;
      const isOwn = key === "uriTemplate" ? this.#claimTemplate(upstream, address) : this.#claim(upstream, address);
      return isOwn && !PREFIX.test(address) && !this.#askedFor.has(prefixed) ? address : prefixed;
    });
  }

  /** The host's params in the server's own terms. A model may also hand a server its link as an argument. */
  toServer(upstream: Upstream, params: JsonObject): JsonObject {
    return mapStrings(params, (text, key) => {
      if (this.#namedBy(text) !== upstream) return text;
      if (key === "uri" && this.#askedFor.size < MAX_CLAIMS) this.#askedFor.add(text);
      return text.replace(PREFIX, "");
    });
  }

  /**
   * A URI that no server has shown, even once all have `started`, goes to the only one that could have it. It is never
   * tried on several.
   */
  async ownerOf(uri: unknown, started: unknown): Promise<Upstream> {
    if (typeof uri !== "string") throw invalidParams("The request needs a uri.");
    const known = this.#namedBy(uri) ?? this.#claimantOf(uri);
    if (known) return known;
    await started;
    await this.#claimAll();
    const owner = this.#claimantOf(uri) ?? this.#onlyOneFor(uri.slice(0, uri.indexOf(":") + 1));
    if (!owner) throw invalidParams(`Resource not found: ${quote(uri, 500)}`, { uri });
    return owner;
  }

  #namedBy(address: string): Upstream | undefined {
    const [, named] = PREFIX.exec(address) ?? [];
    return named === undefined ? undefined : this.#upstreams.find(({ name }) => encodeURIComponent(name) === named);
  }

  get #withResources(): Upstream[] {
    return this.#upstreams.filter(({ hello }) => hello?.capabilities.resources);
  }

  #onlyOneFor(scheme: string): Upstream | undefined {
    const alike = [...this.#claims, ...this.#templates].filter(([uri]) => uri.startsWith(scheme));
    const [only, other] = new Set(alike.length > 0 ? alike.map(([, upstream]) => upstream) : this.#withResources);
    return other ? undefined : only;
  }

  async #claimAll(): Promise<void> {
    if (this.#withResources.length < 2) return;
    const methods = ["resources/templates/list", "resources/list"] as const;
    const listing = (upstream: Upstream) =>
      methods.map((method) => within(CLAIM_MILLISECONDS, listOf(upstream, method)));
    this.#claimed ??= Promise.all(this.#withResources.flatMap(listing)).then((lists) => {
      for (const list of lists) if (list) this.toHost(list.upstream, list.entries);
    });
    await this.#claimed;
  }

  #claimantOf(uri: string): Upstream | undefined {
    return this.#claims.get(uri) ?? [...this.#templates].find(([start]) => uri.startsWith(start))?.[1];
  }

  #claim(upstream: Upstream, uri: string): boolean {
    const claimant = this.#claimantOf(uri);
    if (!claimant && this.#claims.set(uri, upstream).size > MAX_CLAIMS)
      this.#claims.delete(this.#claims.keys().next().value ?? "");
    return (claimant ?? upstream) === upstream;
  }

  #claimTemplate(upstream: Upstream, template: string): boolean {
    const [start = ""] = template.split("{");
    const hasRival = (claims: Map<string, Upstream>, overlaps: (other: string) => boolean): boolean =>
      [...claims].some(([other, owner]) => owner !== upstream && overlaps(other));
    const isTaken =
      hasRival(this.#claims, (uri) => uri.startsWith(start)) ||
      hasRival(this.#templates, (other) => other.startsWith(start) || start.startsWith(other));
    if (!isTaken) this.#templates.set(start, upstream);
    return !isTaken;
  }
}
