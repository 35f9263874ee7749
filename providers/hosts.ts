// What the server in front of a model adds to the rules. A model's id does not tell its host.

import { OLLAMA } from "./ollama/dialects.js";
import type { Rules } from "./rules.js";

/** A service or a local server that speaks OpenAI's format, and has rules of its own. */
export type Host = "azure" | "groq" | "cerebras" | "llama.cpp" | "ollama" | "vllm";

/** One record for each host. Its `strictDialect` only adds to a family's. */
export const HOSTS: Record<Host, Rules> = {
  // From "Structured outputs" in MicrosoftDocs/azure-ai-docs.
  azure: {
    dialect: {},
    strictDialect: {
      // No bound, pattern or format.
      keywords: ["title"],
      formats: [],
      // Five levels are allowed, and the last is kept for `{"set_null": true}`.
      maxDepth: 4,
      perSchema: { properties: 100 },
    },
  },
  groq: {
    dialect: {
      // It fails the request on a call that breaks the schema, as a padded null would (groq/groq-typescript#28).
      optional: "nullable",
      // "'required' present but 'properties' is missing" (usestrix/strix#1088)
      declaresRequired: true,
      lacksEmptyRequired: true,
      // "'tools' : maximum number of items is 128"
      maxTools: 128,
      // A recorded request with an empty `required` beside `properties` was taken.
      disputed: { lacksEmptyRequired: undefined },
    },
    // "property 'refusal' is unsupported". OpenAI's SDK adds that one to every message that it joins from a stream.
    refusedFields: ["reasoning_content", "refusal", "annotations", "audio"],
  },
  // From inference-docs.cerebras.ai/capabilities/structured-outputs, RooCodeInc/Roo-Code#10334 and livekit/agents#3134.
  cerebras: {
    // "Unsupported JSON schema fields"
    dialect: { refusedKeywords: ["minItems", "maxItems"] },
    // "Tools with mixed values for 'strict' are not allowed."
    uniformStrict: true,
  },
  // Measured on build 9222. It turns schemas into a grammar, and one tool that it cannot turn costs all tools theirs.
  "llama.cpp": {
    dialect: {
      // "Pattern must start with '^' and end with '$'"
      anchorsPatterns: true,
      // `\d` or `[\-]` loses the grammar, and `.` lets a bare quote into the JSON.
      grammarPatterns: true,
      // So does a count of about 2,000.
      highest: { minLength: 1_999, maxLength: 1_999, minItems: 1_997, maxItems: 1_997 },
    },
  },
  ollama: { dialect: OLLAMA, strictDialect: "Sent without strict, which Ollama ignores.", ignoresMedia: true },
  // Its parsers for calls in XML read a value by its `type`, and leave a string where there is none or
  // only a `$ref` (vllm-project/vllm#36032, #47557).
  vllm: { dialect: { needsTypes: true, nullInType: true, lacksReferences: true } },
};
