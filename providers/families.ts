// What a family of models adds to the rules, behind any API in OpenAI's format.

import { ANTHROPIC, ANTHROPIC_STRICT } from "./anthropic/dialects.js";
import { GEMINI_GATEWAY, SIGNATURE_STAND_IN } from "./google/dialects.js";
import { ANTHROPIC_MEDIA, GEMINI_MEDIA } from "./media.js";
import { MISTRAL } from "./mistral/rules.js";
import { GPT, GPT_STRICT } from "./openai/dialects.js";
import type { Rules } from "./rules.js";

/** A family of models that share their rules for schemas. */
export type Family =
  "gpt" | "claude" | "gemini" | "deepseek" | "kimi" | "grok" | "mistral" | "qwen" | "minimax" | "glm";

interface FamilyRules extends Rules {
  /** Tested against a model's id, in lower case and with `-` for `_`. */
  ids: RegExp;
  /** Its rules are well known. Any other family also gets what GPT, Claude and Gemini all accept. */
  isComplete?: boolean;
}

/** A vendor's name in an id is no evidence: `openai/` also prefixes any model that is served in OpenAI's format. */
export const FAMILIES: Record<Family, FamilyRules> = {
  gpt: {
    ids: /\b(?:chat)?gpt-?(?:\d|oss)|(?:^|[/.:])(?:o[134]|codex)(?:$|[-:@])/,
    isComplete: true,
    dialect: GPT,
    strictDialect: GPT_STRICT,
  },
  claude: {
    ids: /\bclaude|\b(?:sonnet|opus|haiku)-\d/,
    isComplete: true,
    dialect: ANTHROPIC,
    outputDialect: ANTHROPIC_STRICT,
    mediaLimits: ANTHROPIC_MEDIA,
    thinksFirst: true,
  },
  gemini: {
    ids: /\bgemini/,
    isComplete: true,
    dialect: GEMINI_GATEWAY,
    mediaLimits: GEMINI_MEDIA,
    thoughtSignature: SIGNATURE_STAND_IN,
  },
  deepseek: {
    ids: /\bdeepseek/,
    // `"…" is not a "regex"`, for `\0` in a class, lookaround and `\p` (zed-industries/zed#64386, openclaw/openclaw#83361).
    dialect: { refusedPatterns: [/\(\?<?[=!]|\\[0pP]/] },
    // In thinking mode (api-docs.deepseek.com/guides/tool_calls, refly-ai/refly#1794).
    needsReasoningContent: true,
  },
  // "not a valid moonshot flavored json schema", from MoonshotAI/walle, MoonshotAI/kimi-cli#2531 and vercel/ai#18921.
  kimi: {
    ids: /\bkimi|\bmoonshot-v|(?:^|\/)k[23](?:$|[-.])/,
    dialect: {
      // "type is not defined", and "type should be defined in anyOf items instead of the parent schema"
      needsTypes: true,
      // "items must be an object"
      refusedKeywords: ["prefixItems"],
      // "required property 'x' is not defined in properties"
      declaresRequired: true,
      // "conflicting keywords found after $ref expansion"
      referenceSiblings: [/^\$/],
      // The validator's default is 30, and the deepest object may still hold a union of scalars.
      maxDepth: 28,
      toolNames: [/^[a-zA-Z]/],
    },
    // The form in which the model itself writes them.
    callIds: {
      pattern: /^functions\.[\w-]+:\d+$/,
      create: (name, index) => `functions.${name}:${index}`,
      isAdvice: true,
    },
    // "thinking is enabled but reasoning_content is missing in assistant tool call message"
    needsReasoningContent: true,
  },
  // From docs.x.ai, by which every tool is strict.
  grok: {
    ids: /\bgrok/,
    dialect: {
      // "tool parameter root must be an object type" (router-for-me/CLIProxyAPI#4397)
      refusedAtRoot: ["oneOf", "anyOf"],
      // `additionalProperties` defaults to false.
      closesByDefault: true,
      // A pattern must match the whole string.
      anchorsPatterns: true,
      // Lookaround, backreferences, word boundaries and `\p`.
      refusedPatterns: [/\(\?<?[=!]|\\[1-9kbBpP]/],
      refusedKeywords: ["contains", "minContains", "maxContains"],
      // Only references that do not loop are supported.
      recursion: "none",
      // "Maximum tools limit reached": 350 on Grok 4.5, and 200 on older models.
      maxTools: 350,
      safeTools: 200,
      reservedNames: ["tool_search"],
    },
    searchToolName: "toolwire_search",
  },
  mistral: MISTRAL,
  qwen: {
    ids: /\bqwen|\bqwq/,
    // Its calls are XML. Parsers read a value by its own `type`, and leave a string where there is none or only a
    // `$ref` (vllm-project/vllm#36032, ml-explore/mlx-lm#1907).
    dialect: { needsTypes: true, nullInType: true, lacksReferences: true },
  },
  minimax: {
    ids: /\bminimax/,
    dialect: {
      // "function parameters is empty" (QwenLM/qwen-code#11834)
      rootNeedsProperties: true,
      // A call with such a key is lost (vllm-project/vllm-ascend#12815).
      keys: [/^(?!-)/],
    },
  },
  glm: {
    ids: /\b(?:chat)?glm/,
    // Error 1210 names no cause. A nested `oneOf` with `const` is blamed for it (zai-org/feedback#81).
    dialect: { refusedKeywords: ["oneOf", "const"], lacksConst: true, disputed: { refusedKeywords: undefined } },
  },
};

/** The family that a model's id names, if it names exactly one. */
export function familyOf(model: string): Family | undefined {
  const id = model.toLowerCase().replaceAll("_", "-");
  const named = (Object.keys(FAMILIES) as Family[]).filter((family) => FAMILIES[family].ids.test(id));
  // An id such as `qwen3-claude-distill` names two, and stored calls were written for the well-known one.
  const complete = named.filter((family) => FAMILIES[family].isComplete);
  const matches = complete.length > 0 ? complete : named;
  return matches.length === 1 ? matches[0] : undefined;
}
