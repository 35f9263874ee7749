import { isMember } from "../arguments/placeholders.js";
import { canonicalJson, isContainer } from "../base/json.js";
import { describesClearing, nullMeaning } from "../policy/null.js";
import { ruleOn, type ToolRules } from "../policy/rules.js";
import { findWithin, type Schema } from "../schema/schema.js";
import type { AuditRisk } from "./report.js";

type Placeholder = AuditRisk["placeholder"];

/** What a placeholder that reaches the server does there, unless it is harmless or the author has said that it is meant. */
export function effectOf(placeholder: Placeholder, property: Schema, tool: ToolRules): AuditRisk["effect"] | undefined {
  // A new record has nothing to lose, and models do not pad with a space.
  if (tool.kind === "create" || placeholder === " " || isMeant(placeholder, property, tool)) return undefined;
  if (tool.kind === "read") return "filters";
  return placeholder === 0 || placeholder === false ? "overwrites" : "erases";
}

function isMeant(placeholder: Placeholder, property: Schema, tool: ToolRules): boolean {
  if (ruleOn(property, fieldFor(placeholder), tool)) return true;
  if (placeholder === null) return nullMeaning(property, tool) !== "clear" || describesClearing(property);
  if (typeof placeholder === "string" && isMember(placeholder, property)) return true;
  // Leaving the property out would give the same.
  const fallback = findWithin(property, (part) => part.default);
  return isContainer(fallback) ? canonicalJson(fallback) === canonicalJson(placeholder) : fallback === placeholder;
}

/** A write is refused, since dropping what was meant would report a change that never happened. */
export function overrideAgainst(placeholder: Placeholder, { kind }: ToolRules): AuditRisk["override"] {
  return { [fieldFor(placeholder)]: kind === "write" ? "refused" : "absent" };
}

function fieldFor(placeholder: Placeholder): keyof AuditRisk["override"] {
  return placeholder === null ? "null" : typeof placeholder === "string" ? "blank" : "empty";
}
