import { asSent, isObject, type JsonObject, nodesIn, words } from "./walk.js";

// These are 64-bit integers in protobuf, which the SDK types as strings.
const COUNTS = words("minItems maxItems minLength maxLength minProperties maxProperties");

/** The arguments that one tool definition or function declaration offers the model, as JSON Schema 2020-12. */
export function wireSchemaOf(definition: unknown): JsonObject {
  if (!isObject(definition)) throw new TypeError("wireSchemaOf takes one tool definition");
  const fields = isObject(definition.function) ? definition.function : definition;
  const { inputSchema } = isObject(definition.toolSpec) ? definition.toolSpec : {};
  const schema = isObject(inputSchema)
    ? inputSchema.json
    : (fields.input_schema ?? fields.parametersJsonSchema ?? fields.parameters);
  if (!isObject(schema)) return { type: "object", properties: {} };
  // OpenAI's entries have a `type`, and Gemini's declarations have none.
  if (schema === definition.parameters && !("type" in definition)) return fromOpenApi(schema);

  const copy = asSent(schema);
  // The judge of values acts on both of these. A provider that reads 2020-12 acts on neither.
  for (const node of nodesIn(copy)) {
    delete node.$schema;
    delete node.nullable;
  }
  return copy;
}

export function fromOpenApi(schema: JsonObject): JsonObject {
  const copy = asSent(schema);
  for (const node of nodesIn(copy)) {
    if (typeof node.type === "string") node.type = node.type.toLowerCase();
    for (const count of COUNTS) {
      if (typeof node[count] === "string") node[count] = Number(node[count]);
    }
    if (node.nullable === true) {
      if (typeof node.type === "string") node.type = [node.type, "null"];
      if (Array.isArray(node.enum)) node.enum = [...node.enum, null];
      if (Array.isArray(node.anyOf)) node.anyOf = [...node.anyOf, { type: "null" }];
    }
    if (node.format === "enum") delete node.format;
    delete node.nullable;
    delete node.example;
    delete node.propertyOrdering;
  }
  return copy;
}
