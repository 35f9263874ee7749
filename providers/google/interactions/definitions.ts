import { asString, isEmpty, type JsonObject } from "../../../src/base/json.js";
import { type Answer, type Envelope, type Profile, toProfile } from "../../../src/profile/profile.js";
import { objectIn } from "../../../src/profile/replay.js";
import type { Turn } from "../../../src/profile/turn.js";
import { type Content, keepMedia, mediaOf, textOf } from "../../../src/results/content.js";
import { endingOf } from "../../ending.js";
import {
  type CallFormat,
  callsIn,
  type Field,
  hasBlankText,
  isRaw,
  objectsIn,
  requireResponse,
  textIn,
  withCalls,
} from "../../envelope.js";
import { GEMINI_MEDIA } from "../../media.js";
import { type ProfileOptions, requireOptions, withOptions } from "../../rules.js";
import { GEMINI, GEMINI_OUTPUT } from "../dialects.js";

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
export interface GeminiInteractions {
  definition: FunctionTool;
  tool: FunctionTool;
  response: { steps: readonly object[] | undefined } | { id: string; status: string; output?: never };
  reply: FunctionResult;
  /** For `response_format`. */
  format: { type: "text"; mime_type: "application/json"; schema: JsonObject };
  nativeTool: never;
  nativeReply: never;
  failure: never;
  given: unknown;
  turn: Field<Field<this["given"], "steps">, number>;
  message: { type: "user_input"; content: { type: "text"; text: string }[] };
  /** For `generation_config.tool_choice`. */
  choice: "auto" | "any" | "none" | { allowed_tools: { mode: "any"; tools: string[] } };
}

const FUNCTION_CALL: CallFormat = {
  read: ({ type, id, name, arguments: args }) =>
    type === "function_call" ? { id: asString(id), name: asString(name) ?? "", arguments: args } : undefined,
  write: (step, { id, name, arguments: args }) => ({ ...step, id, name, arguments: objectIn(args) }),
};

function read(response: unknown): Turn {
  // One that failed or still runs may have no steps.
  const isInteraction =
    isRaw(response) && (Array.isArray(response.steps) || (asString(response.status) && !("output" in response)));
  requireResponse(isInteraction, "a Gemini interaction, with steps");
  const all = objectsIn(response.steps);
  // A stored interaction opens with its input, whose calls were answered long ago.
  const steps = all.slice(all.findLastIndex(({ type }) => type === "user_input" || type === "function_result") + 1);
  const calls = callsIn(steps, FUNCTION_CALL);
  const reason = asString(response.status) ?? "completed";
  return {
    id: response.id,
    ending: endingOf(reason, calls.length > 0, "aborted"),
    reason,
    calls,
    text: textIn(steps.flatMap((step) => (step.type === "model_output" ? objectsIn(step.content) : []))),
    replay(replayed) {
      const kept = withCalls(steps, FUNCTION_CALL, replayed).filter((step) => !isBlankOutput(step));
      return kept.every(({ type }) => type === "thought") ? [] : kept;
    },
  };
}

function isBlankOutput({ type, content }: JsonObject): boolean {
  return type === "model_output" && objectsIn(content).every(hasBlankText);
}

const envelope: Envelope<GeminiInteractions> = {
  define: ({ name, description, parameters }) => ({
    type: "function",
    name,
    ...(description && { description }),
    parameters,
  }),
  list: (definitions) => [...definitions],
  read,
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
