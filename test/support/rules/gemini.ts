import {
  atMost,
  duplicates,
  fieldTypes,
  jsonSchemaRules,
  metaSchemaRules,
  mustMatch,
  notAtRoot,
  onlyKeys,
  undeclaredRequired,
} from "./common.js";
import { deepest, hasLoop, totalPerUse } from "./references.js";
import {
  atEveryNode,
  childrenOf,
  isObject,
  type JsonObject,
  keysOf,
  listOf,
  type Place,
  within,
  words,
} from "./walk.js";
import { fromOpenApi } from "./wire-schema.js";

const FIELDS = words("name description parameters parametersJsonSchema response responseJsonSchema");
const OPENAPI_FIELDS = words(`type format title description nullable enum items minItems maxItems properties required
  minProperties maxProperties propertyOrdering minLength maxLength pattern minimum maximum example default anyOf`);
// NULL is in the API's own list, but the SDK throws on it.
const OPENAPI_TYPES = words("string number integer boolean array object").flatMap((type) => [type, type.toUpperCase()]);

export function* geminiRules(tools: JsonObject[]): Iterable<string> {
  for (const tool of tools) {
    yield* onlyKeys(tool, ["functionDeclarations"]);
    const entries = listOf(tool.functionDeclarations);
    if (entries.length === 0 || !entries.every(isObject)) yield "functionDeclarations must list declarations";
  }
  const declarations = tools.flatMap((tool) => listOf(tool.functionDeclarations)).filter(isObject);
  yield* atMost(512, "declarations", declarations.length);
  yield* duplicates(declarations.map(({ name }) => name));
  for (const declaration of declarations) yield* within(String(declaration.name), declarationRules(declaration));
}

/** The rules for `parametersJsonSchema`. */
export function* geminiSchemaRules(root: JsonObject): Iterable<string> {
  yield* jsonSchemaRules(root);
  yield* eitherDialectRules(root);
  if (hasLoop(root, isUnavoidable)) yield "a reference loop must pass an optional property or a possibly empty array";
  yield* atEveryNode(root, (node) => {
    // The strictest route allows only `$` keywords here.
    const allowed = Object.keys(node).filter((keyword) => keyword.startsWith("$"));
    return "$ref" in node ? onlyKeys(node, allowed, "beside $ref") : [];
  });
}

/** A gateway may move the schema to `parameters`, and does not add the type that an enum needs there. */
export function* geminiGatewayRules(root: JsonObject): Iterable<string> {
  yield* geminiSchemaRules(root);
  yield* atEveryNode(root, (node) =>
    ("enum" in node || "const" in node) && !("type" in node) ? ["an enum must have a type"] : [],
  );
}

function* declarationRules(declaration: JsonObject): Iterable<string> {
  yield* onlyKeys(declaration, FIELDS);
  // The SDK says 128 characters, and Vertex 64.
  yield* mustMatch("name", declaration.name, /^[a-zA-Z_][a-zA-Z0-9_.:-]{0,63}$/);
  yield* fieldTypes(declaration, { description: "string" });
  for (const field of ["parameters", "response"]) {
    if (field in declaration && `${field}JsonSchema` in declaration) yield `${field} excludes ${field}JsonSchema`;
  }
  for (const [field, rules] of Object.entries({ parameters: openApiRules, parametersJsonSchema: geminiSchemaRules })) {
    const schema = declaration[field];
    if (isObject(schema)) yield* rules(schema);
    else if (field in declaration) yield `${field} must be a schema object`;
  }
}

function* eitherDialectRules(root: JsonObject): Iterable<string> {
  // No source shows a root union being accepted.
  yield* notAtRoot(root, words("oneOf anyOf allOf"));
  const levels = deepest(root, (node) => !("$ref" in node));
  yield* atMost(32, "levels", levels);
  yield* atMost(
    960,
    "in the sum of maxItems",
    totalPerUse(root, (node) => Number(node.maxItems ?? 0)),
  );
  yield* atEveryNode(root, function* (node) {
    yield* undeclaredRequired(node);
    if (listOf(node.enum).includes("")) yield "an enum member must not be empty";
    for (const key of keysOf(node.properties)) yield* mustMatch("property key", key, /^[a-zA-Z_][a-zA-Z0-9_]{0,63}$/);
  });
}

/** Sources conflict on whether a nullable value ends a loop, so it does not. */
function isUnavoidable(from: JsonObject, step: Place): boolean {
  if (step.keyword === "properties") return listOf(from.required).includes(step.key);
  if (step.keyword === "items") return Number(from.minItems ?? 0) > 0;
  return true;
}

function* openApiRules(root: JsonObject): Iterable<string> {
  if (root.type !== "object" && root.type !== "OBJECT") yield 'the root must have type "object"';
  yield* eitherDialectRules(root);
  yield* atEveryNode(root, openApiNodeRules);
  // Catches fields of the wrong type, which no protobuf parser would take either.
  yield* metaSchemaRules(fromOpenApi(root));
}

function* openApiNodeRules(node: JsonObject): Iterable<string> {
  yield* onlyKeys(node, OPENAPI_FIELDS, "in parameters");
  yield* fieldTypes(node, { nullable: "boolean" });
  if (childrenOf(node).some(({ schema }) => !isObject(schema))) yield "a boolean schema is not allowed";
  if ("anyOf" in node) {
    yield* onlyKeys(node, ["anyOf"], "beside anyOf");
    return;
  }
  if (typeof node.type !== "string" || !OPENAPI_TYPES.includes(node.type)) {
    yield "a schema must have one type, other than null";
  }

  const type = String(node.type).toLowerCase();
  if (type === "array" && !isObject(node.items)) yield "an array must have items, as one schema";
  if (type === "object" && keysOf(node.properties).length === 0) yield "an object must have at least one property";
  if (type !== "object" && ("properties" in node || "required" in node)) {
    yield "properties and required are only for objects";
  }

  const members = listOf(node.enum);
  if ("enum" in node && type !== "string") yield "enum is only for strings";
  if (members.some((member) => typeof member !== "string")) yield "enum members must be strings";
  if (node.format === "enum") {
    if (members.length === 0) yield "format enum needs members";
  } else if (type === "string" && "format" in node && node.format !== "date-time") {
    yield `format ${node.format} is not supported`;
  }
}
