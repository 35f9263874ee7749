// What a conversation sends, and how much of that a prefix cache would serve.
import { namesReferredTo } from "../history/judge/loading.js";
import { everyBlock, historyIn, toolsIn, turnsOf } from "../history/judge/view.js";
import { nameOf } from "./model.js";
import { converse } from "./run.js";

const texts = new WeakMap();
/** As it travels: bytes go as base64. */
function textOf(part) {
  const replacer = (_, value) => (value instanceof Uint8Array ? Buffer.from(value).toString("base64") : value);
  if (!texts.has(part)) texts.set(part, JSON.stringify(part, replacer));
  return texts.get(part);
}
const sizeOf = (parts) => parts.reduce((sum, part) => sum + part.length, 0);

/**
 * `sent` counts the tools and the history of every request. `read` leaves out a deferred tool until the history refers
 * to it, as the provider does. `cached` is the part of that with which the request before began too: tools, then history.
 */
export async function measure(library, side, settings) {
  const totals = { sent: 0, read: 0, cached: 0, largest: 0 };
  let before = [];
  const onRequest = (request) => {
    const tools = toolsIn(request);
    const history = historyIn(side.api, request);
    const deferred = new Map(tools.filter((tool) => tool.defer_loading).map((tool) => [nameOf(tool), textOf(tool)]));
    const loadedBy = (entry) =>
      deferred.size === 0
        ? []
        : everyBlock(turnsOf(side.api, [entry]))
            .flatMap(namesReferredTo)
            .map((name) => deferred.get(name));
    const parts = [
      ...tools.filter((tool) => !tool.defer_loading).map(textOf),
      ...history.flatMap((entry) => [textOf(entry), ...loadedBy(entry)]),
    ];
    const firstNew = parts.findIndex((part, at) => part !== before[at]);
    totals.sent += sizeOf([...tools, ...history].map(textOf));
    totals.read += sizeOf(parts);
    totals.cached += sizeOf(firstNew < 0 ? parts : parts.slice(0, firstNew));
    totals.largest = Math.max(totals.largest, sizeOf(parts));
    before = parts;
  };
  const counts = await converse(library, side, {
    ...settings,
    onRequest,
    signs: false,
  });
  return { ...totals, ...counts };
}
