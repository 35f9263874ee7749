import { schemaNote } from "../../src/base/notes.js";
import { quote } from "../../src/base/text.js";
import { combineDialects } from "../../src/wire/dialect.js";
import { type Family, familyIn, familyRules, type ModelOptions } from "../families.js";
import { modelId, type ProfileOptions, type Rules, requireOptions, withOptions } from "../rules.js";
import { claudeRules, messagesRules } from "./claude.js";
import { ANTHROPIC } from "./dialects.js";

/** The options of `anthropic`. */
export interface AnthropicOptions extends ProfileOptions, ModelOptions {
  /** Constrains the model to valid calls. Only Claude has it. */
  strict?: boolean | undefined;
}

/** The rules behind Anthropic's format. */
export function rulesFor(options: AnthropicOptions): Rules {
  requireOptions(options, ["strict", "model", "family"], "anthropic");
  const family = familyIn(options, "claude");
  const rules = family ? knownFamily(family, modelId(options.model)) : unknownFamily(options.model ?? "");
  return withOptions({ ...rules, strict: options.strict, author: family ?? options.model }, options);
}

const NO_STRICT = "Sent without strict: in Anthropic's format, toolwire knows its rules only for Claude.";

function knownFamily(family: Family, id: string): Rules {
  if (family === "claude") return { ...claudeRules(id), ...messagesRules(id) };
  // A family's other rules are about messages in OpenAI's format.
  const { dialect, textOnly, searchToolName, refusesChoice, takesSystem } = familyRules(family, id);
  const own = { textOnly, searchToolName, refusesChoice, takesSystem, strictDialect: NO_STRICT, isThirdParty: true };
  return { ...own, dialect: combineDialects(ANTHROPIC, dialect) };
}

/** It may be Claude under a deployment's name, so it gets Claude's rules, and nothing that only Anthropic has. */
function unknownFamily(model: string): Rules {
  const message = `The model ${quote(model)} is not recognised, so it gets what Claude accepts. If you know its family, pass family.`;
  return { ...claudeRules(""), strictDialect: NO_STRICT, notes: [schemaNote("model-unknown", message)] };
}
