import { showPath } from "../arguments/refusal.js";
import { requireKnownKeys, requireOption } from "../base/errors.js";
import { copyJson, isBlank, isObject } from "../base/json.js";
import { isFarTooDeep } from "../base/json-text.js";
import type { Note } from "../base/notes.js";
import { clip, joinText, messageOf, quote } from "../base/text.js";
import { type ModelResponse, readResponse } from "../messages/read.js";
import type { Issue } from "../policy/issues.js";
import { type Api, type Profile, providerOf } from "../profile/profile.js";
import { type InferOutput, jsonSchemaOf, validateAtOnce } from "../schema/standard.js";
import { notesOn } from "./convert.js";
import { decodeArguments } from "./decode.js";
import { type ConvertedOutput, convertOutput, outputDialectOf, WRAPPER_KEY } from "./output-schema.js";

/** Why a response holds no valid answer. `message` can be sent to the model, and `issues` point into what it wrote. */
export interface OutputError {
  code: "refused" | "incomplete" | "invalid-json" | "invalid-output" | "too-large";
  message: string;
  issues: Issue[];
}

/** The model's answer, valid under the original schema, or why there is none. */
export type OutputResult<Value = unknown> = { ok: true; value: Value } | { ok: false; error: OutputError };

/** One schema for a model's answer on one provider: what to request, and the function that reads the response. */
export interface AdaptedOutput<Types extends Api = Api, Value = unknown> {
  /** The value of `text.format`, `response_format` or `output_config.format`. On Gemini, fields to spread into `config`. */
  readonly format: Types["format"];
  /** All that was relaxed or renamed. */
  readonly notes: Note[];
  /** Reads the answer from a finished response. */
  decode(response: Types["response"]): OutputResult<Value>;
}

/**
 * Rewrites a schema for a provider's structured output, together with the inverse of that rewrite. It takes JSON Schema,
 * or a schema from Zod 4, Valibot or ArkType, which gives `value` its type.
 *
 * @example
 * const output = adaptOutput(z.array(z.string()), openaiResponses());
 * const result = output.decode(await openai.responses.create({ model, input, text: { format: output.format } }));
 * if (result.ok) console.log(result.value.length);
 */
export function adaptOutput<Given extends object, Types extends Api>(
  schema: Given,
  profile: Profile<Types>,
  options: { name?: string | undefined } = {},
): AdaptedOutput<Types, InferOutput<Given>> {
  const provider = providerOf(profile);
  const { envelope } = provider;
  const { output } = envelope;
  requireOption(
    output,
    `This profile of ${provider.name} has no structured output. Ask for the answer as a call to a tool.`,
  );
  requireKnownKeys(options, ["name"], "adaptOutput's options");
  const { name = "answer" } = options;
  requireOption(
    typeof name === "string" && /^[\w-]{1,64}$/.test(name),
    "name must be 1 to 64 letters, digits, _ or -.",
  );

  const converted = convertOutput(jsonSchemaOf(schema, "adaptOutput's schema"), name, outputDialectOf(provider));
  const { parameters, description: addendum } = converted.tool.definition;
  const description = joinText(parameters.description as string | undefined, addendum);
  return {
    // A copy each time, since `@google/genai` edits the schemas that it is given.
    get format() {
      return copyJson(output.format({ ...parameters, ...(description && { description }) }, name));
    },
    notes: [
      ...notesOn({ ...converted.tool, wireName: name }),
      ...(provider.notes ?? []).map((found) => ({ tool: name, ...found })),
    ],
    decode(response) {
      const turn = readResponse(response, provider);
      const result = faultIn(turn) ?? decodeAnswer(turn.answer ?? turn.text, converted, schema);
      return result as OutputResult<InferOutput<Given>>;
    },
  };
}

/** Asked before the text is parsed, since the start of an answer can be valid JSON too. */
function faultIn({ ending, reason, refusal, calls, text, answer = text }: ModelResponse): OutputResult | undefined {
  if (ending === "blocked") return failure("refused", `The answer was refused: ${quote(refusal || reason, 1_000)}.`);
  if (ending !== "finished") return failure("incomplete", `The answer was not finished (${quote(reason)}).`);
  if (calls.length > 0) return failure("incomplete", "There is no answer yet: the response calls tools.");
  return isBlank(answer) ? failure("incomplete", "The response holds no answer.") : undefined;
}

const TOO_LARGE = "The answer is too large, or nested too deeply.";

function decodeAnswer(text: string, { tool, isWrapped }: ConvertedOutput, schema: object): OutputResult {
  if (isFarTooDeep(text)) return failure("too-large", TOO_LARGE);
  let written: unknown;
  try {
    written = JSON.parse(text);
  } catch (error) {
    return failure("invalid-json", `The answer is not valid JSON (${clip(messageOf(error), 160)}).`);
  }
  if (!isObject(written)) return invalid([{ path: "", message: "must be one JSON object" }]);
  const decoded = decodeArguments(tool, written);
  if (!decoded.ok) {
    const { code, issues } = decoded.error;
    return code === "too-large" ? failure(code, TOO_LARGE) : invalid(issues);
  }

  const validated = validateAtOnce(schema, isWrapped ? decoded.arguments[WRAPPER_KEY] : decoded.arguments);
  requireOption(validated, "decode cannot wait for a schema whose checks are async. Run those on its value.");
  if (validated.ok) return validated;
  const root = isWrapped ? `/${WRAPPER_KEY}` : "";
  return invalid(validated.issues.map(({ path, message }) => ({ path: root + path, message })));
}

function invalid(issues: Issue[]): OutputResult {
  const lines = issues.map(({ path, message }) => `\n- ${showPath(path) || "(answer)"}: ${message}`);
  return failure("invalid-output", clip(`The answer does not match its schema:${lines.join("")}`, 2_000), issues);
}

function failure(code: OutputError["code"], message: string, issues: Issue[] = []): OutputResult {
  return { ok: false, error: { code, message, issues } };
}
