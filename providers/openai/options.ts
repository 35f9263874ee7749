import { requireOneOf } from "../../src/base/errors.js";
import { schemaNote } from "../../src/base/notes.js";
import { quote } from "../../src/base/text.js";
import { combineDialects, type Dialect } from "../../src/wire/dialect.js";
import { FAMILIES, familyIn, familyRules, type ModelOptions } from "../families.js";
import { HOSTS, type Host } from "../hosts.js";
import { combineStrict, modelId, type ProfileOptions, type Rules, requireOptions, withOptions } from "../rules.js";

/** The options of `openaiResponses` and `openaiChat`. */
export interface OpenAIOptions extends ProfileOptions, ModelOptions {
  /** Constrains the model to valid calls. Only GPT models have it. */
  strict?: boolean | undefined;
  /** Who serves the model, where that is one of these. Its rules apply as well as the family's. */
  host?: Host | undefined;
}

const NO_STRICT =
  "Sent without strict: in OpenAI's format it needs null for every unset property, which only GPT is offered.";

/** What one of OpenAI's APIs brings to the rules. */
interface OpenAIApi {
  /** Names the caller in messages. */
  profile: string;
  dialect: Dialect;
  /** What a GPT model has there. `isFirstParty`: OpenAI or Azure serves it, with no gateway in between. */
  gptRules(id: string, isFirstParty: boolean): Partial<Rules>;
}

/** The rules behind one of OpenAI's APIs. */
export function rulesFor(options: OpenAIOptions, { profile, dialect: api, gptRules }: OpenAIApi): Rules {
  requireOptions(options, ["strict", "model", "family", "host"], profile);
  requireOneOf(options.host, Object.keys(HOSTS), "host");
  const { strict, model = "" } = options;
  const id = modelId(model);
  const name = familyIn(options, "gpt");
  const family = name ? familyRules(name, id) : unknownFamily(model);
  const host: Rules = options.host ? HOSTS[options.host] : { dialect: {} };

  const knownDialect = combineDialects(api, family.dialect, host.dialect);
  // How many tools Gemini takes says nothing about another family.
  const precautions =
    !name || FAMILIES[name].isComplete ? {} : { ...commonDialect(), maxTools: undefined, safeTools: undefined };
  const dialect = combineDialects(knownDialect, precautions);
  const strictDialect = combineStrict(dialect, family.strictDialect ?? NO_STRICT, host.strictDialect ?? {});
  // OpenAI does not serve its open models, and gateways put a vendor's name before the id.
  const isThirdParty = name !== "gpt" || (options.host ?? "azure") !== "azure" || /gpt-?oss/.test(id);
  const isFirstParty = !isThirdParty && !/\/|^[a-z.]*openai[.-]/.test(id);
  const gpt = name === "gpt" && gptRules(id, isFirstParty);
  const author = `${name ?? id} ${options.host} ${isFirstParty}`;
  // The host gets the request first, so it has the last word on what a request may hold.
  return withOptions(
    { ...family, ...gpt, ...host, dialect, knownDialect, strictDialect, strict, isThirdParty, author },
    options,
  );
}

function unknownFamily(model: string): Rules {
  const message = `The model ${quote(model)} is not recognised, so it gets what GPT, Claude and Gemini all accept. If you know its family, pass family.`;
  return { dialect: commonDialect(), notes: [schemaNote("model-unknown", message)] };
}

/** What Claude and Gemini ask on top of OpenAI's format. */
function commonDialect(): Dialect {
  return combineDialects(FAMILIES.claude.dialect, FAMILIES.gemini.dialect);
}
