// What a family of models adds to the rules, behind any API in OpenAI's or Anthropic's format.

import { requireOneOf } from "../src/base/errors.js";
import { claudeRules } from "./anthropic/claude.js";
import { ANTHROPIC } from "./anthropic/dialects.js";
import { GEMINI_GATEWAY, SIGNATURE_STAND_IN } from "./google/dialects.js";
import { GEMINI_MEDIA } from "./media.js";
import { MISTRAL, mistralRules } from "./mistral/rules.js";
import { GPT, GPT_STRICT } from "./openai/dialects.js";
import { modelId, type Rules, refusingForced } from "./rules.js";

/** A family of models that share their rules for schemas. */
export type Family =
  "gpt" | "claude" | "gemini" | "deepseek" | "kimi" | "grok" | "mistral" | "qwen" | "minimax" | "glm";

interface FamilyRules extends Rules {
  /** Matches the ids of its models. */
  ids: RegExp;
  /** Matches those that cannot see. A refused image would fail every later request too, so in doubt it matches. */
  textOnlyIds?: RegExp;
  /** What else differs among its models. */
  byModel?(id: string): Partial<Rules>;
  /** Its rules are well known. Any other family also gets what GPT, Claude and Gemini all accept. */
  isComplete?: boolean;
}

/** A vendor's name in an id is no evidence: `openai/` also prefixes any model that is served in OpenAI's format. */
export const FAMILIES: Record<Family, FamilyRules> = {
  gpt: {
    ids: /\b(?:chat)?gpt-?(?:\d|oss|daybreak|rosalind|audio|realtime)|(?:^|[/.:])(?:o[134]|codex|computer-use)(?:$|[-:@])/,
    textOnlyIds: /gpt-?(?:oss|audio|3|4(?:$|-0|-32k))|\bo[13]-mini/,
    isComplete: true,
    dialect: GPT,
    strictDialect: GPT_STRICT,
  },
  claude: {
    ids: /\bclaude|\b(?:sonnet|opus|haiku|fable|mythos)-\d/,
    isComplete: true,
    dialect: ANTHROPIC,
    byModel: claudeRules,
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
    // "unknown variant `image_url`, expected `text`"
    textOnlyIds: /^(?!.*(?:-vl|vision|ocr))/,
    // "Thinking mode does not support this tool_choice". On its other models a request can switch thinking off.
    byModel: (id) => (id === "deepseek-reasoner" ? { refusesChoice: refusingForced(id) } : {}),
    // `"…" is not a "regex"`, for `\0` in a class, lookaround and `\p` (zed-industries/zed#64386, openclaw/openclaw#83361).
    dialect: { refusedPatterns: [/\(\?<?[=!]|\\[0pP]/] },
    // In thinking mode (api-docs.deepseek.com/guides/tool_calls, refly-ai/refly#1794).
    needsReasoningContent: true,
    // On Responses: "No tool output found for tool call", where a message follows the call.
    callsComeLast: true,
  },
  // "not a valid moonshot flavored json schema", from MoonshotAI/walle, MoonshotAI/kimi-cli#2531 and vercel/ai#18921.
  kimi: {
    ids: /\bkimi|\bmoonshot-v|(?:^|\/)k[23](?:$|[-.])/,
    textOnlyIds: /k2(?![.p][5-9])|moonshot-v(?!.*vision)/,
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
    textOnlyIds: /grok-(?:3|code)/,
    dialect: {
      // "tool parameter root must be an object type" (router-for-me/CLIProxyAPI#4397)
      refusedAtRoot: ["oneOf", "anyOf"],
      // `additionalProperties` defaults to false.
      closesByDefault: true,
      // A pattern must match the whole string.
      anchorsPatterns: true,
      // Lookaround, backreferences, word boundaries and `\p`.
      refusedPatterns: [/\(\?<?[=!]|\\[1-9kbBpP]/],
      // A request with `/` in an enum is refused (NousResearch/hermes-agent#28021).
      refusedMembers: [/\//],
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
  mistral: {
    ...MISTRAL,
    textOnlyIds: /codestral|devstral|mixtral|voxtral|nemo|7b/,
    byModel: mistralRules,
  },
  qwen: {
    ids: /\bqwen|\bqwq/,
    // "System message must be at the beginning."
    takesSystem: (before) => !before,
    textOnlyIds: /^(?!.*(?:-vl|omni|qwen-?(?:3\.[5-9]|[4-9](?![\db]))))/,
    // Its calls are XML. Parsers read a value by its own `type`, and leave a string where there is none or only a
    // `$ref` (vllm-project/vllm#36032, ml-explore/mlx-lm#1907).
    dialect: { needsTypes: true, nullInType: true, lacksReferences: true },
  },
  minimax: {
    ids: /\bminimax/,
    textOnlyIds: /^(?!.*(?:-vl|-m[3-9]))/,
    dialect: {
      // "function parameters is empty" (QwenLM/qwen-code#11834)
      rootNeedsProperties: true,
      // A call with such a key is lost (vllm-project/vllm-ascend#12815).
      keys: [/^(?!-)/],
    },
  },
  glm: {
    ids: /\b(?:chat)?glm/,
    textOnlyIds: /^(?!.*\dv\b)/,
    // Error 1210 names no cause. A nested `oneOf` with `const` is blamed for it (zai-org/feedback#81).
    dialect: { refusedKeywords: ["oneOf", "const"], lacksConst: true, disputed: { refusedKeywords: undefined } },
  },
};

/** The options that say which model is behind an API. */
export interface ModelOptions {
  /** The model's id, such as `"anthropic/claude-sonnet-4.5"`. Schemas, choices and search follow its rules. */
  model?: string | undefined;
  /** The family, where the id does not tell it. It beats `model`. */
  family?: Family | undefined;
}

/** The family that the options name, or the API's `own` if they name no model. `undefined` for an unknown model. */
export function familyIn({ model, family }: ModelOptions, own: Family): Family | undefined {
  requireOneOf(family, Object.keys(FAMILIES), "family");
  return family ?? (model === undefined ? own : familyOf(model));
}

/** The rules of one of a family's models. */
export function familyRules(family: Family, id: string): Rules {
  const { ids, isComplete, textOnlyIds, byModel, ...rules } = FAMILIES[family];
  return { ...rules, textOnly: textOnlyIds?.test(id) === true, ...byModel?.(id) };
}

/** The family that a model's id names, if it names exactly one. */
export function familyOf(model: string): Family | undefined {
  const id = modelId(model);
  const named = (Object.keys(FAMILIES) as Family[]).filter((family) => FAMILIES[family].ids.test(id));
  // An id such as `qwen3-claude-distill` names two, and stored calls were written for the well-known one.
  const complete = named.filter((family) => FAMILIES[family].isComplete);
  const matches = complete.length > 0 ? complete : named;
  return matches.length === 1 ? matches[0] : undefined;
}
