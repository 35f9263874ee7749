import { anthropicBudgetRules, anthropicStrictRules } from "./anthropic-strict.js";
import {
  acceptsAll,
  atMost,
  duplicates,
  fieldTypes,
  jsonSchemaRules,
  mustMatch,
  notAtRoot,
  onlyKeys,
} from "./common.js";
import { isObject, type JsonObject, keysOf, listOf, within, words } from "./walk.js";

const FIELDS = words(`type name description input_schema strict defer_loading cache_control input_examples
  eager_input_streaming allowed_callers`);
const HOSTED_SEARCH_NAMES = new Map<unknown, string>([
  ["tool_search_tool_regex_20251119", "tool_search_tool_regex"],
  ["tool_search_tool_bm25_20251119", "tool_search_tool_bm25"],
]);

export function* anthropicRules(tools: JsonObject[]): Iterable<string> {
  yield* duplicates(tools.map(({ name }) => name));
  for (const tool of tools) {
    yield* within(String(tool.name), HOSTED_SEARCH_NAMES.has(tool.type) ? hostedSearchRules(tool) : toolRules(tool));
  }

  const deferred = tools.filter((tool) => tool.defer_loading === true);
  yield* atMost(10_000, "deferred tools", deferred.length);
  if (deferred.length > 0 && deferred.length === tools.length) yield "at least one tool must not be deferred";
  for (const tool of deferred) {
    if (tool.cache_control) yield `${tool.name}: cache_control is not allowed on a deferred tool`;
  }

  const strictSchemas = tools.filter(({ strict }) => strict === true).map((tool) => tool.input_schema);
  yield* anthropicBudgetRules(strictSchemas.filter(isObject));
}

/** What Anthropic refuses on every tool. No source restricts nested property keys. */
export function* anthropicSchemaRules(root: JsonObject): Iterable<string> {
  yield* jsonSchemaRules(root);
  yield* notAtRoot(root, words("oneOf anyOf allOf"));
  for (const key of keysOf(root.properties)) yield* mustMatch("property key", key, /^[a-zA-Z0-9_.-]{1,64}$/);
  // The request's own text decides, since `1e+21` is no integer to the server.
  for (const [token] of JSON.stringify(root).matchAll(/"(?:\\.|[^"\\])*"|[-+.\de]+/g)) {
    const isBig = /^-?\d{19,}$/.test(token) && BigInt.asIntN(64, BigInt(token)) !== BigInt(token);
    if (isBig) yield `the integer ${token} is outside int64`;
  }
}

function* hostedSearchRules(tool: JsonObject): Iterable<string> {
  yield* onlyKeys(tool, words("type name cache_control"), "on hosted search");
  const name = HOSTED_SEARCH_NAMES.get(tool.type);
  if (tool.name !== name) yield `hosted search must be named ${name}`;
}

function* toolRules(tool: JsonObject): Iterable<string> {
  yield* onlyKeys(tool, FIELDS);
  if ("type" in tool && tool.type !== "custom") yield 'type must be "custom"';
  yield* mustMatch("name", tool.name, /^[a-zA-Z0-9_-]{1,128}$/);
  yield* fieldTypes(tool, { description: "string", strict: "boolean", defer_loading: "boolean" });

  const schema = tool.input_schema;
  if (!isObject(schema)) {
    yield "input_schema must be a schema object";
    return;
  }
  yield* anthropicSchemaRules(schema);
  if (tool.strict === true) yield* anthropicStrictRules(schema);
  if ("input_examples" in tool && !acceptsAll(schema, listOf(tool.input_examples))) {
    yield "input_examples must satisfy the schema";
  }
}
