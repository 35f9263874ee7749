// What each API refuses in a request, from its guides, its error messages and recordings. It imports nothing from the
// product. The definitions in `tools` have their own judge, in test/support/rules.
import { bindingRules } from "./judge/binding.js";
import { loadingRules } from "./judge/loading.js";
import { fileRules, placeRules } from "./judge/media.js";
import { traitsOf } from "./judge/traits.js";
import { callRules, contentRules, orderRules, pairingRules, replayRules } from "./judge/turns.js";
import { everyBlock, HISTORY_KEY, historyIn, ofKind, toolsIn, turnsOf } from "./judge/view.js";

export { sign } from "./judge/binding.js";

const RULES = [
  ...[callRules, pairingRules, orderRules, contentRules, replayRules],
  ...[placeRules, fileRules, loadingRules, bindingRules],
];

/** The rules that a request's body breaks. `target` is `{ api, vendor?, model? }`, with any traits that those do not tell. */
export function refusals(target, request): string[] {
  const turns = turnsOf(target.api, historyIn(target.api, request));
  const context = { ...traitsOf({ model: request.model ?? request.modelId, ...target }), request, turns };
  return [...new Set(RULES.flatMap((rules) => [...rules(context)]))];
}

/**
 * What a request changed of the one before it: `"tools"`, `"system"` or `"history"`. It is `"longer tools"` if
 * definitions were only appended, and `undefined` if all that was sent is sent again, byte for byte.
 */
export function changeBetween(api, before, after) {
  const isSame = (one, other) => one === other || JSON.stringify(one) === JSON.stringify(other);
  const opens = (start, whole) => start.every((part, at) => isSame(part, whole[at]));
  const system = (request) => request.system ?? request.instructions ?? request.systemInstruction;
  if (!opens(toolsIn(before), toolsIn(after))) return "tools";
  if (!isSame(system(before), system(after))) return "system";
  if (!opens(historyIn(api, before), historyIn(api, after))) return "history";
  return toolsIn(after).length > toolsIn(before).length ? "longer tools" : undefined;
}

/** The rules that a history alone breaks. `isMoved` says that another model wrote it, so nothing in it can be this one's own. */
export function faultsIn({ takesAnyId, signed, reasoningContent, ...target }, history, isMoved = true): string[] {
  // A host that is not OpenAI takes back whatever ids it gave.
  const own = takesAnyId && !isMoved && { ids: /./ };
  const faults = refusals({ endsWithUser: false, ...target, ...own }, { [HISTORY_KEY[target.api]]: history });
  const foreign = isMoved ? movedRules(target.api, history, { signed, reasoningContent }) : [];
  return [...new Set([...faults, ...foreign])];
}

/** A moved history must also suit the strictest model behind its API. */
function* movedRules(api, history, { signed, reasoningContent }) {
  const turns = turnsOf(api, history);
  for (const [at, { role, blocks, entry }] of turns.entries()) {
    const [first] = ofKind(blocks, "call");
    if (first && (api === "gemini" || signed) && first.signature !== "skip_thought_signature_validator") {
      yield "signature";
    }
    if (reasoningContent ? first && !entry.reasoning_content : "reasoning_content" in entry) yield "reasoning_content";
    if (blocks.some(({ kind }) => kind === "reasoning" || kind === "unknown")) yield "foreign block";
    if (api === "responses" && "id" in entry) yield "item id";
    if (api === "gemini" && blocks.some(({ text }) => text === "")) yield "blank text";
    if (api === "gemini" && first && turns[at - 1]?.role !== "user") yield "call turn after a user's";
    if (api !== "converse") continue;
    if (role === (turns[at - 1]?.role ?? "model")) yield "roles alternate";
    if (blocks.some(({ form }) => form === "document") && ofKind(blocks, "result").length > 0) {
      yield "document beside a result";
    }
  }
  if (JSON.stringify(history).includes("SECRET")) yield "foreign reasoning";
}

/** What a history says: its texts, its calls, each with the result that answers it, and how many pieces of media it has. */
export function transcriptOf(api, history) {
  const turns = turnsOf(api, history);
  const blocks = turns.flatMap((turn) => turn.blocks);
  const textOf = (list) =>
    ofKind(list, "text")
      .flatMap(({ text }) => text ?? [])
      .join("\n");
  const results = ofKind(blocks, "result");
  const calls = ofKind(blocks, "call").map(({ id, name, args }) => {
    const [{ inner, isError }] = results.splice(
      results.findIndex((result) => result.id === id),
      1,
    );
    return { name, args, result: textOf(inner), isError: isError || textOf(inner).startsWith("Error:") };
  });
  return { text: textOf(blocks), calls, media: ofKind(everyBlock(turns), "media").length };
}
