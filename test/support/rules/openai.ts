import { atMost, duplicates, fieldTypes, jsonSchemaRules, mustMatch, notAtRoot, onlyKeys } from "./common.js";
import { openaiStrictRules } from "./openai-strict.js";
import { refusedFeatures } from "./patterns.js";
import { atEveryNode, isObject, type JsonObject, keysOf, listOf, typesOf, within, words } from "./walk.js";

/** Further rules for each schema, from the model family or the host behind the API. */
export type SchemaRules = (schema: JsonObject, isStrict: boolean) => Iterable<string>;

const CHAT_FIELDS = words("name description parameters strict");
const RESPONSES_FIELDS = [...CHAT_FIELDS, ...words("type defer_loading output_schema allowed_callers async")];
const RESERVED_NAMESPACES = words("web collaboration image_gen");
const SHORT_NAME = /^[a-zA-Z0-9_-]{1,64}$/;
const LONG_NAME = /^[a-zA-Z0-9_-]{1,128}$/;

export function* openaiChatRules(tools: JsonObject[], upstream: SchemaRules): Iterable<string> {
  yield* atMost(128, "tools", tools.length);
  const functions: JsonObject[] = [];
  for (const tool of tools) {
    yield* onlyKeys(tool, ["type", "function"]);
    if (tool.type === "function" && isObject(tool.function)) functions.push(tool.function);
    else yield 'an entry must be { type: "function", function }';
  }
  yield* duplicates(functions.map(({ name }) => name));
  for (const definition of functions) {
    yield* within(String(definition.name), [
      ...onlyKeys(definition, CHAT_FIELDS),
      ...mustMatch("name", definition.name, SHORT_NAME),
      ...functionRules(definition),
      ...("parameters" in definition ? parameterRules(definition, upstream) : []),
    ]);
  }
}

export function* openaiResponsesRules(tools: JsonObject[], upstream: SchemaRules): Iterable<string> {
  const searches = tools.filter(({ type }) => type === "tool_search");
  const named = tools.filter(({ type }) => type !== "tool_search");
  yield* duplicates(named.map(({ name }) => name));
  for (const tool of named) {
    const rules = tool.type === "namespace" ? namespaceRules : responsesFunctionRules;
    yield* within(String(tool.name), rules(tool, upstream));
  }

  const defers = named
    .flatMap((tool) => (tool.type === "namespace" ? listOf(tool.tools) : [tool]))
    .some((tool) => isObject(tool) && tool.defer_loading === true);
  if (defers && searches.length === 0) yield "deferred tools require a tool_search entry";
  for (const search of searches) yield* within("tool_search", searchRules(search, defers, upstream));
}

/** What OpenAI refuses even with `strict: false`. */
export function* openaiSchemaRules(root: JsonObject): Iterable<string> {
  yield* jsonSchemaRules(root);
  yield* notAtRoot(root, words("oneOf anyOf allOf enum not const"));
  if (!isObject(root.properties)) yield "the root must have properties";
  yield* atEveryNode(root, function* (node) {
    if (typesOf(node).includes("array") && !("items" in node)) yield "an array must have items";
    for (const pattern of [node.pattern, ...keysOf(node.patternProperties)]) {
      yield* refusedFeatures(pattern, [
        "invalid syntax",
        "lookaround",
        "a named group",
        "a NUL escape",
        "syntax that Python lacks",
      ]);
    }
  });
}

function* functionRules(definition: JsonObject): Iterable<string> {
  if (definition.name === "python") yield "the name is reserved";
  // Left out, Responses makes every property required, and gateways turn Chat requests into Responses ones.
  if (typeof definition.strict !== "boolean") yield "strict must be a boolean";
  yield* fieldTypes(definition, { description: "string", defer_loading: "boolean" });
}

function parameterRules({ parameters, strict }: JsonObject, upstream: SchemaRules): string[] {
  if (!isObject(parameters)) return ["parameters must be a schema object"];
  return [
    ...openaiSchemaRules(parameters),
    ...(strict ? openaiStrictRules(parameters) : []),
    ...upstream(parameters, strict === true),
  ];
}

function responsesFunctionRules(tool: unknown, upstream: SchemaRules): string[] {
  if (!isObject(tool) || tool.type !== "function") return ['type must be "function"'];
  return [
    ...onlyKeys(tool, RESPONSES_FIELDS),
    ...mustMatch("name", tool.name, LONG_NAME),
    ...functionRules(tool),
    ...parameterRules(tool, upstream),
  ];
}

function* namespaceRules(namespace: JsonObject, upstream: SchemaRules): Iterable<string> {
  yield* onlyKeys(namespace, words("type name description tools"), "on a namespace");
  yield* mustMatch("name", namespace.name, SHORT_NAME);
  if (RESERVED_NAMESPACES.includes(String(namespace.name))) yield "the name is reserved";
  if (typeof namespace.description !== "string") yield "a namespace needs a description";
  const members = listOf(namespace.tools);
  if (members.length === 0) yield "a namespace needs at least one tool";
  const names = members.map((member) => (isObject(member) ? member.name : undefined));
  yield* duplicates(names);
  for (const [index, member] of members.entries()) {
    yield* within(String(names[index]), responsesFunctionRules(member, upstream));
  }
}

function* searchRules(search: JsonObject, defers: boolean, upstream: SchemaRules): Iterable<string> {
  if (search.execution === "client") {
    yield* onlyKeys(search, words("type execution description parameters"));
    if (typeof search.description !== "string") yield "client search needs a description";
    yield* parameterRules(search, upstream);
    return;
  }
  yield* onlyKeys(search, words("type execution"), "on hosted search");
  if ("execution" in search && search.execution !== "server") yield 'execution must be "client" or "server"';
  if (!defers) yield "hosted search requires a deferred tool";
}
