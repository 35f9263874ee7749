// A model that knows only what its request shows, and signs its reasoning over that. It imports nothing from the product.
import { namesReferredTo } from "../history/judge/loading.js";
import { everyBlock, HISTORY_KEY, historyIn, ofKind, toolsIn, turnsOf } from "../history/judge/view.js";
import { responseWith } from "../support/responses.js";

export const SYSTEM = "You look after a company's records. Find the tools that you need.";
export const TARGETS = {
  responses: "openai-responses",
  chat: "openai-chat",
  anthropic: "anthropic",
  gemini: "gemini",
  converse: "bedrock-converse",
  interactions: "gemini-interactions",
  ollama: "ollama-chat",
};

export const nameOf = (tool) => (tool.function ?? tool.toolSpec ?? tool).name ?? tool.type;

export const questionOn = (api, text) =>
  ({
    gemini: { role: "user", parts: [{ text }] },
    interactions: { type: "user_input", content: [{ type: "text", text }] },
    converse: { role: "user", content: [{ text }] },
  })[api] ?? { role: "user", content: text };

export const openingOn = (api) =>
  ["responses", "chat", "ollama"].includes(api) ? [{ role: "system", content: SYSTEM }] : [];

export function requestOn({ api, model }, tools, history) {
  const heads = {
    anthropic: { model, tools, system: SYSTEM },
    gemini: { model, tools, systemInstruction: SYSTEM },
    interactions: { model, tools, system_instruction: SYSTEM, store: false },
    converse: { modelId: model, toolConfig: { tools }, system: [{ text: SYSTEM }] },
  };
  return { ...(heads[api] ?? { model, tools }), [HISTORY_KEY[api]]: history };
}

/** The tools whose definitions the model can read in a request, the calls that it made, and whether it has `tool_call`. */
export function readRequest(api, request) {
  const turns = turnsOf(api, historyIn(api, request));
  const blocks = everyBlock(turns);
  const known = new Set([
    ...toolsIn(request).flatMap((tool) => (tool.defer_loading ? [] : nameOf(tool))),
    ...(api === "anthropic" ? blocks.flatMap(namesReferredTo) : []),
    ...turns.flatMap(({ entry }) => entry.tools?.map(nameOf) ?? []),
  ]);
  const calls = ofKind(blocks, "call");
  const results = new Map(
    ofKind(blocks, "result").map(({ id, inner }) => [id, inner.map(({ text }) => text).join("\n")]),
  );
  const hasPair = known.has("tool_call");
  for (const { id } of hasPair ? calls.filter(({ name }) => name === "tool_search") : []) {
    // A card opens its line with the name. Further matches are only named.
    for (const [name] of results.get(id).matchAll(/^\w+__\w+(?=\()/gm)) known.add(name);
  }
  return { known, calls, results, hasPair };
}

/** Where each API puts reasoning in a response. */
const THINK = {
  responses({ output }, signature, name) {
    for (const [at, item] of output.entries()) item.id = `${item.role ? "msg" : "fc"}_${at}_after_rs_${name}`;
    output.unshift({ type: "reasoning", id: `rs_${name}`, summary: [], encrypted_content: signature });
  },
  chat({ choices: [{ message }] }, signature, _, { thinks }) {
    if (thinks === "bound") message.reasoning_details = [{ type: "reasoning.text", text: THOUGHT, signature }];
    else message.reasoning_content = THOUGHT;
  },
  anthropic: ({ content }, signature) => content.unshift({ type: "thinking", thinking: THOUGHT, signature }),
  gemini({ candidates: [{ content }] }, signature) {
    (content.parts.find((part) => part.functionCall) ?? content.parts.at(-1)).thoughtSignature = signature;
  },
  interactions: ({ steps }, signature) => steps.unshift({ type: "thought", signature }),
  ollama: ({ message }) => Object.assign(message, { thinking: THOUGHT }),
  converse: ({ output }, signature) =>
    output.message.content.unshift({ reasoningContent: { reasoningText: { text: THOUGHT, signature } } }),
};
const THOUGHT = "The last results say what is left to do, so I go on from there. ".repeat(4);

/** The response to the request of this `number`. Only reasoning that is `bound` asks for a signature over it. */
export function respond(side, number, { text, calls }, sign) {
  const numbered = calls.map((call, at) => ({ ...call, id: `c${String(number * 10 + at).padStart(8, "0")}` }));
  const response = responseWith(TARGETS[side.api], numbered, undefined, text);
  for (const item of side.search?.native ? (response.output ?? []) : []) {
    if (item.name?.includes("__")) item.namespace = item.name;
    if (item.name !== "tool_search") continue;
    Object.assign(item, { type: "tool_search_call", execution: "client", arguments: JSON.parse(item.arguments) });
    delete item.name;
  }
  if (side.thinks)
    THINK[side.api](response, side.thinks === "bound" ? sign(`t${number}`) : "c2lnbmVk", `t${number}`, side);
  return { response, ids: numbered.map(({ id }) => id) };
}
