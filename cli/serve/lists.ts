// The lists besides that of tools. Each is asked of every server when the host asks for it.

import { METHOD_NOT_FOUND, specTypeSchemas } from "@modelcontextprotocol/client";
import type { JsonObject } from "../../src/base/json.js";
import { messageOf } from "../../src/base/text.js";
import { bytesOf, MAX_RESULT_BYTES } from "../relay/fit.js";
import { within } from "../stdio/streams.js";
import type { GatewayLog } from "./log.js";
import { invalidParams, type Request, RpcError } from "./peer.js";
import type { Upstream } from "./upstream.js";

/** By method: the capability that promises a list, the key of its entries, and their type. */
export const LISTS = {
  "prompts/list": { capability: "prompts", key: "prompts", type: "Prompt" },
  "resources/list": { capability: "resources", key: "resources", type: "Resource" },
  "resources/templates/list": { capability: "resources", key: "resourceTemplates", type: "ResourceTemplate" },
  "tasks/list": { capability: "tasks", key: "tasks", type: "Task" },
} as const;

/** One of those. */
export type ListMethod = keyof typeof LISTS;

/** For all of one server's pages. The host gets the others' entries without those that come later. */
const LIST_MILLISECONDS = 10_000;
const MAX_PAGE_BYTES = MAX_RESULT_BYTES - 2 ** 10;

/** What one server listed. */
export interface List {
  upstream: Upstream;
  entries: JsonObject[];
  pages: JsonObject[];
}

/** It never rejects. A malformed entry is left out, since a host would refuse the other servers' along with it. */
export async function listOf(upstream: Upstream, method: ListMethod, _meta?: unknown): Promise<List> {
  const { log } = upstream;
  const { capability, key, type } = LISTS[method];
  const list: List = { upstream, entries: [], pages: [] };
  const deadline = Date.now() + LIST_MILLISECONDS;
  const [cursors, seen] = [new Set<unknown>(), new Set<unknown>()];
  try {
    for (let cursor: unknown; upstream.hello?.capabilities[capability] && !cursors.has(cursor); ) {
      cursors.add(cursor);
      const timeout = deadline - Date.now();
      const page =
        timeout > 0 && (await within(timeout, upstream.request({ method, params: { cursor, _meta }, timeout })));
      if (!page) throw new Error(`it took more than ${LIST_MILLISECONDS / 1_000} s.`);
      list.pages.push(page);
      for (const entry of Array.isArray(page[key]) ? page[key] : []) {
        const id = entry?.uri ?? entry?.uriTemplate ?? entry?.taskId ?? entry?.name;
        if (specTypeSchemas[type]["~standard"].validate(entry).issues)
          log.sayOnce(`${upstream.name}: an entry of ${method} is malformed, and is not passed on.`);
        // A server that ignores the cursor sends its first page again.
        else if (cursor === undefined || !seen.has(id)) list.entries.push(entry);
        seen.add(id);
      }
      cursor = page.nextCursor ?? undefined;
    }
  } catch (error) {
    list.pages.push({});
    // Many a server with resources has no method for templates.
    if (!(error instanceof RpcError && error.body.code === METHOD_NOT_FOUND))
      log.sayOnce(`${upstream.name}: ${method} failed: ${log.quote(messageOf(error))}`);
  }
  return list;
}

/** A list is one page unless it is too long for one message, since some hosts read only the first. */
export function pageOf(key: string, entries: readonly JsonObject[], { params }: Request, log: GatewayLog): JsonObject {
  const start = Number(params.cursor ?? 0);
  if (!Number.isInteger(start) || start < 0) throw invalidParams("The cursor is not one of the gateway's.");
  const page: JsonObject[] = [];
  let room = MAX_PAGE_BYTES;
  for (const [at, entry] of entries.slice(start).entries()) {
    const bytes = bytesOf(entry) + 1;
    if (bytes > MAX_PAGE_BYTES)
      log.sayOnce(`${entry.name}: it is too large or too deep for a host, and is not listed.`);
    else if (bytes > room) return { [key]: page, nextCursor: String(start + at) };
    else {
      page.push(entry);
      room -= bytes;
    }
  }
  return { [key]: page };
}
