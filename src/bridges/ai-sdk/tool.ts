import type { Tool } from "ai";
import { requireOption } from "../../base/errors.js";
import { isObject, mapValues } from "../../base/json.js";
import type { McpResult } from "../../base/mcp.js";
import { mapSubschemas } from "../../schema/keywords.js";
import type { Schema } from "../../schema/schema.js";
import type { ConvertedTool } from "../../tool/convert.js";
import type { Bridge } from "../bridge.js";
import { resultOrThrow, toModelOutput } from "./result.js";

/** Its input is untyped, since the schema is known only at run time. */
export type AiSdkTool = Tool<unknown, unknown>;

/** One tool whose schema goes out as it is, and whose calls go to the toolset. */
export function toAiSdkTool({ definition, conversion }: ConvertedTool, bridge: Bridge): AiSdkTool {
  const { name, description, strict } = definition;
  return {
    type: "dynamic",
    ...(description && { description }),
    inputSchema: toInputSchema(withSafeNameRules(conversion.schema), bridge),
    strict,
    // A throw from `execute` would go to the model. One from here reaches the program.
    onInputAvailable: requireVersion,
    // The SDK calls this only for a response that finished.
    async execute(input, options) {
      requireVersion(options);
      const call = bridge.decode(name, input, options.toolCallId);
      return resultOrThrow(await bridge.run(call, options.abortSignal), bridge);
    },
    toModelOutput(given: unknown) {
      // Mastra passes the output alone.
      const output = isObject(given) && "output" in given && "input" in given ? given.output : given;
      return toModelOutput(output as McpResult, name, bridge);
    },
  };
}

/** `ai` is never imported, so its version shows only in what it passes: 7 has renamed `experimental_context`. */
function requireVersion(options: object): void {
  requireOption(
    !("experimental_context" in options),
    "toolwire/ai-sdk needs ai 7.1.5 or later, and was called by ai 5 or 6. Upgrade it: npm install ai@7",
  );
}

/**
 * What the SDK's `jsonSchema()` gives, made here because CommonJS on Node 20 cannot load `ai`. A Standard Schema alone
 * would not do: the SDK closes its objects. It has no `validate`, whose result would replace the wire's arguments in
 * the history.
 */
function toInputSchema(jsonSchema: Schema, { offer }: Bridge): AiSdkTool["inputSchema"] {
  const forMastra = (): Schema => {
    requireOption(
      !offer().search,
      "Mastra copies an agent's tools, so tool_search could load none. Leave out search, and offer fewer tools with allow.",
    );
    return jsonSchema;
  };
  const marked = {
    [Symbol.for("vercel.ai.schema")]: true,
    jsonSchema,
    validate: undefined,
    // For Mastra, which would otherwise check the arguments itself, and refuse what toolwire can mend.
    "~standard": {
      version: 1,
      vendor: "toolwire",
      validate: (value: unknown) => ({ value }),
      jsonSchema: { input: forMastra, output: forMastra },
    },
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
