// What differs between MCP 2026-07-28, which is called modern here as in the SDK, and the revisions with a handshake.

import {
  CLIENT_CAPABILITIES_META_KEY,
  CLIENT_INFO_META_KEY,
  LOG_LEVEL_META_KEY,
  PROTOCOL_VERSION_META_KEY,
  SERVER_INFO_META_KEY,
  SUBSCRIPTION_ID_META_KEY,
} from "@modelcontextprotocol/client";
import { isEmpty, type JsonObject, valueAt } from "../../src/base/json.js";
import { IDENTITY } from "../tools/connection.js";
import { metaOf } from "./peer.js";

/** The revision with no handshake. */
export const MODERN = "2026-07-28";

/** Who asks: the params of `initialize`. */
export type Client = { protocolVersion: string; capabilities: JsonObject; clientInfo: unknown };

/** The keys of `_meta` that belong to one connection, and are not passed on to the next. */
const HOP_KEYS = [
  PROTOCOL_VERSION_META_KEY,
  CLIENT_INFO_META_KEY,
  CLIENT_CAPABILITIES_META_KEY,
  LOG_LEVEL_META_KEY,
  SERVER_INFO_META_KEY,
  SUBSCRIPTION_ID_META_KEY,
];

const CACHEABLE = /^(?:server\/discover|resources\/read|(?:tools|prompts|resources|resources\/templates)\/list)$/;

/** Params or a result, without what only a modern connection has in `_meta`. */
export function withoutEnvelope(value: JsonObject): JsonObject {
  const meta = { ...metaOf(value) };
  if (!HOP_KEYS.some((key) => key in meta)) return value;
  for (const key of HOP_KEYS) delete meta[key];
  return { ...value, _meta: isEmpty(meta) ? undefined : meta };
}

/** A request's params for a modern server. A modern host's own envelope stays. */
export function withEnvelope(params: JsonObject, { capabilities, clientInfo }: Client, level?: unknown): JsonObject {
  const envelope = {
    [PROTOCOL_VERSION_META_KEY]: MODERN,
    [CLIENT_INFO_META_KEY]: clientInfo,
    [CLIENT_CAPABILITIES_META_KEY]: { ...capabilities, tasks: undefined },
    [LOG_LEVEL_META_KEY]: level,
  };
  return { ...params, _meta: { ...envelope, ...metaOf(params) } };
}

/** A result for a modern host. Unless its server says otherwise, nothing is to be cached. */
export function toModernResult(method: string, result: JsonObject): JsonObject {
  const { resultType = "complete" } = result;
  const hints = resultType === "complete" && CACHEABLE.test(method) && cacheHintsOf([result]);
  return { ...result, resultType, ...hints, _meta: { ...metaOf(result), [SERVER_INFO_META_KEY]: IDENTITY } };
}

/** A result for an older host. */
export function toLegacyResult(result: JsonObject): JsonObject {
  const { resultType, ttlMs, cacheScope, ...rest } = result;
  return withoutEnvelope((resultType ?? ttlMs ?? cacheScope) === undefined ? result : rest);
}

/** The filter of `subscriptions/listen` for each list whose changes a server announces. */
export function listFilterOf(capabilities: JsonObject): JsonObject {
  const lists = ["tools", "prompts", "resources"].filter((list) => valueAt(capabilities, [list, "listChanged"]));
  return Object.fromEntries(lists.map((list) => [`${list}ListChanged`, true]));
}

/** What is made of several results holds as long as the briefest, and is public only if all are. */
export function cacheHintsOf(results: readonly JsonObject[]): { ttlMs: number; cacheScope: string } {
  const lifetimes = results.map(({ ttlMs }) => (Number.isSafeInteger(ttlMs) ? Math.max(0, ttlMs as number) : 0));
  const isPublic = results.length > 0 && results.every(({ cacheScope }) => cacheScope === "public");
  return { ttlMs: results.length > 0 ? Math.min(...lifetimes) : 0, cacheScope: isPublic ? "public" : "private" };
}
