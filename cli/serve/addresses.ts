// Whose a resource or a task is. A URI keeps its form unless another server has a claim to it. Then it gets a prefix
// that names its server, as the id of a task always does.

import { RELATED_TASK_META_KEY } from "@modelcontextprotocol/client";
import type { JsonObject } from "../../src/base/json.js";
import { mapStrings } from "./map-strings.js";
import type { Upstream } from "./upstream.js";

/** Where MCP and its extension for apps put an address. */
const URI_KEYS = ["uri", "uriTemplate", "resourceUri", "ui/resourceUri", "openai/outputTemplate"];
/** What leads to one. Anything else, such as `structuredContent`, is the server's own data. */
const HOLDERS = ["content", "contents", "messages", "resource", "task", "_meta", "ui", RELATED_TASK_META_KEY];

/** Hosts take an app's view only from a `ui:` URI. */
const PREFIX = /^(?:toolwire:\/\/server|ui:\/\/toolwire)\/([^/]+)\//;
/** The oldest is forgotten. */
const MAX_CLAIMS = 100_000;

/** Whether this has a URI or a task in it. */
export function holdsAddress(value: unknown): boolean {
  return mapAddresses(value, (address) => `${address} `) !== value;
}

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

  constructor(upstreams: readonly Upstream[]) {
    this.#upstreams = upstreams;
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

  isKnown(address: string): boolean {
    return (this.#namedBy(address) ?? this.#claimantOf(address)) !== undefined;
  }

  /** A URI that no server has shown goes to the only one that could have it, and is never tried on several. */
  ownerOf(address: string): Upstream | undefined {
    const known = this.#namedBy(address) ?? this.#claimantOf(address);
    if (known) return known;
    const scheme = address.slice(0, address.indexOf(":") + 1);
    const alike = [...this.#claims, ...this.#templates].filter(([uri]) => uri.startsWith(scheme));
    const servers = this.#upstreams.filter(({ hello }) => hello?.capabilities.resources);
    const candidates = new Set(alike.length > 0 ? alike.map(([, upstream]) => upstream) : servers);
    return candidates.size === 1 ? [...candidates][0] : undefined;
  }

  #namedBy(address: string): Upstream | undefined {
    const [, named] = PREFIX.exec(address) ?? [];
    return named === undefined ? undefined : this.#upstreams.find(({ name }) => encodeURIComponent(name) === named);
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
