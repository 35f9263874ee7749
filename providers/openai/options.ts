import { requireOneOf, requireType } from "../../src/base/errors.js";
import { schemaNote } from "../../src/base/notes.js";
import { quote } from "../../src/base/text.js";
import { combineDialects, type Dialect } from "../../src/wire/dialect.js";
import { requireOptions } from "../envelope.js";
import { FAMILIES, type Family, familyOf } from "../families.js";
import { HOSTS, type Host } from "../hosts.js";
import { combineStrict, type ProfileOptions, type Rules, withUnsupported } from "../rules.js";

/** The options of `openaiResponses` and `openaiChat`. */
export interface OpenAIOptions extends ProfileOptions {
  /** Constrains the model to valid calls. Only GPT models have it. */
  strict?: boolean | undefined;
  /** Behind a gateway: the model's id, such as `"anthropic/claude-sonnet-4.5"`. Schemas follow its family's rules. */
  model?: string | undefined;
  /** The family, where the id does not tell it. It beats `model`. */
  family?: Family | undefined;
  /** Who serves the model, where that is one of these. Its rules apply as well as the family's. */
  host?: Host | undefined;
}

const NO_STRICT =
  "Sent without strict: in OpenAI's format it needs null for every unset property, which only GPT is offered.";

/** The rules behind one of OpenAI's APIs, whose own dialect is `api`. `profile` names the caller in messages. */
export function rulesFor(api: Dialect, options: OpenAIOptions, profile: string): Rules {
  requireOptions(options, ["strict", "model", "family", "host", "unsupported"], profile);
  const { strict, model } = options;
  requireType(model, "string", "model");
  requireOneOf(options.family, Object.keys(FAMILIES), "family");
  requireOneOf(options.host, Object.keys(HOSTS), "host");
  const name = options.family ?? (model === undefined ? "gpt" : familyOf(model));
  const family = name ? FAMILIES[name] : unknownFamily(model ?? "");
  const host: Rules = options.host ? HOSTS[options.host] : { dialect: {} };

  const knownDialect = combineDialects(api, family.dialect, host.dialect);
  // How many tools Gemini takes says nothing about another family.
  const precautions =
    !name || FAMILIES[name].isComplete ? {} : { ...commonDialect(), maxTools: undefined, safeTools: undefined };
  const dialect = combineDialects(knownDialect, precautions);
  const strictDialect = combineStrict(dialect, family.strictDialect ?? NO_STRICT, host.strictDialect ?? {});
  const isThirdParty = name !== "gpt" || (options.host ?? "azure") !== "azure";
  // The host gets the request first, so it has the last word on what a request may hold.
  return withUnsupported({ ...family, ...host, dialect, knownDialect, strictDialect, strict, isThirdParty }, options);
}

function unknownFamily(model: string): Rules {
  const message = `The model ${quote(model)} is not recognised, so it gets what GPT, Claude and Gemini all accept. If you know its family, pass family.`;
  return { dialect: commonDialect(), notes: [schemaNote("model-unknown", message)] };
}

/** What Claude and Gemini ask on top of OpenAI's format. */
function commonDialect(): Dialect {
  return combineDialects(FAMILIES.claude.dialect, FAMILIES.gemini.dialect);
}
