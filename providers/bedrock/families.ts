// Converse is one envelope over many models, each with its own rules. From the notes in the Bedrock Runtime API, and
// from the probes behind `providers/bedrock.py` in pydantic/pydantic-ai.

import type { ContentPart } from "../../src/messages/message.js";
import { combineDialects, type Dialect } from "../../src/wire/dialect.js";
import { claudeRules, takesSchemas } from "../anthropic/claude.js";
import { ANTHROPIC, ANTHROPIC_STRICT } from "../anthropic/dialects.js";
import { isSoundOrVideo } from "../blocks.js";
import { BEDROCK_CLAUDE_MEDIA } from "../media.js";
import { MISTRAL, MISTRAL_IDS } from "../mistral/rules.js";
import { modelId, type Rules, refusingForced } from "../rules.js";

/** A family of models on Bedrock. */
export type BedrockFamily = "claude" | "nova" | "llama" | "mistral";

/** What one family takes through Converse. */
export interface ConverseRules extends Rules {
  /** The types of media that a result can hold. */
  mediaTypes: readonly string[];
  /** It takes `status` on a result. Others answer "This model doesn't support the status field." */
  hasStatus?: boolean;
  /** It takes `outputConfig.textFormat`. */
  hasOutput?: boolean;
}

/** The types of image that Converse has. */
export const IMAGES = ["image/png", "image/jpeg", "image/gif", "image/webp"];
const PDF = "application/pdf";

/** For every model, from the API's reference. */
export const CONVERSE: Dialect = { toolNames: [/^[a-zA-Z0-9_-]{1,64}$/] };

const NOVA: Dialect = {
  // With any other keyword at the root, the model may ignore its tools ("Troubleshooting tool calls" in Nova's guide).
  rootKeywords: ["type", "properties", "required"],
  // Which leaves no place for `$defs`.
  lacksReferences: true,
  // Recorded requests with others there were taken, and their tools called.
  disputed: { rootKeywords: undefined },
};

/** For a model whose rules are not known: what Claude and Nova both accept, and text alone in a result. */
function safeRules(): ConverseRules {
  return { dialect: combineDialects(ANTHROPIC, NOVA), mediaTypes: [], noUserAfterResult: true };
}

const isOnS3 = (part: ContentPart): boolean => part.type === "other" && part.isUpload === true;

function claude(id: string): ConverseRules {
  const rules = { ...claudeRules(id), mediaLimits: BEDROCK_CLAUDE_MEDIA };
  const hasOutput = takesSchemas(id, true);
  const strictDialect = hasOutput ? ANTHROPIC_STRICT : "Sent without strict, which Bedrock refuses for this model.";
  // "This model doesn't support the s3Uri field."
  rules.refusesMedia = (part) => isSoundOrVideo(part) || isOnS3(part);
  return { ...rules, strictDialect, hasOutput, mediaTypes: [...IMAGES, PDF], hasStatus: true };
}

const NO_NAMED_CHOICE =
  'Mistral on Bedrock refuses the choice of one tool. Choose "required", on a fork that allows only that tool.';

/** The rules of each family, given the model's id. */
const FAMILIES: Record<BedrockFamily, { ids: RegExp; rules(id: string): ConverseRules }> = {
  claude: { ids: /\bclaude/, rules: claude },
  nova: {
    ids: /\bnova/,
    rules: () => ({
      ...safeRules(),
      dialect: NOVA,
      needsOpening: true,
      mediaTypes: IMAGES,
      hasStatus: true,
      noUserAfterResult: "precaution",
      // "extraneous key [toolResult] is not permitted"
      refusesMedia: (part, isInResult) => isInResult && isOnS3(part) && !part.source?.image,
    }),
  },
  llama: {
    ids: /\bllama/,
    rules: (id) => ({
      ...safeRules(),
      mediaTypes: /llama-?4/.test(id) ? [...IMAGES, PDF] : [],
      needsOpening: true,
      refusesChoice: refusingForced("Llama on Bedrock"),
    }),
  },
  mistral: {
    ids: /\bmistral/,
    rules: (id) => ({
      ...MISTRAL,
      // Bedrock gives Pixtral's calls ids of its own form, and takes them back.
      callIds: { ...MISTRAL_IDS, ...(id.includes("pixtral") && { isAdvice: true }) },
      dialect: combineDialects(safeRules().dialect, MISTRAL.dialect),
      mediaTypes: [PDF],
      needsOpening: true,
      refusesChoice: (choice) => (typeof choice === "object" ? NO_NAMED_CHOICE : undefined),
    }),
  },
};

/** The values of the `family` option. */
export function bedrockFamilies(): BedrockFamily[] {
  return Object.keys(FAMILIES) as BedrockFamily[];
}

/** The family that a model's id or ARN names. */
export function bedrockFamilyOf(model: string): BedrockFamily | undefined {
  return bedrockFamilies().find((family) => FAMILIES[family].ids.test(modelId(model)));
}

/** The rules for a model of this family, or the safe ones for a model of none. */
export function converseRules(family: BedrockFamily | undefined, model: string): ConverseRules {
  if (family) return FAMILIES[family].rules(modelId(model));
  // An id names its vendor, but an ARN may hide Claude.
  const mayBeClaude = model === "" || model.startsWith("arn:");
  if (mayBeClaude) return { ...safeRules(), thinksFirst: true, bindsReasoning: true, searchMode: "pair" };
  // Such as Kimi's `functions.name:0`.
  return { ...safeRules(), callIds: { pattern: /^[\w.:-]{1,64}$/ } };
}
