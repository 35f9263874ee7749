// Converse is one envelope over many models, each with its own rules. From the notes in the Bedrock Runtime API, and
// from the probes behind `providers/bedrock.py` in pydantic/pydantic-ai.

import { requireOneOf } from "../../src/base/errors.js";
import { schemaNote } from "../../src/base/notes.js";
import { quote } from "../../src/base/text.js";
import type { ContentPart } from "../../src/messages/message.js";
import { combineDialects, type Dialect } from "../../src/wire/dialect.js";
import { claudeRules, takesSchemas } from "../anthropic/claude.js";
import { ANTHROPIC, ANTHROPIC_STRICT } from "../anthropic/dialects.js";
import { isSoundOrVideo } from "../blocks.js";
import { BEDROCK_CLAUDE_MEDIA, IMAGES, IMAGES_AND_PDF } from "../media.js";
import { MISTRAL, MISTRAL_IDS } from "../mistral/rules.js";
import { modelId, type ProfileOptions, type Rules, refusingForced, requireOptions, withOptions } from "../rules.js";

/** A family of models on Bedrock. */
export type BedrockFamily = "claude" | "nova" | "llama" | "mistral";

/** The options of `bedrockConverse`. */
export interface BedrockOptions extends ProfileOptions {
  /** The request's `modelId`. Schemas and results follow its family's rules. */
  model?: string | undefined;
  /** The family, where the id does not tell it, as an ARN may not. It beats `model`. */
  family?: BedrockFamily | undefined;
  /** Constrains the model to valid calls. Only Claude has it. */
  strict?: boolean | undefined;
}

/** What one family takes through Converse. */
export interface ConverseRules extends Rules {
  /** The types of media that a result can hold. */
  mediaTypes: readonly string[];
  /** It takes `status` on a result. Others answer "This model doesn't support the status field." */
  hasStatus?: boolean;
  /** It takes `outputConfig.textFormat`. */
  hasOutput?: boolean;
}

/** For every model, from the API's reference. */
const CONVERSE: Dialect = { toolNames: [/^[a-zA-Z0-9_-]{1,64}$/] };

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
  return { ...rules, strictDialect, hasOutput, mediaTypes: IMAGES_AND_PDF, hasStatus: true };
}

const NO_NAMED_CHOICE =
  'Mistral on Bedrock refuses the choice of one tool. Choose "required", on a fork that allows only that tool.';

/** The rules of each family, given the model's id. An id or an ARN tells its family by holding that name. */
const FAMILIES: Record<BedrockFamily, (id: string) => ConverseRules> = {
  claude,
  nova: () => ({
    ...safeRules(),
    dialect: NOVA,
    needsOpening: true,
    mediaTypes: IMAGES,
    hasStatus: true,
    noUserAfterResult: "precaution",
    // "extraneous key [toolResult] is not permitted"
    refusesMedia: (part, isInResult) => isInResult && isOnS3(part) && !part.source?.image,
  }),
  llama: (id) => ({
    ...safeRules(),
    mediaTypes: /llama-?4/.test(id) ? IMAGES_AND_PDF : [],
    needsOpening: true,
    refusesChoice: refusingForced("Llama on Bedrock"),
  }),
  mistral: (id) => ({
    ...MISTRAL,
    // Bedrock gives Pixtral's calls ids of its own form, and takes them back.
    callIds: { ...MISTRAL_IDS, ...(id.includes("pixtral") && { isAdvice: true }) },
    dialect: combineDialects(safeRules().dialect, MISTRAL.dialect),
    mediaTypes: ["application/pdf"],
    needsOpening: true,
    refusesChoice: (choice) => (typeof choice === "object" ? NO_NAMED_CHOICE : undefined),
  }),
};

/** The rules behind Converse. */
export function rulesFor(options: BedrockOptions): ConverseRules {
  requireOptions(options, ["model", "family", "strict"], "bedrockConverse");
  const { model = "", strict, images } = options;
  const names = Object.keys(FAMILIES) as BedrockFamily[];
  requireOneOf(options.family, names, "family");
  const id = modelId(model);
  const family = options.family ?? names.find((name) => new RegExp(`\\b${name}`).test(id));
  const own = family ? FAMILIES[family](id) : unknownFamily(model);
  const rules = {
    strictDialect: "Sent without strict: on Bedrock, toolwire knows its rules only for Claude.",
    ...own,
    dialect: combineDialects(CONVERSE, own.dialect),
    mediaTypes: images ? [...new Set([...IMAGES, ...own.mediaTypes])] : own.mediaTypes,
  };
  return withOptions({ ...rules, strict, author: family ?? model }, options);
}

function unknownFamily(model: string): ConverseRules {
  const message = `The model ${quote(model)} is not recognised, so it gets what Claude and Nova both accept, and only text in results. If it is of a known family, pass family.`;
  const rules = { ...safeRules(), notes: [schemaNote("model-unknown", message)] };
  // An id names its vendor, but an ARN may hide Claude.
  const mayBeClaude = model === "" || model.startsWith("arn:");
  if (mayBeClaude) return { ...rules, thinksFirst: true, bindsReasoning: true, searchMode: "pair" };
  // Such as Kimi's `functions.name:0`.
  return { ...rules, callIds: { pattern: /^[\w.:-]{1,64}$/ } };
}
