import type { Tool } from "ai";
import { mapValues } from "../../base/json.js";
import type { McpResult } from "../../base/mcp.js";
import type { Api, Envelope } from "../../profile/profile.js";
import { mapSubschemas } from "../../schema/keywords.js";
import type { Schema } from "../../schema/schema.js";
import type { Outcome, RunContext } from "../../toolset/call.js";
import type { ToolDefinition } from "../../toolset/internal.js";
import { resultOrThrow, toModelOutput } from "./result.js";

/** Its input is untyped, since the schema is known only at run time. */
export type AiSdkTool = Tool<unknown, unknown>;

/** Decodes a call and runs it. */
export type Settle = (sent: { id: string; name: string; arguments: unknown }, context: RunContext) => Promise<Outcome>;

/** One tool whose schema goes out as it is, and whose calls go to `settle`. */
export function toAiSdkTool(
  { name, description, schema, strict }: ToolDefinition,
  envelope: Envelope<Api>,
  settle: Settle,
): AiSdkTool {
  return {
    type: "dynamic",
    ...(description && { description }),
    inputSchema: toInputSchema(schema),
    strict,
    // The SDK calls this only for a response that finished.
    async execute(input, { toolCallId: id, abortSignal: signal }) {
      signal?.throwIfAborted();
      // The SDK has parsed the arguments, so a string must not be parsed a second time.
      const sent = typeof input === "string" ? JSON.stringify(input) : input;
      return resultOrThrow(await settle({ id, name, arguments: sent }, signal ? { signal } : {}));
    },
    toModelOutput: ({ output }) => toModelOutput(output as McpResult, envelope),
  };
}

/**
 * What the SDK's `jsonSchema()` gives, made here because CommonJS on Node 20 cannot load `ai`. A Standard Schema would
 * not do: the SDK closes its objects. It has no `validate`, whose result would replace the wire's arguments in the
 * history.
 */
function toInputSchema(schema: Schema): AiSdkTool["inputSchema"] {
  const marked = {
    [Symbol.for("vercel.ai.schema")]: true,
    jsonSchema: withSafeNameRules(schema),
    validate: undefined,
  };
  return marked as unknown as AiSdkTool["inputSchema"];
}

/** The SDK's OpenAI provider fails the whole request on a `propertyNames` whose own `type` is not just "string". */
function withSafeNameRules(schema: Schema): Schema {
  const copy = mapSubschemas(schema, (child, keyword) => {
    const safe = withSafeNameRules(child);
    return keyword === "propertyNames" && (safe.type ?? "string") !== "string" ? { allOf: [safe] } : safe;
  });
  if (copy.$defs) copy.$defs = mapValues(copy.$defs as Record<string, Schema>, withSafeNameRules);
  return copy;
}
