// Models write calls in the tags of their chat template, which leak into text and into arguments alike.
// These are sources for regular expressions, with no capturing group.

/** The bar around a special token, as in `<|call|>`. DeepSeek's is full-width, and may arrive as a double one. */
export const TOKEN_BAR = "[|｜‖]{1,2}";

/** What DeepSeek puts before a tag's name: `<｜DSML｜invoke>`, `<｜｜DSML｜｜ invoke>` or `< | DSML | invoke>`. */
export const DSML_PREFIX = `(?: ?${TOKEN_BAR} ?DSML ?${TOKEN_BAR} ?)`;

/** What may stand between `<` or `</` and a tag's name: nothing, a namespace as in `<minimax:tool_call>`, or DSML. */
export const TAG_PREFIX = String.raw`(?:\w{1,40}:|${DSML_PREFIX})?`;
