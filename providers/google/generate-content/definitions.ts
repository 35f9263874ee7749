import { requireOneOf } from "../../../src/base/errors.js";
import type { JsonObject } from "../../../src/base/json.js";
import { type Envelope, type Profile, toProfile } from "../../../src/profile/profile.js";
import type { Field, PlainApi } from "../../envelope.js";
import { GEMINI_MEDIA } from "../../media.js";
import { type ProfileOptions, requireOptions, withOptions } from "../../rules.js";
import { GEMINI, GEMINI_OPENAPI, GEMINI_OUTPUT } from "../dialects.js";
import { type Declaration, defineOpenApi, type FunctionResponse, listDeclarations, toResponse } from "../functions.js";
import { GEMINI_MESSAGES } from "./messages.js";
import { joinChunks } from "./stream.js";

type EntryPart =
  | { text: string }
  | { inlineData: { mimeType: string; data: string } }
  | { functionCall: { id: string; name: string; args: JsonObject }; thoughtSignature?: string };

/** The types of Gemini's `generateContent`, as in `Toolset<GeminiGenerateContent>`. */
export interface GeminiGenerateContent extends PlainApi {
  definition: Declaration;
  tool: { functionDeclarations: Declaration[] };
  response: { candidates?: readonly object[] | undefined; promptFeedback?: object | undefined };
  reply: { role: "user"; parts: { functionResponse: FunctionResponse }[] };
  format: { responseMimeType: "application/json"; responseJsonSchema?: JsonObject; responseSchema?: JsonObject };
  joined: this["given"];
  turn: Field<Field<Field<this["given"], "candidates">, number>, "content">;
  message: { role: "user"; parts: { text: string }[] };
  entry: this["reply"] | { role: "user" | "model"; parts: EntryPart[] };
  /** For `config.toolConfig`. Its `mode` is left untyped, as the `type` of `parameters` is. */
  choice: { functionCallingConfig: { allowedFunctionNames?: string[] } };
}

const MODES = { auto: "AUTO", required: "ANY", none: "NONE" };

const envelope: Omit<Envelope<GeminiGenerateContent>, "define"> = {
  list: listDeclarations,
  messages: GEMINI_MESSAGES,
  join: joinChunks,
  say: (text) => ({ role: "user", parts: [{ text }] }),
  choice(choice) {
    const isNamed = typeof choice === "object";
    const config = {
      mode: MODES[isNamed ? "required" : choice],
      ...(isNamed && { allowedFunctionNames: [choice.name] }),
    };
    return { functionCallingConfig: config };
  },
  mediaTypes: ["image/png", "image/jpeg", "image/webp", "application/pdf"],
  mediaLimits: GEMINI_MEDIA,
  reply: (answers) => [
    { role: "user", parts: answers.map((answer) => ({ functionResponse: toResponse(answer, envelope.mediaTypes) })) },
  ],
};

/** What differs between the two fields that can hold a schema. */
const SPELLINGS = {
  "json-schema": {
    define: ({ parameters, strict, ...tool }) => ({ ...tool, parametersJsonSchema: parameters }),
    output: {
      format: (responseJsonSchema) => ({ responseMimeType: "application/json", responseJsonSchema }),
      dialect: GEMINI_OUTPUT,
    },
  },
  openapi: {
    define: defineOpenApi,
    output: { format: (responseSchema) => ({ responseMimeType: "application/json", responseSchema }) },
  },
} satisfies Record<string, Partial<Envelope<GeminiGenerateContent>>>;

/** The options of `gemini`. */
export type GeminiOptions = NonNullable<Parameters<typeof gemini>[0]>;

/**
 * Gemini's `generateContent`, on the Gemini API and on Vertex. The `"openapi"` dialect fills `parameters`,
 * for where `parametersJsonSchema` is not taken.
 *
 * @example
 * createToolset(tools, gemini());
 */
export function gemini(
  options: ProfileOptions & { dialect?: "json-schema" | "openapi" | undefined } = {},
): Profile<GeminiGenerateContent> {
  requireOptions(options, ["dialect"], "gemini");
  const { dialect = "json-schema" } = options;
  requireOneOf(dialect, Object.keys(SPELLINGS), "dialect");
  const rules = withOptions({ dialect: dialect === "openapi" ? GEMINI_OPENAPI : GEMINI }, options);
  return toProfile<GeminiGenerateContent>({
    name: "Gemini",
    envelope: { ...envelope, ...SPELLINGS[dialect] },
    ...rules,
  });
}
