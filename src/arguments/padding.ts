// What the placeholders of a whole call add up to.

import type { Locate } from "../base/diagnostics.js";
import { type JsonObject, pointerKeys } from "../base/json.js";
import { clip } from "../base/text.js";
import { mentionsNull } from "../policy/null.js";
import type { Policy } from "../policy/policy.js";
import { isRequired } from "../schema/children.js";
import { rootKeysOf } from "../schema/properties.js";
import { isNothing, type Schema } from "../schema/schema.js";
import type { CallContext, Report, Stray } from "./context.js";
import { type CallError, howToOmit, refuse, showPath, wirePath } from "./refusal.js";

const MAX_NAMES_LENGTH = 700;

/** An object with this many optional properties, all given, and this many erasures among them, was filled in like a form. */
const FORM_PROPERTIES = 4;
export const FORM_ERASURES = 3;

/**
 * A model that pads with one placeholder is likely to have padded with the others, which would empty those fields. But
 * one null that was ignored beside one erasure is more likely a wish to clear both.
 */
export function isPaddedWrite({ strays, erasures, filled }: Report): boolean {
  if (filled.length > 0) return true;
  if (strays.length === 0 || erasures.length === 0) return false;
  return strays.length > 1 || erasures.length > 1 || strays[0]?.value !== null;
}

/** Where every property is nullable, padding leaves no stray. `versions` are the object before and after its repairs. */
export function isFilledIn(shape: Schema, versions: JsonObject[], path: string, erasures: readonly string[]): boolean {
  if (erasures.length < FORM_ERASURES) return false;
  const optional = Object.entries(shape.properties ?? {}).filter(
    ([key, property]) => !isRequired(shape, key) && !isNothing(property),
  );
  return (
    optional.length >= FORM_PROPERTIES &&
    optional.every(([key]) => versions.some((object) => Object.hasOwn(object, key))) &&
    erasures.filter((erasure) => erasure.lastIndexOf("/") === path.length).length >= FORM_ERASURES
  );
}

export function refusePadding({ erasures, filled }: Report, locate: Locate): CallError {
  const problems = erasures.map((path) => ({ path, describe: () => "would be erased" }));
  const otherwise = filled.length > 0 ? " If you do mean to erase them all, split the call in two." : "";
  const message = `The tool was not run, because the call looks padded. ${describeErasures(erasures, locate)}${otherwise}`;
  return { ...refuse(problems, locate), message };
}

/** Told with any refusal, so that the retry does not carry the erasures through. */
export function describeErasures(erasures: readonly string[], locate: Locate): string {
  const omit = howToOmit(erasures[0] as string, locate) === "write null" ? "Write null for" : "Omit";
  return `It would erase ${listPaths(erasures, locate)}. ${omit} every argument that should stay as it is, and keep only what you mean to erase.`;
}

/** The line for a reply that names each dropped null which the model may have meant, if there is one. */
export function describeIgnoredNulls(
  { strays }: Report,
  { policy, locate }: CallContext,
  description = "",
): string | undefined {
  const nulls = strays.filter(({ value }) => value === null);
  if (policy.kind === "create" || nulls.length === 0) return undefined;
  const meant = policy.kind === "write" ? nulls : withMeaning(nulls, description, policy);
  if (meant.length === 0) return undefined;
  const paths = meant.map(({ path }) => path);
  const effect = policy.kind === "write" ? "nothing was cleared there" : "it had no effect on this result";
  return `Note: null was ignored at ${listPaths(paths, locate)}, so ${effect}.`;
}

/** A sentence of the tool's description is about the properties that it names, and otherwise about all of them. */
function withMeaning(nulls: Stray[], description: string, { document }: Policy): Stray[] {
  const sentences = description.split(/[.;\n]/).filter((sentence) => /\bnull\b/i.test(sentence));
  const words = sentences.map((sentence) => sentence.split(/[^\w-]+/));
  if (words.some((sentence) => !sentence.some((word) => rootKeysOf(document.root).has(word)))) return nulls;
  const named = new Set(words.flat());
  return nulls.filter(({ property, path }) => mentionsNull(property) || named.has(pointerKeys(path).at(-1) as string));
}

function listPaths(paths: readonly string[], locate: Locate): string {
  const shown = paths.slice(0, 100).map((path) => showPath(wirePath(path, locate)));
  return clip(shown.join(", ") + (shown.length < paths.length ? ", …" : ""), MAX_NAMES_LENGTH);
}
