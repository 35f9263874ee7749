import { isEmpty, type JsonObject } from "../../../src/base/json.js";
import { type Answer, type Envelope, type Profile, toProfile } from "../../../src/profile/profile.js";
import { type Content, keepMedia, mediaOf, textOf } from "../../../src/results/content.js";
import type { Field, PlainApi } from "../../envelope.js";
import { GEMINI_MEDIA } from "../../media.js";
import { type ProfileOptions, requireOptions, withOptions } from "../../rules.js";
import { GEMINI, GEMINI_OUTPUT } from "../dialects.js";
import { INTERACTIONS_MESSAGES } from "./messages.js";
import { type JoinedInteraction, joinEvents } from "./stream.js";

interface FunctionTool {
  type: "function";
  name: string;
  description?: string;
  parameters: JsonObject;
}

type Item = { type: "text"; text: string } | { type: "image" | "document"; mime_type: string; data: string };

interface FunctionResult {
  type: "function_result";
  call_id: string;
  name: string;
  result: string | Item[];
  is_error?: true;
}

/** The types of Gemini's Interactions API, as in `Toolset<GeminiInteractions>`. */
export interface GeminiInteractions extends PlainApi {
  definition: FunctionTool;
  tool: FunctionTool;
  response: { steps: readonly object[] | undefined } | { id: string; status: string; output?: never };
  reply: FunctionResult;
  /** For `response_format`. */
  format: { type: "text"; mime_type: "application/json"; schema: JsonObject };
  joined: JoinedInteraction<this["given"]>;
  turn: Field<Field<this["given"], "steps">, number>;
  message: { type: "user_input"; content: { type: "text"; text: string }[] };
  entry: this["reply"] | this["message"];
  /** For `generation_config.tool_choice`. */
  choice: "auto" | "any" | "none" | { allowed_tools: { mode: "any"; tools: string[] } };
}

const envelope: Envelope<GeminiInteractions> = {
  define: ({ strict, ...tool }) => ({ type: "function", ...tool }),
  list: (definitions) => [...definitions],
  messages: INTERACTIONS_MESSAGES,
  join: joinEvents,
  say: (text) => ({ type: "user_input", content: [{ type: "text", text }] }),
  choice: (choice) =>
    typeof choice === "object"
      ? { allowed_tools: { mode: "any", tools: [choice.name] } }
      : choice === "required"
        ? "any"
        : choice,
  mediaTypes: ["image/png", "image/jpeg", "image/webp", "application/pdf"],
  mediaLimits: GEMINI_MEDIA,
  output: { format: (schema) => ({ type: "text", mime_type: "application/json", schema }), dialect: GEMINI_OUTPUT },
  reply: (answers) => answers.map(toResult),
};

function toResult({ id = "", wireName, content, isError }: Answer): FunctionResult {
  const kept = keepMedia(content, envelope.mediaTypes);
  const result = isEmpty(mediaOf(kept)) ? textOf(kept) : kept.map(toItem);
  return { type: "function_result", call_id: id, name: wireName, result, ...(isError && { is_error: true }) };
}

function toItem(piece: Content): Item {
  if (typeof piece === "string") return { type: "text", text: piece };
  return {
    type: piece.mimeType === "application/pdf" ? "document" : "image",
    mime_type: piece.mimeType,
    data: piece.data,
  };
}

/**
 * Gemini's Interactions API. Send `tools` with every request, also beside `previous_interaction_id`.
 *
 * @example
 * createToolset(tools, geminiInteractions());
 */
export function geminiInteractions(options: ProfileOptions = {}): Profile<GeminiInteractions> {
  requireOptions(options, [], "geminiInteractions");
  return toProfile({ name: "Gemini Interactions", envelope, ...withOptions({ dialect: GEMINI }, options) });
}
