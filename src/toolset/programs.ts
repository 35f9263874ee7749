// Which tools a provider's own sandbox may call from the model's code.

import type { Catalog } from "../catalog/catalog.js";
import type { Provider } from "../profile/profile.js";
import type { ConvertedTool } from "../tool/convert.js";

/** Why a tool can only be called directly, if that is so. `isShown` is false for one that only the pair reaches. */
export function whyDirect(
  tool: ConvertedTool,
  provider: Provider,
  catalog: Catalog,
  isShown: boolean,
): string | undefined {
  const programs = provider.hasProgrammaticCalls ? provider.envelope.programs : undefined;
  if (!programs) return `this profile of ${provider.name} has no programmatic calls`;
  if (programs.name && catalog.everListed.has(programs.name))
    return `another tool has the sandbox's name, ${programs.name}`;
  if (!isShown) return "a program cannot call through the pair, so add it to search.pinned";
  if (programs.refusesStrict && tool.definition.strict) return `${provider.name} lets no program call a strict tool`;
  const isRecursive = tool.conversion.schema.$defs && tool.policy.document.definitions.some((one) => one.isRecursive);
  return programs.refusesRecursion && isRecursive
    ? `${provider.name} lets no program call a tool with a recursive schema`
    : undefined;
}
