// A search that leaves the request's tools as they were, in the forms that the SDK's providers have for it.

import type { ToolResultPart } from "ai";
import { isObject, type JsonObject } from "../../base/json.js";
import type { Offer } from "../../toolset/offer.js";
import { searchOf } from "../bridge.js";

export type ModelOutput = ToolResultPart["output"];

/** Whether the tool goes out as OpenAI's own `tool_search`, which the application answers. */
export function isProviderSearch(offer: Offer, wireName: string): boolean {
  return searchOf(offer) === "additional" && wireName === offer.own.search?.wireName;
}

/** The SDK gives a call to that tool as `{ arguments, call_id }`. */
export function argumentsOfSearch(input: unknown): unknown {
  return isObject(input) && "arguments" in input ? input.arguments : input;
}

/** The result that loads the tools which a search found. It is `undefined` where the search's text does that. */
export function toSearchOutput(offer: Offer, found: readonly string[]): ModelOutput | undefined {
  const unlisted = found.filter((wireName) => offer.unlisted(wireName));
  if (searchOf(offer) === "additional") {
    const tools = unlisted.map((wireName) => ({ ...(offer.unlisted(wireName) as JsonObject), defer_loading: true }));
    return { type: "json", value: { tools } };
  }
  if (!offer.defers || unlisted.length === 0) return undefined;
  const references = unlisted.map((toolName) => ({ anthropic: { type: "tool-reference", toolName } }));
  return { type: "content", value: references.map((providerOptions) => ({ type: "custom", providerOptions })) };
}

/** The inverse of `toSearchOutput`. */
export function foundIn(output: ModelOutput): string[] | undefined {
  if (output.type === "json" && isObject(output.value) && Array.isArray(output.value.tools))
    return output.value.tools.map(({ name }) => name);
  const references = output.type === "content" ? output.value.filter((part) => part.type === "custom") : [];
  return references.length > 0
    ? references.map((part) => String(part.providerOptions?.anthropic?.toolName))
    : undefined;
}
