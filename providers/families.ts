import { requireOneOf, requireOption } from "../src/base/errors.js";
import { schemaNote } from "../src/base/notes.js";
import { quote } from "../src/base/text.js";
import type { Provider } from "../src/profile/profile.js";
import { combineDialects, type Dialect } from "../src/wire/dialect.js";
import { ANTHROPIC } from "./anthropic/dialects.js";
import { requireOptions } from "./envelope.js";
import { GEMINI } from "./google/dialects.js";
import { GPT, GPT_STRICT } from "./openai/dialects.js";

/** A family of models that share their rules for schemas. */
export type Family = "gpt" | "claude" | "gemini";

interface FamilyRules {
  /** Tested against a model's id, in lower case and with `-` for `_`. */
  ids: RegExp;
  dialect: Dialect;
  /** What strict tools must obey as well, where the family has them in OpenAI's format. */
  strictDialect?: Dialect;
}

/** A vendor's name in an id is no evidence: `openai/` also prefixes any model that is served in OpenAI's format. */
const FAMILIES: Record<Family, FamilyRules> = {
  gpt: {
    ids: /\b(?:chat)?gpt-?(?:\d|oss)|(?:^|[/.:])(?:o[134]|codex)(?:$|[-:@])/,
    dialect: GPT,
    strictDialect: GPT_STRICT,
  },
  claude: { ids: /\bclaude|\b(?:sonnet|opus|haiku)-\d/, dialect: ANTHROPIC },
  gemini: { ids: /\bgemini/, dialect: GEMINI },
};

/** The options of `openaiResponses` and `openaiChat`. */
export interface OpenAIOptions {
  /** Constrains the model to valid calls. Only GPT models have it. */
  strict?: boolean | undefined;
  /** Behind a gateway: the model's id, such as `"anthropic/claude-sonnet-4.5"`. Schemas follow its family's rules. */
  model?: string | undefined;
  /** The family, where the id does not tell it. It beats `model`. */
  family?: Family | undefined;
}

function familyOf(model: string): Family | undefined {
  const id = model.toLowerCase().replaceAll("_", "-");
  const matches = (Object.keys(FAMILIES) as Family[]).filter((family) => FAMILIES[family].ids.test(id));
  return matches.length === 1 ? matches[0] : undefined;
}

/** The rules behind one of OpenAI's APIs, whose own dialect is `api`. `profile` names the caller in messages. */
export function rulesFor(api: Dialect, options: OpenAIOptions, profile: string): Omit<Provider, "name" | "envelope"> {
  requireOptions(options, ["strict", "model", "family"], profile);
  const { strict, model } = options;
  requireOption(model === undefined || typeof model === "string", "model must be a string.");
  requireOneOf(options.family, Object.keys(FAMILIES), "family");
  const family = options.family ?? (model === undefined ? "gpt" : familyOf(model));
  const rules: Omit<FamilyRules, "ids"> = family ? FAMILIES[family] : { dialect: combineDialects(ANTHROPIC, GEMINI) };
  const dialect = combineDialects(api, rules.dialect);
  const unknown = `The model ${quote(model ?? "")} is not recognised, so it gets what GPT, Claude and Gemini all accept. If it is one of them, pass family.`;
  return {
    dialect,
    strict,
    strictDialect: rules.strictDialect
      ? combineDialects(dialect, rules.strictDialect)
      : "Sent without strict: in OpenAI's format it needs null for every unset property, which only GPT is offered.",
    notes: family ? [] : [schemaNote("model-unknown", unknown)],
  };
}
