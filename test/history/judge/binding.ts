// Claude and GPT bind reasoning to all that came before it. A simulated model signs what it saw, and the judge compares.
import { createHash } from "node:crypto";
import { isObject } from "../../support/random.js";
import { namesReferredTo } from "./loading.js";
import { historyIn, toolsIn, turnsOf } from "./view.js";

/** The order of keys, cache marks, and the ids and states of items do not count. */
const written = (value) =>
  JSON.stringify(value, function (key, member) {
    if (this[key] instanceof Uint8Array) return Buffer.from(this[key]).toString("base64");
    if (!isObject(member)) return member;
    const ignored = "call_id" in member ? ["id", "status"] : ["cache_control"];
    const keys = Object.keys(member).filter((name) => !ignored.includes(name));
    return Object.fromEntries(keys.sort().map((name) => [name, member[name]]));
  });

const digests = new WeakMap();

/** A long conversation freezes its entries, so that each is read once. */
function digestOf(value) {
  const digest = digests.get(value) ?? createHash("sha256").update(written(value)).digest("hex");
  if (Object.isFrozen(value)) digests.set(value, digest);
  return digest;
}

/** Each block of reasoning with what stands before it, and last what a new one would see. */
function* withPrefixes(api, request, turns) {
  const tools = toolsIn(request).filter((tool) => !tool.cachePoint);
  const isHidden = (tool) => api === "anthropic" && tool.defer_loading;
  const hidden = new Map(tools.filter(isHidden).map((tool) => [tool.name, tool]));
  // Deferral adds a preamble, so the first deferred tool counts though the others do not.
  const hash = createHash("sha256").update(written([tools.filter((tool) => !isHidden(tool)), hidden.size > 0]));
  hash.update(written([request.system, request.text?.format, request.reasoning?.effort]));
  let [count, previous] = [0, "none"];
  const seen = () => ({ prefix: hash.copy().digest("hex").slice(0, 16), count, previous });
  for (const { role, blocks } of turns) {
    for (const block of blocks) {
      if (block.kind === "reasoning") {
        yield { block, ...seen() };
        [count, previous] = [count + 1, String(block.signature).split(":").at(-1)];
      } else if (!block.raw.cachePoint) {
        const loaded = [block, ...(block.inner ?? [])].flatMap(namesReferredTo).map((name) => hidden.get(name));
        hash.update(role + digestOf(block.raw) + loaded.map(written));
      }
    }
  }
  yield seen();
}

/** The signature, or the encrypted content, of reasoning that opens the answer to this request. `name` must be new. */
export function sign(api, request, name) {
  const { prefix, count, previous } = [...withPrefixes(api, request, turnsOf(api, historyIn(api, request)))].at(-1);
  return ["bound", prefix, count, previous, name].join(":");
}

export function* bindingRules({ api, request, turns, isClaude }) {
  const isBound = (block) => /^bound:/.test(block?.signature);
  if (!turns.some(({ blocks }) => blocks.some(isBound))) return;
  for (const { block, prefix, count, previous } of withPrefixes(api, request, turns)) {
    if (!isBound(block)) continue;
    const [, signedPrefix, signedCount, signedPrevious] = block.signature.split(":");
    // GPT takes the request, and silently drops the reasoning.
    if (prefix !== signedPrefix) yield isClaude ? "thinking bound to another prefix" : "reasoning lost";
    if (!isClaude) continue;
    if (count > Number(signedCount)) yield "thinking that returned";
    else if (count > 0 && previous !== signedPrevious) yield "gap in the thinking";
  }
}
