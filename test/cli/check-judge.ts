// `toolwire check` and the tests' judge are written apart, and must refuse the same requests.
import { findRejections } from "../../cli/check/tools.js";
import { violations } from "../support/rules/index.js";

const asFunctions = (tools) => tools.map(([fields, parameters]) => ({ type: "function", ...fields, parameters }));

const AS_WRITTEN = {
  "openai-responses": (tools) =>
    tools.map(([fields, parameters]) => ({ type: "function", ...fields, parameters, strict: false })),
  "openai-chat": (tools) =>
    tools.map(([fields, parameters]) => ({ type: "function", function: { ...fields, parameters, strict: false } })),
  anthropic: (tools) => tools.map(([fields, input_schema]) => ({ ...fields, input_schema })),
  gemini: (tools) => [
    { functionDeclarations: tools.map(([fields, parametersJsonSchema]) => ({ ...fields, parametersJsonSchema })) },
  ],
  "gemini-interactions": asFunctions,
  "openai-realtime": asFunctions,
};

/** The providers on which the two are compared. The judges of the others also count what is lost without a word. */
export const JUDGED_PROVIDERS = Object.keys(AS_WRITTEN);

/** The judge also holds the converter to precautions: no provider is known to refuse these. */
const PRECAUTIONS = /x-mcp-header must not|: (description|default) is not allowed beside \$ref/;

function judge(provider, tools) {
  const request = AS_WRITTEN[provider](
    tools.map(({ name, description, inputSchema }) => [{ name, description }, inputSchema]),
  );
  return violations(provider, request).filter((violation) => !PRECAUTIONS.test(violation));
}

/** The lists of tools that only one of the two refuses. */
export function disagreements(provider, lists) {
  return lists.flatMap((tools) => {
    const [ours, theirs] = [findRejections(tools, provider), judge(provider, tools)];
    return ours.length > 0 === theirs.length > 0 ? [] : [{ tool: tools[0].name, ours, theirs }];
  });
}
