import { anthropic } from "../providers/anthropic/messages.js";
import { gemini } from "../providers/google/generate-content.js";
import { openaiChat } from "../providers/openai/chat.js";
import { openaiResponses } from "../providers/openai/responses.js";
import { quote } from "../src/base/text.js";
import type { Profile } from "../src/profile/profile.js";

/** The values of `--provider`. */
export const PROVIDERS = ["openai-responses", "openai-chat", "anthropic", "gemini"] as const;
/** One of `PROVIDERS`. */
export type ProviderName = (typeof PROVIDERS)[number];

/** Its line in a command's help. */
export const PROVIDER_HELP = `  --provider P      ${PROVIDERS.join(", ")}`;
/** Its line in a command's help. */
export const DIALECT_HELP = "  --dialect D       on gemini: json-schema (the default) or openapi";

/** Throws with the list of providers. */
export function requireProvider(name: string | undefined): ProviderName {
  const known = PROVIDERS.find((provider) => provider === name);
  if (known) return known;
  const problem = name === undefined ? "--provider is missing" : `There is no provider ${quote(name)}`;
  throw new Error(`${problem}. The providers are ${PROVIDERS.join(", ")}.`);
}

/** Throws for a flag that the provider lacks. */
export function profileFor(flags: { provider?: string; strict?: boolean; dialect?: string }): Profile {
  const { strict, dialect } = flags;
  const name = requireProvider(flags.provider);
  if (name === "gemini") {
    if (strict) throw new Error("Gemini has no --strict.");
    return gemini({ dialect: dialect as "openapi" | undefined });
  }
  if (dialect !== undefined) throw new Error("--dialect is for --provider gemini only.");
  return { "openai-responses": openaiResponses, "openai-chat": openaiChat, anthropic }[name]({ strict });
}
