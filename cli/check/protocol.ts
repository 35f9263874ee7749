import { specTypeSchemas } from "@modelcontextprotocol/client";
import { AjvJsonSchemaValidator } from "@modelcontextprotocol/client/validators/ajv";
import { copyJson, isObject, type JsonObject, toPointer } from "../../src/base/json.js";
import { DEFAULT_LIMITS } from "../../src/base/limits.js";
import type { McpTool } from "../../src/base/mcp.js";
import { orSchemaError, SchemaError } from "../../src/base/notes.js";
import { clip, messageOf, oneLine, quote } from "../../src/base/text.js";
import { faultInHeaderMarks } from "../../src/mcp/header-marks.js";
import { Policy } from "../../src/policy/policy.js";
import { propertySchema } from "../../src/schema/children.js";
import { isNothing, membersOf, type Schema } from "../../src/schema/schema.js";
import { shapesOf } from "../../src/schema/shapes.js";
import { eachSchema } from "../../src/schema/traverse.js";
import { hasName } from "../../src/tool/parse.js";
import type { Fault } from "./rules.js";
import type { Rejection } from "./tools.js";

/** What makes an MCP host refuse the list or a call, whichever model it uses. */
export function findHostRejections(tools: readonly unknown[], strayLine: string | undefined): Rejection[] {
  const hostValidator = new AjvJsonSchemaValidator();
  const found = tools.filter(hasName).flatMap((tool) => {
    const { name, inputSchema, outputSchema } = tool;
    const faults = [...fieldFaults(tool), ...outputFaults(outputSchema, hostValidator), ...valueFaults(inputSchema)];
    for (const fault of valueFaults(outputSchema)) faults.push({ ...fault, path: `/outputSchema${fault.path}` });
    return faults.map((fault) => ({ tool: name, ...fault }));
  });
  if (strayLine !== undefined) {
    const problem = `it writes ${quote(strayLine)} on stdout, where a host expects only messages`;
    found.push({ tool: "*", rule: "stdout", path: "", problem, fix: "log to stderr" });
  }
  return found.map((fault) => ({ provider: "mcp", disputed: false, ...fault }));
}

/** For one field of the wrong type, the MCP SDKs refuse the whole list. For an invalid mark, they leave the tool out. */
function* fieldFaults(tool: McpTool): Generator<Fault> {
  const { properties } = isObject(tool.inputSchema) ? tool.inputSchema : ({} as JsonObject);
  for (const [key, schema] of Object.entries(properties ?? {})) {
    if (typeof schema !== "boolean") continue;
    const problem = "a property's schema must be an object";
    yield { rule: "invalid-tool", path: toPointer(["properties", key]), problem, fix: "write {} for any value" };
  }
  const problem = faultInHeaderMarks(tool.inputSchema);
  if (problem) yield { rule: "header-mark", path: "", problem, fix: "correct or remove the mark" };
  // The schemas have rules of their own, and a deep one would overflow the stack here.
  const fields = { ...tool, inputSchema: { type: "object" }, outputSchema: undefined };
  for (const issue of specTypeSchemas.Tool["~standard"].validate(fields).issues ?? []) {
    const keys = (issue.path ?? []).map(String);
    const rule = keys[0] === "annotations" ? "annotations" : "invalid-tool";
    yield { rule, path: toPointer(keys), problem: issue.message, fix: "correct it, or leave it out" };
  }
}

/** A host compiles the schema, and fails the list or each call if it cannot. */
function* outputFaults(schema: unknown, hostValidator: AjvJsonSchemaValidator): Generator<Fault> {
  if (schema === undefined) return;
  const fault = { rule: "output-schema", path: "/outputSchema", fix: "correct it, or leave it out" } as const;
  if (!isObject(schema) || schema.type !== "object" || !Object.values(schema.properties ?? {}).every(isObject)) {
    yield { ...fault, problem: 'before MCP 2026-07-28 it must have "type": "object", and an object for each property' };
    return;
  }
  try {
    // A format never fails it, and Ajv would print an unknown one's name, as the server wrote it, to the console.
    const copy = copyJson(schema);
    eachSchema(copy, (node) => typeof node.format === "string" && delete node.format);
    hostValidator.getValidator(copy);
  } catch (error) {
    yield { ...fault, problem: `it does not compile: ${clip(oneLine(messageOf(error)), 200)}` };
  }
}

/** Defaults that their own schema refuses, and schemas that refuse everything. */
function valueFaults(inputSchema: unknown): (Fault & { disputed?: boolean })[] {
  const source = { name: "", inputSchema: inputSchema as JsonObject };
  const policy = isObject(inputSchema) && orSchemaError(() => new Policy(source, {}, DEFAULT_LIMITS, () => {}));
  if (!policy || policy instanceof SchemaError) return [];
  const faults: ReturnType<typeof valueFaults> = [];
  const validator = policy.createValidator();
  const visit = (base: string) => (node: JsonObject, pointer: string) => {
    const path = base + pointer;
    const isRefused = (value: unknown): boolean => !validator.accepts(node, value);
    const shapes = node.allOf ? shapesOf(node) : [node];
    const clash = shapes.every(clashIn)
      ? shapes.map(clashIn)[0]
      : membersOf(node)?.every(isRefused) && "both its members and its other keywords";
    if (clash) faults.push({ rule: "unsatisfiable", path, problem: `no value fits ${clash}`, fix: "loosen one" });
    else if (node.default !== undefined && isRefused(node.default)) {
      const problem = `its default, ${clip(JSON.stringify(node.default), 60)}, is not valid under it`;
      const fix = "correct or remove the default, or allow that value";
      // Many servers write a null there for "none", and only a host that fills in defaults trips on it.
      faults.push({ rule: "default", path, problem, fix, disputed: node.default === null });
    }
  };
  eachSchema(policy.document.root, visit(""));
  for (const { name, schema } of policy.document.definitions) eachSchema(schema, visit(`/$defs/${name}`));
  return faults;
}

const RANGES = [
  ...["Length", "Items", "Properties", "Contains"].map((what) => [`min${what}`, `max${what}`] as const),
  ...["minimum", "exclusiveMinimum"].flatMap((low) => [[low, "maximum"] as const, [low, "exclusiveMaximum"] as const]),
];

function clashIn(node: Schema): string | undefined {
  const barred = node.required?.find((key) => isNothing(propertySchema(node, key)));
  if (barred !== undefined) return `it, since ${quote(barred)} is both required and not allowed`;
  const step = node.type === "integer" ? Number(node.multipleOf ?? 1) : undefined;
  const clash = RANGES.find(([lower, upper]) => {
    const [low, high] = [Number(node[lower]), Number(node[upper])];
    const [skipsLow, skipsHigh] = [lower.startsWith("exclusive"), upper.startsWith("exclusive")];
    const least = step ? step * (skipsLow ? Math.floor(low / step) + 1 : Math.ceil(low / step)) : low;
    return least > high || (least === high && (skipsHigh || (skipsLow && !step)));
  });
  return clash?.map((keyword) => `"${keyword}": ${node[keyword]}`).join(" and ");
}
