// An override's rules for single properties. They are attached to the schema, and read from there.

import { pointerKeys } from "../base/json.js";
import { KEYWORDS, mapSubschemas } from "../schema/keywords.js";
import { findWithin, type Schema, unroll } from "../schema/schema.js";
import type { ToolKind } from "./kind.js";
import { EVERY_PROPERTY, type Override, type PlaceholderRule, type PropertyOverride } from "./overrides.js";

const RULE = Symbol("rule");
type Ruled = Schema & { [RULE]?: PropertyOverride };

/** What decides the meaning of one tool's placeholders, besides each property's schema. */
export interface ToolRules {
  readonly kind: ToolKind;
  readonly override: Override;
  /** The schema is that of a model's answer. No description then makes null a value where the schema refuses it. */
  readonly isAnswer: boolean;
}

/** The override for one placeholder on a property. Given `tool`, that for every optional property counts too. */
export function ruleOn(
  property: Schema,
  placeholder: keyof PropertyOverride,
  tool?: ToolRules,
): PlaceholderRule | undefined {
  if (tool && !tool.override.properties) return undefined;
  return findWithin(property, ownRule)?.[placeholder] ?? tool?.override.properties?.[EVERY_PROPERTY]?.[placeholder];
}

function ownRule(part: Ruled): PropertyOverride | undefined {
  return part[RULE];
}

/**
 * A copy of `root` with `rule` attached to the property at `pointer`, or `undefined` if there is none. With rules on
 * the schema itself, neither direction has to track paths, and they cannot disagree about one.
 */
export function attachRule(root: Schema, pointer: string, rule: PropertyOverride): Schema | undefined {
  let isMatched = false;
  const attach = (schema: Schema, keys: string[]): Ruled => {
    const [next, ...rest] = keys;
    if (next === undefined) {
      isMatched = true;
      return { ...schema, [RULE]: rule };
    }
    return mapSubschemas(unroll(schema), (child, keyword, key) => {
      if (KEYWORDS.get(keyword)?.inPlace) return attach(child, keys);
      const leadsOn = keyword === "properties" ? key === next : next === "*" && rest.length > 0;
      return leadsOn ? attach(child, rest) : child;
    });
  };
  const attached = attach(root, pointerKeys(pointer));
  return isMatched ? attached : undefined;
}
