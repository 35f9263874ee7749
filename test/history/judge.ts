// What each API refuses in a history, from its guides and error messages. It imports nothing from the product.
import { isObject } from "../support/random.js";

const isBlank = (text) => typeof text === "string" && text.trim() === "";
const parsed = (text) => {
  try {
    return typeof text === "string" ? JSON.parse(text) : undefined;
  } catch {
    return undefined;
  }
};
const listOf = (content) => (typeof content === "string" ? [{ type: "text", text: content }] : (content ?? []));
const stringsIn = (blocks) => blocks.flatMap(({ text }) => text ?? []).join("\n");

/** Each API's entry as `{ role, blocks }`. A block is a `call`, a `result`, `text`, `media`, `reasoning` or `unknown`. */
const VIEWS = {
  responses(item) {
    const one = (role, block) => ({ role, blocks: [block] });
    const id = item.call_id;
    const kindOf = ({ type }) =>
      ({ input_image: "media", input_file: "media" })[type] ?? (/text$/.test(type) ? "text" : "unknown");
    if (item.type === "function_call")
      return one("model", { kind: "call", id, name: item.name, args: parsed(item.arguments) });
    if (item.type === "tool_search_call")
      return one("model", { kind: "call", id, name: "tool_search", args: item.arguments });
    if (item.type === "tool_search_output") return one("user", { kind: "result", id, inner: [] });
    if (item.type === "function_call_output") return one("user", { kind: "result", id, inner: listOf(item.output) });
    if (!item.role) return one("model", { kind: item.type === "reasoning" ? "reasoning" : "unknown" });
    return { role: item.role, blocks: listOf(item.content).map((part) => ({ kind: kindOf(part), text: part.text })) };
  },
  chat({ role, content, tool_calls = [], tool_call_id: id }) {
    if (role === "tool") return { role: "user", blocks: [{ kind: "result", id, inner: listOf(content) }] };
    const kinds = { text: "text", image_url: "media", file: "media" };
    const calls = tool_calls.map(({ id, function: { name, arguments: text }, extra_content }) => {
      return { kind: "call", id, name, args: parsed(text), signature: extra_content?.google.thought_signature };
    });
    return {
      role,
      blocks: [...listOf(content).map(({ type, text }) => ({ kind: kinds[type] ?? "unknown", text })), ...calls],
    };
  },
  anthropic: ({ role, content }) => ({
    role,
    blocks: listOf(content).map(({ type, id, name, input, text, ...rest }) => {
      if (type === "tool_use") return { kind: "call", id, name, args: input };
      if (type === "tool_result")
        return { kind: "result", id: rest.tool_use_id, inner: listOf(rest.content), isError: rest.is_error };
      return {
        kind: { text: "text", image: "media", document: "media", thinking: "reasoning" }[type] ?? "unknown",
        text,
      };
    }),
  }),
  gemini: ({ role, parts }) => ({
    role,
    blocks: parts.map(({ functionCall: call, functionResponse: result, thoughtSignature: signature, ...part }) => {
      if (call) return { kind: "call", ...call, signature };
      if (!result)
        return {
          kind: part.thought ? "reasoning" : part.inlineData ? "media" : "text" in part ? "text" : "unknown",
          text: part.text,
        };
      const { output, error } = result.response;
      return {
        kind: "result",
        ...result,
        inner: [{ text: output ?? error }, ...(result.parts ?? [])],
        isError: !!error,
      };
    }),
  }),
  converse: ({ role, content }) => ({
    role,
    blocks: content.map(({ toolUse: call, toolResult: result, text, image, document, reasoningContent }) => {
      if (call) return { kind: "call", id: call.toolUseId, name: call.name, args: call.input };
      if (result)
        return { kind: "result", id: result.toolUseId, inner: result.content, isError: result.status === "error" };
      const kind =
        text !== undefined ? "text" : image || document ? "media" : reasoningContent ? "reasoning" : "unknown";
      return { kind, text, document, bytes: (image ?? document)?.source.bytes };
    }),
  }),
};

const view = (api, history) =>
  history.map(VIEWS[api]).map(({ role, blocks }) => ({ role: role === "assistant" ? "model" : role, blocks }));
const ofKind = (blocks, kind) => blocks.filter((block) => block.kind === kind);

/** What a history says: its texts, its calls, each with the result that answers it, and how many pieces of media it has. */
export function transcriptOf(api, history) {
  const blocks = view(api, history).flatMap(({ blocks }) => blocks);
  const results = ofKind(blocks, "result");
  const calls = ofKind(blocks, "call").map(({ id, name, args }) => {
    const [{ inner, isError }] = results.splice(
      results.findIndex((result) => result.id === id),
      1,
    );
    const text = stringsIn(inner);
    return { name, args, result: text, isError: isError || text.startsWith("Error:") };
  });
  const inResults = ofKind(blocks, "result").flatMap(({ inner }) =>
    inner.filter(({ text, tool_name }) => text === undefined && !tool_name),
  );
  return { text: stringsIn(ofKind(blocks, "text")), calls, media: ofKind(blocks, "media").length + inResults.length };
}

const IDS = {
  responses: /^.{1,64}$/,
  chat: /^.{1,40}$/,
  anthropic: /^[\w-]+$/,
  gemini: /^/,
  converse: /^[\w-]{1,64}$/,
};

/** The rules that a history breaks. `isMoved` says that another model wrote it, so nothing in it can be this one's own. */
export function faultsIn({ api, ids = IDS[api], ...rules }, history, isMoved = true): string[] {
  const faults = [];
  const need = (holds, rule) => holds || faults.push(rule);
  const turns = view(api, history);
  const all = turns.flatMap(({ blocks }) => blocks);
  const calls = ofKind(all, "call");
  // A host that is not OpenAI takes back whatever ids it gave.
  const form = rules.takesAnyId && !isMoved ? /./ : ids;
  const given = calls.map(({ id }) => id).filter((id) => id !== undefined || api !== "gemini");
  need(
    given.every((id) => typeof id === "string" && form.test(id)),
    "id",
  );
  need(new Set(given).size === given.length, "repeated id");
  need(
    calls.every(({ name }) => /^[\w-]{1,64}$/.test(name)),
    "name",
  );
  need(
    calls.every(({ args }) => isObject(args)),
    "arguments",
  );
  need(ofKind(all, "result").length === calls.length, "as many results as calls");

  for (const [at, { role, blocks }] of turns.entries()) {
    const own = ofKind(blocks, "call");
    const [before, next] = [turns[at - 1], turns[at + 1]];
    need(blocks.length > 0, "empty message");
    need(role === "user" || role === "model" || api === "chat" || api === "responses", "role");
    need(role === "user" || ofKind(blocks, "media").length === 0, "media outside a user's message");
    if (rules.noUserAfterResult && role !== "model" && blocks.some(({ kind }) => kind !== "result")) {
      need(ofKind([...(before?.blocks ?? []), ...blocks], "result").length === 0, "user after result");
    }
    if (rules.noSystemAfterModel && role === "system") {
      need(before?.role !== "model" && ofKind(before?.blocks ?? [], "result").length === 0, "system after the model");
    }
    if (api === "converse" && isMoved) need(role !== (before?.role ?? "model"), "roles alternate");
    if (api === "converse" && blocks.some(({ document }) => document)) {
      need(ofKind(blocks, "text").length > 0, "document without text");
      need(!isMoved || ofKind(blocks, "result").length === 0, "document beside a result");
    }
    if (own.length === 0) continue;
    const later = (api === "responses" || api === "chat" ? turns.slice(at + 1) : [next]).flatMap(
      (turn) => turn?.blocks ?? [],
    );
    const answers = ofKind(api === "responses" ? later : later.slice(0, own.length), "result");
    need(
      own.every(({ id }) => answers.some((answer) => answer.id === id)),
      "call without result",
    );
    if (api === "gemini") {
      need(before?.role === "user", "call turn after a user's");
      need(
        own.every(({ id, name }, nth) => answers[nth]?.name === name && answers[nth].id === id),
        "results in order",
      );
    }
    if (isMoved && (api === "gemini" || rules.signed))
      need(own[0].signature === "skip_thought_signature_validator", "signature");
    if (isMoved && rules.reasoningContent) need(history[at].reasoning_content, "reasoning_content");
  }

  for (const { inner, isError } of ofKind(all, "result")) {
    const isText = inner.every(({ text }) => text !== undefined);
    if (api === "chat") need(isText, "media in a tool message");
    if (api === "anthropic") need(!inner.some(({ text }) => isBlank(text)), "blank text");
    if (isError && (api === "anthropic" || api === "converse")) need(isText && inner.length > 0, "error content");
  }
  if (api === "anthropic" || api === "converse")
    need(!ofKind(all, "text").some(({ text }) => isBlank(text)), "blank text");
  if (api === "gemini") need(!ofKind(all, "text").some(({ text }) => text === ""), "blank text");
  if (api === "converse") {
    const names = [...all, ...all.flatMap(({ inner = [] }) => inner)].flatMap(({ document }) => document?.name ?? []);
    need(
      new Set(names).size === names.length && names.every((name) => /^[a-z\d()[\]-]+( [a-z\d()[\]-]+)*$/i.test(name)),
      "document name",
    );
    need(
      ofKind(all, "media").every(({ bytes }) => bytes instanceof Uint8Array),
      "bytes",
    );
  }
  if (api === "responses") {
    const leadsOn = (at) => turns[at + 1]?.role === "model";
    need(
      history.every(({ type }, at) => type !== "reasoning" || leadsOn(at)),
      "reasoning without its item",
    );
    need(!isMoved || history.every((item) => !("id" in item)), "item id");
  }
  if (isMoved) {
    need(!all.some(({ kind }) => kind === "reasoning" || kind === "unknown"), "foreign block");
    need(!JSON.stringify(history).includes("SECRET"), "foreign reasoning");
    need(rules.reasoningContent || history.every((entry) => !("reasoning_content" in entry)), "reasoning_content");
  }
  return [...new Set(faults)];
}
