// The shapes that `generateContent` and the Live API share.

import { asString, copyJson, isEmpty, isObject, type JsonObject } from "../../src/base/json.js";
import { joinText } from "../../src/base/text.js";
import type { Answer, WireTool } from "../../src/profile/profile.js";
import { keepMedia, mediaOf, textOf } from "../../src/results/content.js";

/** One entry of `functionDeclarations`. */
export interface Declaration {
  name: string;
  description?: string;
  parametersJsonSchema?: JsonObject;
  /** Its `type` is left untyped: the SDK declares an enum there, which no structural type can match. */
  parameters?: { description?: string; properties?: Record<string, object>; required?: string[] };
}

/** The reply to one call. */
export interface FunctionResponse {
  id?: string;
  name: string;
  response: { output: string } | { error: string };
  parts?: { inlineData: { mimeType: string; data: string } }[];
}

/** A declaration with `parameters`, which takes the OpenAPI dialect. */
export function defineOpenApi({ name, description, parameters }: WireTool): Declaration {
  // "properties: should be non-empty for OBJECT type"
  const takesArguments = isObject(parameters.properties) && !isEmpty(parameters.properties);
  const text = takesArguments ? description : joinText(description, asString(parameters.description));
  return { name, ...(text && { description: text }), ...(takesArguments && { parameters: parameters as object }) };
}

/** The `tools` field. It is a copy, since `@google/genai` edits the declarations that it is given. */
export function listDeclarations(definitions: readonly Declaration[]): { functionDeclarations: Declaration[] }[] {
  return definitions.length > 0 ? [{ functionDeclarations: copyJson([...definitions]) }] : [];
}

/** Media of other types than `mediaTypes` are only named. */
export function toResponse(
  { id, wireName, content, isError }: Answer,
  mediaTypes: readonly string[],
): FunctionResponse {
  const kept = keepMedia(content, mediaTypes);
  const parts = mediaOf(kept).map(({ mimeType, data }) => ({ inlineData: { mimeType, data } }));
  // Always a string: in an object, a `$ref` key would be read as a reference to media.
  const response = isError ? { error: textOf(kept) } : { output: textOf(kept) };
  return { ...(id !== undefined && { id }), name: wireName, response, ...(parts.length > 0 && { parts }) };
}
