// Rules on calls, their results, the order of messages, and empty content.
import { isObject } from "../../support/random.js";
import { everyBlock, ofKind, toolsIn } from "./view.js";

const ROLES = {
  responses: ["user", "model", "system", "developer"],
  chat: ["user", "model", "system", "developer"],
  anthropic: ["user", "model", "system"],
  gemini: ["user", "model"],
  converse: ["user", "model", "system"],
  interactions: ["user", "model"],
  ollama: ["user", "model", "system"],
};
const has = (turn, kind) => ofKind(turn?.blocks ?? [], kind).length > 0;
const isQuestion = (turn) => turn.role === "user" && has(turn, "text") && !has(turn, "result");
const hasRepeats = (list) => new Set(list).size < list.length;

/** Whitespace passes between other text, as Claude itself writes it between citations. */
function hasBlankText(blocks) {
  const texts = ofKind(blocks, "text").map(({ text }) => text);
  return texts.includes("") || (texts.length > 0 && texts.every((text) => text.trim() === ""));
}

/** Neighbouring messages of one role are one turn. On Chat that holds for tool messages, and on Gemini for the model's. */
function joined(api, turns) {
  const runs = [];
  for (const { role, blocks } of turns) {
    const last = runs.at(-1);
    const joins = role === ({ chat: "user", ollama: "user", gemini: "model" }[api] ?? role);
    if (joins && last?.role === role) last.blocks.push(...blocks);
    else runs.push({ role, blocks: [...blocks] });
  }
  return runs;
}

export function* callRules({ api, ids, turns, takesNullArguments }) {
  const calls = ofKind(everyBlock(turns), "call");
  const given = calls.map(({ id }) => id).filter((id) => id !== undefined || (api !== "gemini" && api !== "ollama"));
  if (!given.every((id) => typeof id === "string" && ids.test(id))) yield "id";
  if (hasRepeats(given)) yield "repeated id";
  if (!calls.every(({ name = "" }) => /^[\w-]{1,64}$/.test(name))) yield "name";
  if (!calls.every(({ args }) => isObject(args) || (args === null && takesNullArguments))) yield "arguments";
}

export function* pairingRules({ api, turns, request, outputsFollowCalls, resultsInOrder }) {
  const all = everyBlock(turns);
  // The calls of a stored response are not in the request.
  if (request.previous_response_id || request.conversation) return;
  if (ofKind(all, "result").length !== ofKind(all, "call").length) yield "as many results as calls";
  if (api === "responses") {
    const open = new Map();
    for (const { kind, id, caller } of turns.flatMap(({ blocks }) => blocks)) {
      if (kind === "text" && open.size > 0 && outputsFollowCalls) yield "call without result";
      if (kind === "call") open.set(id, caller);
      if (kind !== "result") continue;
      if (open.get(id)?.caller_id !== caller?.caller_id) yield "caller";
      if (!open.delete(id)) yield "result without call";
    }
    if (open.size > 0) yield "call without result";
    return;
  }
  const runs = joined(api, turns);
  for (const [at, { role, blocks }] of runs.entries()) {
    const [calls, before] = [ofKind(blocks, "call"), runs[at - 1]];
    const asked = ofKind(before?.blocks ?? [], "call");
    if (!ofKind(blocks, "result").every(({ id }) => asked.some((call) => call.id === id))) yield "result without call";
    if (calls.length === 0) continue;
    const next = runs[at + 1]?.blocks ?? [];
    const answers = ofKind(next.slice(0, calls.length), "result");
    if (!calls.every(({ id }) => answers.some((answer) => answer.id === id))) yield "call without result";
    if (calls.some(({ caller }) => caller?.tool_id)) {
      const isText = ({ kind, inner }) => kind === "result" && inner.every((block) => block.kind === "text");
      if (!next.every(isText)) yield "a program's results";
      if (at + 2 === runs.length && "model" in request && !request.container) yield "container";
    }
    if (api !== "gemini") continue;
    if (role !== "model" || before?.role !== "user") yield "call turn after a user's";
    const isInPlace = ({ id, name }, nth) => answers[nth]?.name === name && answers[nth].id === id;
    if (resultsInOrder && !calls.every(isInPlace)) yield "results in order";
  }
}

export function* orderRules({ api, turns, model, ...traits }) {
  for (const [at, turn] of turns.entries()) {
    const [{ role, blocks }, before, next] = [turn, turns[at - 1], turns[at + 1]];
    const isSystem = role === "system" || role === "developer";
    if (!ROLES[api].includes(role) || (isSystem && model === "o1-mini")) yield "role";
    if (traits.noUserAfterResult && role !== "model" && blocks.some(({ kind }) => kind !== "result")) {
      if (has(before, "result") || has(turn, "result")) yield "user after result";
    }
    if (!isSystem) continue;
    if (traits.systemOnlyFirst && at > 0) yield "late system message";
    if (traits.noSystemAfterModel && (before?.role === "model" || has(before, "result"))) {
      yield "system after the model";
    }
    const isInPlace = before && before.role !== "model" && next?.role !== "user";
    if (api === "anthropic" && blocks.length > 0 && !isInPlace) yield "system out of place";
  }
  if (traits.opensWithUser && turns[0]?.role === "model") yield "opens with the model";
  // A turn of the provider's own tools may be paused, and is then sent back to go on.
  const last = turns.at(-1);
  if (traits.endsWithUser && last?.role === "model" && !has(last, "unknown")) yield "ends on the model";
}

export function* contentRules({ api, turns, request, model }) {
  const all = everyBlock(turns);
  if (turns.some(({ blocks, entry }) => blocks.length === 0 && !entry.output_config)) yield "empty message";
  if (api === "anthropic" || api === "converse") {
    const results = api === "anthropic" ? ofKind(all, "result").map(({ inner }) => inner) : [];
    if ([...turns.map(({ blocks }) => blocks), ...results].some(hasBlankText)) yield "blank text";
  }
  if (api === "gemini" && all.some(({ raw }) => raw && Object.keys(raw).length === 0)) yield "empty part";
  const strings = all.flatMap(({ text, args }) => [text, args && JSON.stringify(args).replaceAll("\\\\", "")]);
  const isBroken = (text, at) => (at % 2 === 0 ? !text.isWellFormed() : /\\ud[89a-f]/.test(text));
  if (strings.some((text, at) => typeof text === "string" && isBroken(text, at))) yield "half a surrogate pair";

  for (const { inner, isError, response, raw } of ofKind(all, "result")) {
    if (isError && (api === "anthropic" || api === "converse")) {
      if (inner.length === 0 || inner.some(({ kind }) => kind === "media")) yield "error content";
    }
    if (raw.is_error && raw.status) yield "is_error beside status";
    if (raw.toolResult?.status && /writer/.test(model)) yield "status";
    if (api === "responses" && typeof raw.output === "string" && raw.output.length > 10_485_760) yield "long output";
    if (api === "gemini" && (!isObject(response) || /[{,]"\$ref":"#/.test(JSON.stringify(response)))) yield "response";
  }
  if (api === "converse" && request.modelId && toolsIn(request).length === 0 && ofKind(all, "call").length > 0) {
    yield "calls without toolConfig";
  }
}

/** What a provider wants back of its own reasoning and its own calls. */
export function* replayRules({ api, turns, request, isClaude, ...traits }) {
  const all = everyBlock(turns);
  if (isClaude && api !== "responses" && ofKind(all, "reasoning").some(({ signature }) => !signature)) {
    yield "unsigned thinking";
  }
  const current = turns.slice(turns.findLastIndex(isQuestion) + 1).filter(({ role }) => role === "model");
  const callers = current.filter((turn) => has(turn, "call"));
  if (request.thinking?.type === "enabled" && api === "anthropic" && callers.length > 0) {
    if (current[0].blocks[0].kind !== "reasoning") yield "loop without thinking";
  }
  // On Interactions a signature stands in a thought of its own, which no turn of calls may lose, however old.
  const [signed, carrier] =
    api === "interactions" ? [joined(api, turns).filter((turn) => has(turn, "call")), "reasoning"] : [callers, "call"];
  if (traits.signsCalls && signed.some(({ blocks }) => !ofKind(blocks, carrier)[0]?.signature)) yield "signature";
  if (traits.needsReasoningContent && request.thinking?.type === "enabled") {
    if (callers.some(({ entry }) => entry.reasoning_content === undefined)) yield "reasoning_content";
  }
  if (traits.refusesExtras && turns.some(({ entry }) => "reasoning_content" in entry)) yield "reasoning_content";
  if (api === "anthropic") yield* serverCallRules(turns);
  if (api === "responses") yield* itemRules(turns, request, traits.isOpenai);
}

function* serverCallRules(turns) {
  const raws = everyBlock(turns).map(({ raw }) => raw);
  // One in the model's last turn may be paused, or wait for a program's calls.
  const mayBeOpen = turns.findLast(({ role }) => role === "model");
  const isWaiting = mayBeOpen === turns.at(-1) || has(mayBeOpen, "call");
  const answered = new Set(raws.map((raw) => raw.tool_use_id));
  const waitedOn = new Set(isWaiting ? mayBeOpen?.blocks.flatMap(({ raw }) => [raw.id, raw.caller?.tool_id]) : []);
  const isOpen = ({ type, id }) => /^(server|mcp)_tool_use$/.test(type) && !answered.has(id) && !waitedOn.has(id);
  if (raws.some(isOpen)) yield "server call without result";
}

function* itemRules(turns, request, isOpenai) {
  const ids = turns.flatMap(({ entry }) => entry.id ?? []);
  if (turns.some(({ entry }) => "created_by" in entry)) yield "output-only field";
  if (!isOpenai) return;
  if (hasRepeats(ids)) yield "repeated item id";
  if (!ids.every((id) => /^[a-z]+_[\w-]+$/.test(id) && id.length <= 64)) yield "item id";
  for (const [at, { entry }] of turns.entries()) {
    // The API remembers which reasoning led to an item. A simulated model writes that into the item's id.
    const [, reasoning] = /_after_(rs_\w+)$/.exec(entry.id ?? "") ?? [];
    if (reasoning && !ids.includes(reasoning)) yield "item without its reasoning";
    if (entry.type !== "reasoning") continue;
    const next = turns[at + 1];
    const isLookedUp = entry.id && request.store !== false && "model" in request;
    if (next?.role !== "model" || (isLookedUp && !next.entry.id)) yield "reasoning without its item";
    if (request.store === false && !entry.encrypted_content) yield "reasoning that was not stored";
  }
}
