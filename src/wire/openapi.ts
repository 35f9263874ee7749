// The last step for Gemini's `parameters`: another spelling of the same schema.
//   { type: ["string", "null"] }  →  { type: "STRING", nullable: true }

import { mapValues } from "../base/json.js";
import { joinText } from "../base/text.js";
import { type Schema, typesOf } from "../schema/schema.js";

/** Spells a lowered schema as Gemini's OpenAPI subset does. Values are not affected, so there is nothing to undo. */
export function toOpenApi(schema: Schema): Schema {
  const { anyOf, ...annotations } = schema;
  if (!anyOf) return spellNode(schema, false);
  const [first = {}, ...others] = anyOf.filter(({ type }) => type !== "null");
  const nulls = anyOf.filter(({ type }) => type === "null");
  // Vertex allows nothing beside `anyOf`, so the first branch speaks for the union.
  const description = [annotations, first, ...nulls].map((part) => part.description).reduce(joinText);
  const opening = spellNode({ ...first, ...annotations, ...(description && { description }) }, nulls.length > 0);
  return others.length === 0 ? opening : { anyOf: [opening, ...others.map(toOpenApi)] };
}

function spellNode(schema: Schema, isNullable: boolean): Schema {
  const { additionalProperties: _, ...spelled }: Record<string, unknown> = schema;
  const types = typesOf(schema) ?? [];
  spelled.type = types.find((type) => type !== "null")?.toUpperCase();
  if (isNullable || types.includes("null")) spelled.nullable = true;
  if (schema.properties) spelled.properties = mapValues(schema.properties, toOpenApi);
  if (schema.items) spelled.items = toOpenApi(schema.items);
  return spelled;
}
