import * as profiles from "../../providers/index.js";
import { quote } from "../../src/base/text.js";
import type { Profile } from "../../src/profile/profile.js";
import type { ValuesOf } from "./command.js";

/** The flags that choose a profile. All but `--provider` are that profile's options, under their own names. */
export const PROVIDER_FLAGS = {
  provider: { type: "string" },
  strict: { type: "boolean" },
  model: { type: "string" },
  family: { type: "string" },
  host: { type: "string" },
  dialect: { type: "string" },
  unsupported: { type: "string", multiple: true },
} as const;

/** The values of `PROVIDER_FLAGS`. */
export type ProviderFlags = ValuesOf<typeof PROVIDER_FLAGS>;

type Option = Exclude<keyof ProviderFlags, "provider">;
const OPTIONS = Object.keys(PROVIDER_FLAGS).filter((flag) => flag !== "provider") as Option[];

interface Api {
  /** It checks the values itself. */
  create(options: never): Profile;
  /** Besides `unsupported`, which every profile takes. */
  options: Option[];
}

const APIS = {
  "openai-responses": { create: profiles.openaiResponses, options: ["strict", "model", "family", "host"] },
  "openai-chat": { create: profiles.openaiChat, options: ["strict", "model", "family", "host"] },
  anthropic: { create: profiles.anthropic, options: ["strict", "model", "family"] },
  gemini: { create: profiles.gemini, options: ["dialect"] },
  "bedrock-converse": { create: profiles.bedrockConverse, options: ["strict", "model", "family"] },
  "gemini-interactions": { create: profiles.geminiInteractions, options: [] },
  "gemini-live": { create: profiles.geminiLive, options: [] },
  "openai-realtime": { create: profiles.openaiRealtime, options: [] },
  "ollama-chat": { create: profiles.ollamaChat, options: [] },
} satisfies Record<string, Api>;

/** A value of `--provider`. */
export type ProviderName = keyof typeof APIS;
/** The values of `--provider`. */
export const PROVIDERS = Object.keys(APIS) as ProviderName[];

/** The lines for `PROVIDER_FLAGS` in a command's help. */
export const PROVIDER_FLAGS_HELP = `  --provider P      ${PROVIDERS.slice(0, 5).join(", ")},
                    ${PROVIDERS.slice(5).join(", ")}
  --strict          strict tools, where the provider has them
  --model ID        the model behind the API, whose family's rules apply too
  --family F        that family, where the id does not tell it
  --host H          who serves the model, such as azure, groq or llama.cpp
  --dialect D       on gemini: json-schema (the default) or openapi
  --unsupported K   a further keyword that the provider refuses; may repeat`;

/** Throws with the list of providers. */
export function requireProvider(name: string | undefined): ProviderName {
  const known = PROVIDERS.find((provider) => provider === name);
  if (known) return known;
  const problem = name === undefined ? "--provider is missing" : `There is no provider ${quote(name)}`;
  throw new Error(`${problem}. The providers are ${PROVIDERS.join(", ")}.`);
}

/** Throws where `--provider` is missing, or lacks one of the other flags. */
export function profileFor(flags: ProviderFlags): Profile {
  const name = requireProvider(flags.provider);
  const given = optionsIn(flags);
  const stray = given.find((option) => !takes(name, option));
  if (stray) {
    const others = PROVIDERS.filter((other) => takes(other, stray));
    throw new Error(`${name} has no --${stray}. It is for ${others.join(", ")}.`);
  }
  return APIS[name].create(Object.fromEntries(given.map((option) => [option, flags[option]])) as never);
}

/** For a command that also works with no provider: `undefined` if none of the flags is given. */
export function optionalProfileFor(flags: ProviderFlags): Profile | undefined {
  return flags.provider === undefined && optionsIn(flags).length === 0 ? undefined : profileFor(flags);
}

function optionsIn(flags: ProviderFlags): Option[] {
  return OPTIONS.filter((option) => flags[option] !== undefined && flags[option] !== false);
}

/** Whether a provider's profile has this option. */
export function takes(name: ProviderName, option: Option): boolean {
  const { options }: Api = APIS[name];
  return option === "unsupported" || options.includes(option);
}
