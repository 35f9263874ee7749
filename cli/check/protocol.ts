import { specTypeSchemas } from "@modelcontextprotocol/client";
import { AjvJsonSchemaValidator } from "@modelcontextprotocol/client/validators/ajv";
import { copyJson, isObject, type JsonObject, toPointer } from "../../src/base/json.js";
import type { McpTool } from "../../src/base/mcp.js";
import { clip, messageOf, oneLine, quote } from "../../src/base/text.js";
import { faultInHeaderMarks } from "../../src/mcp/header-marks.js";
import { eachSchema } from "../../src/schema/traverse.js";
import { hasName } from "../../src/tool/parse.js";
import type { Fault, Rejection } from "./rules.js";
import { valueFaults } from "./values.js";

/** What makes an MCP host refuse the list or a call, whichever model it uses. */
export function findHostRejections(tools: readonly unknown[], strayLine: string | undefined): Rejection[] {
  const hostValidator = new AjvJsonSchemaValidator();
  const found = tools.filter(hasName).flatMap((tool) => {
    const { name, inputSchema, outputSchema } = tool;
    const faults = [...fieldFaults(tool), ...outputFaults(outputSchema, hostValidator)];
    faults.push(...valueFaults(inputSchema, ""), ...valueFaults(outputSchema, "/outputSchema"));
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
    // One that has met an `$id` does not look at another schema with the same.
    ("$id" in copy ? new AjvJsonSchemaValidator() : hostValidator).getValidator(copy);
  } catch (error) {
    yield { ...fault, problem: `it does not compile: ${clip(oneLine(messageOf(error)), 200)}` };
  }
}
