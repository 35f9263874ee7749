// A tool is converted when a conversation first needs it, and then shared by all that have the same provider and fixed keys.

import { cached } from "../base/cache.js";
import { orSchemaError, SchemaError } from "../base/notes.js";
import type { Provider } from "../profile/profile.js";
import { type ConvertedTool, convertTool, OVER_BUDGET, withoutStrict } from "../tool/convert.js";
import { hideKeys } from "../tool/hide.js";
import type { ParsedTool } from "../tool/parse.js";
import type { Catalog } from "./catalog.js";

const conversionsFor = cached((provider: Provider) =>
  cached((tool: ParsedTool) => orSchemaError(() => convertTool(tool, provider))),
);
const variantsOf = cached((_: ParsedTool) => new Map<string, ParsedTool | SchemaError>());

/** The tool as a provider's model gets it, without the `hidden` properties, or why it cannot be offered. */
export function converted(tool: ParsedTool, provider: Provider, hidden?: string[]): ConvertedTool | SchemaError {
  if (!hidden) return conversionsFor(provider)(tool);
  const key = JSON.stringify(hidden.toSorted());
  const variant = variantsOf(tool).get(key) ?? orSchemaError(() => hideKeys(tool, hidden));
  variantsOf(tool).set(key, variant);
  return variant instanceof SchemaError ? variant : converted(variant, provider);
}

/** For a strict tool that a request's budget has no room for. */
export const overBudget = cached((provider: Provider) =>
  cached((tool: ConvertedTool) => withoutStrict(tool, provider, OVER_BUDGET)),
);

/**
 * The provider, without its strict mode if that must be on for all tools or none, and one of these cannot have it. It is
 * decided for the whole catalog, so that loading a tool never changes the others.
 */
export function withUniformStrict(provider: Provider, catalog: Catalog, others: readonly ParsedTool[]): Provider {
  if (!provider.uniformStrict || typeof provider.strictDialect !== "object") return provider;
  const isMixed = lacksStrict(provider)(catalog.tools) || lacksStrict(provider)(others);
  return isMixed ? neverStrict(provider) : provider;
}

const lacksStrict = cached((provider: Provider) =>
  cached((tools: readonly ParsedTool[]) =>
    tools.map(conversionsFor(provider)).some((tool) => !(tool instanceof SchemaError || tool.definition.strict)),
  ),
);

const neverStrict = cached(
  (provider: Provider): Provider => ({
    ...provider,
    strictDialect: `Sent without strict: ${provider.name} wants one value for all the tools, and not all are strict.`,
  }),
);
