import type { Tool } from "ai";
import { requireOption } from "../../base/errors.js";
import { isObject, mapValues } from "../../base/json.js";
import type { McpResult } from "../../base/mcp.js";
import { mapSubschemas } from "../../schema/keywords.js";
import type { Schema } from "../../schema/schema.js";
import type { ConvertedTool } from "../../tool/convert.js";
import type { Call } from "../../toolset/call.js";
import { asSent, type Bridge, type Framework, fingerprintNow, requireSupport } from "../bridge.js";
import { type Turn, turnOf } from "../turn.js";
import { approvalIn, markInput } from "./approvals.js";
import { resultOrThrow, toModelOutput } from "./result.js";
import { argumentsOfSearch, isProviderSearch } from "./search.js";

const MASTRA: Framework = { name: "Mastra", searches: [], hasApprovals: false };

interface MastraMessage {
  content: { parts: { toolInvocation?: { state: string } }[] };
}

/** Its input is untyped, since the schema is known only at run time. */
export type AiSdkTool = Tool<unknown, unknown>;

/** One tool whose schema goes out as it is, and whose calls go to the toolset. */
export function toAiSdkTool({ definition, conversion }: ConvertedTool, bridge: Bridge): AiSdkTool {
  const { name, description, strict } = definition;
  const { offer } = bridge;
  const { hasApprovals } = offer().settings.permissions;
  const isSearch = isProviderSearch(offer(), name);
  const fingerprint = fingerprintNow(offer(), name);
  const decode = (input: unknown, id?: string): Call =>
    bridge.decode({ id, name, arguments: asSent(isSearch ? argumentsOfSearch(input) : input) });
  const validate = (input: unknown): object => ({
    success: true,
    value: markInput(input, (clean) => hasApprovals && (fingerprint ?? Reflect.get(decode(clean), "fingerprint"))),
  });
  const kind = isSearch
    ? ({
        type: "provider",
        id: "openai.tool_search",
        isProviderExecuted: false,
        args: { execution: "client", description, parameters: definition.parameters },
        // Of a provider's tool, Mastra reads this and not the schema's `jsonSchema.input`.
        parameters: () => requireSupport(MASTRA, offer()),
      } as const)
    : ({ type: "dynamic", ...(description && { description }), strict } as const);
  const tool: AiSdkTool = {
    ...kind,
    inputSchema: toInputSchema(withSafeNameRules(conversion.schema), validate, bridge),
    onInputAvailable(options) {
      // A throw from `execute` would go to the model. One from here reaches the program.
      requireVersion(options);
      turnIn(options).size++;
    },
    ...(hasApprovals && { needsApproval: (input, { toolCallId }) => bridge.needsApproval(decode(input, toolCallId)) }),
    // A tool is not told how the response ended. The SDK itself runs no call after a cut, a filter or a broken stream.
    async execute(input, options) {
      requireVersion(options);
      const { toolCallId, messages, abortSignal: signal } = options;
      const circumstances = { turn: turnIn(options), signal, fingerprint, ...approvalIn(messages, toolCallId) };
      const shown = await bridge.run(decode(input, toolCallId), circumstances);
      // The provider's search has no form for an error.
      return resultOrThrow(isSearch ? { ...shown, isError: false } : shown);
    },
    toModelOutput(given: unknown) {
      // Mastra passes the output alone.
      const output = isObject(given) && "output" in given && "input" in given ? given.output : given;
      return toModelOutput(output as McpResult, name, bridge);
    },
  };
  if (offer().defers && !offer().isListed(name)) {
    // Read for each request, since the application may yet load the tool.
    const anthropic = {
      get deferLoading() {
        return offer().isListed(name) ? undefined : true;
      },
    };
    tool.providerOptions = { anthropic };
  }
  return tool;
}

/** The SDK gives the calls of one step the same array of messages. Mastra copies that, but has a part for each call. */
function turnIn({ messages = [], getMessages }: { messages?: unknown[]; getMessages?(): MastraMessage[] }): Turn {
  const parts = getMessages?.().at(-1)?.content.parts ?? [];
  const last = parts.at(-1);
  if (!last) return turnOf(messages, messages.length);
  const size = parts.filter(({ toolInvocation }) => toolInvocation?.state === "call").length;
  return Object.assign(turnOf(last), { size });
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
 * would not do: the SDK closes its objects. `validate` must not decode: its result replaces the wire's arguments
 * in the history.
 */
function toInputSchema(jsonSchema: Schema, validate: unknown, { offer }: Bridge): AiSdkTool["inputSchema"] {
  const forMastra = (): Schema => {
    requireSupport(MASTRA, offer());
    return jsonSchema;
  };
  const marked = {
    [Symbol.for("vercel.ai.schema")]: true,
    jsonSchema,
    validate,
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
