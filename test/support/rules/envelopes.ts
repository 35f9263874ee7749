// The APIs that put a known model's schemas in an envelope of their own, and Converse, which holds many models.
import { anthropicRules, anthropicSchemaRules } from "./anthropic.js";
import { duplicates, fieldTypes, jsonSchemaRules, mustMatch, onlyKeys } from "./common.js";
import { geminiRules } from "./gemini.js";
import { ollamaRules } from "./hosts.js";
import { openaiResponsesRules, type SchemaRules } from "./openai.js";
import { atEveryNode, isObject, type JsonObject, listOf, within, words } from "./walk.js";

const FUNCTION_FIELDS = words("type name description parameters");
const objectAt = (value: unknown): JsonObject => (isObject(value) ? value : {});

export function* converseRules(tools: JsonObject[], upstream: SchemaRules): Iterable<string> {
  const specs = tools.map(({ toolSpec }) => objectAt(toolSpec));
  yield* duplicates(specs.map(({ name }) => name));
  for (const tool of tools) yield* onlyKeys(tool, ["toolSpec"]);
  for (const spec of specs) yield* within(String(spec.name), toolSpecRules(spec, upstream));
  // Only Claude is known to take the field.
  const strict = specs.filter((spec) => "strict" in spec);
  yield* anthropicRules(
    strict.map(({ inputSchema, ...spec }) => ({ ...spec, input_schema: objectAt(inputSchema).json })),
  );
}

function* toolSpecRules(spec: JsonObject, upstream: SchemaRules): Iterable<string> {
  yield* onlyKeys(spec, words("name description inputSchema strict"));
  yield* mustMatch("name", spec.name, /^[a-zA-Z0-9_-]{1,64}$/);
  yield* fieldTypes(spec, { description: "string" });
  if (spec.description === "") yield "a description must not be empty";
  if (spec.strict === false) yield "some models refuse the strict field itself";
  const schema = objectAt(objectAt(spec.inputSchema).json);
  yield* jsonSchemaRules(schema);
  yield* upstream(schema, spec.strict === true);
}

export function* novaRules(root: JsonObject): Iterable<string> {
  yield* onlyKeys(root, words("type properties required"), "at the root");
  yield* atEveryNode(root, (node) => ("$ref" in node ? ["a reference has nothing to refer to"] : []));
}

export const anyConverseModelRules = [anthropicSchemaRules, novaRules];

export function* interactionsRules(tools: JsonObject[]): Iterable<string> {
  for (const tool of tools) yield* functionFieldRules(tool);
  const functionDeclarations = tools.map(({ type, parameters, ...rest }) => ({
    ...rest,
    parametersJsonSchema: parameters,
  }));
  if (tools.length > 0) yield* geminiRules([{ functionDeclarations }]);
}

export function* liveRules(tools: JsonObject[]): Iterable<string> {
  yield* geminiRules(tools);
  const declarations = tools.flatMap((tool) => listOf(tool.functionDeclarations)).map(objectAt);
  if (declarations.some((declaration) => "parametersJsonSchema" in declaration))
    yield "parametersJsonSchema is ignored";
}

export function* realtimeRules(tools: JsonObject[], upstream: SchemaRules): Iterable<string> {
  for (const tool of tools) yield* functionFieldRules(tool);
  yield* openaiResponsesRules(
    tools.map((tool) => ({ ...tool, strict: false })),
    upstream,
  );
}

export function* ollamaChatRules(tools: JsonObject[]): Iterable<string> {
  yield* duplicates(tools.map((tool) => objectAt(tool.function).name));
  for (const { function: fields, ...tool } of tools) {
    yield* functionFieldRules({ ...tool, ...objectAt(fields) });
    const schema = objectAt(objectAt(fields).parameters);
    yield* within(String(objectAt(fields).name), [...jsonSchemaRules(schema), ...ollamaRules(schema)]);
  }
}

function* functionFieldRules(tool: JsonObject): Iterable<string> {
  yield* onlyKeys(tool, FUNCTION_FIELDS);
  if (tool.type !== "function") yield 'type must be "function"';
}
