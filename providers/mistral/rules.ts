import type { Rules } from "../rules.js";

/** For Mistral's models behind any API. From `protocol/instruct/validator.py` in mistralai/mistral-common. */
export const MISTRAL: Rules & { ids: RegExp } = {
  ids: /\b(?:mistral|codestral|devstral|magistral|ministral|mixtral|pixtral|voxtral)/,
  dialect: {
    // Schemas are read as draft 7, which has no such keyword, and would apply `items` to the whole tuple.
    refusedKeywords: ["prefixItems"],
    toolNames: [/^[a-zA-Z0-9_-]{1,64}$/],
  },
  // "Tool call id was x but must be a-z, A-Z, 0-9, with a length of 9."
  callIds: { pattern: /^[a-zA-Z0-9]{9}$/, create: (_name, index) => index.toString(36).padStart(9, "0") },
  // "Unexpected role 'user' after role 'tool'"
  noUserAfterResult: true,
  // "Unexpected role 'system' after role 'assistant'"
  noSystemAfterModel: true,
};
