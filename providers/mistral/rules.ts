import type { CallIds } from "../../src/messages/format.js";
import { has } from "../../src/messages/message.js";
import type { Rules } from "../rules.js";

/** "Tool call id was x but must be a-z, A-Z, 0-9, with a length of 9." */
export const MISTRAL_IDS: CallIds = {
  pattern: /^[a-zA-Z0-9]{9}$/,
  create: (_name, index) => index.toString(36).padStart(9, "0"),
};

/** For Mistral's models behind any API. From `protocol/instruct/validator.py` in mistralai/mistral-common. */
export const MISTRAL: Rules & { ids: RegExp } = {
  ids: /\b(?:mistral|codestral|devstral|magistral|ministral|mixtral|pixtral|voxtral)/,
  dialect: {
    // Schemas are read as draft 7, which has no such keyword, and would apply `items` to the whole tuple.
    refusedKeywords: ["prefixItems"],
    toolNames: [/^[a-zA-Z0-9_-]{1,64}$/],
  },
  callIds: MISTRAL_IDS,
  // "Unexpected role 'user' after role 'tool'"
  noUserAfterResult: true,
  // "Unexpected role 'system' after role 'assistant'"
  takesSystem: (before) => !before || (before.role !== "assistant" && !has(before, "result")),
};

/** What recordings show that some servers take all the same. The form of a model's id tells who serves it. */
export function mistralRules(id: string): Partial<Rules> {
  // Mistral's own API.
  if (/^[^/]*-(?:latest|\d{4})$/.test(id) && !id.includes("instruct")) return { noUserAfterResult: "precaution" };
  // Those who serve its open models, as llama.cpp and Venice do, take back the ids that they gave.
  return /^[^/]*instruct/.test(id) ? { callIds: { ...MISTRAL_IDS, isAdvice: true } } : {};
}
