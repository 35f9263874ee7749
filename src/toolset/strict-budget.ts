import { cached } from "../base/cache.js";
import type { Provider } from "../profile/profile.js";
import { type ConvertedTool, OVER_BUDGET, withoutStrict } from "../tool/convert.js";
import { spend } from "../wire/budget.js";
import type { Cost } from "../wire/dialect.js";

/** A tool belongs to one provider, and is converted without strict only once, for all the conversations that need it. */
const fallbackOf = cached((provider: Provider) =>
  cached((tool: ConvertedTool) => withoutStrict(tool, provider, OVER_BUDGET)),
);

/** Shares out what a provider allows the strict tools of one request. A tool's share never changes once it is given. */
export class StrictBudget {
  readonly #provider: Provider;
  readonly #decided = new Map<ConvertedTool, ConvertedTool>();
  #left: Cost | undefined;

  /** `firstInLine` is asked only where the provider has a budget. */
  constructor(provider: Provider, firstInLine: () => ConvertedTool[]) {
    this.#provider = provider;
    this.#left = typeof provider.strictDialect === "object" ? provider.strictDialect.perRequest : undefined;
    if (this.#left) for (const tool of firstInLine()) this.allot(tool);
  }

  /** Gives the tool its turn. One that does not fit stays without strict, and a later one may still fit. */
  allot(tool: ConvertedTool): void {
    const { cost } = tool.conversion;
    if (!this.#left || !tool.definition.strict || !cost || this.#decided.has(tool)) return;
    const left = spend(this.#left, cost);
    this.#decided.set(tool, left ? tool : fallbackOf(this.#provider)(tool));
    this.#left = left ?? this.#left;
  }

  /** The tool as it is sent. */
  asSent(tool: ConvertedTool): ConvertedTool {
    return (this.#left && this.#decided.get(tool)) ?? tool;
  }
}
