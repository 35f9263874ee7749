import { asString, isObject, type JsonObject } from "../../src/base/json.js";
import { clip } from "../../src/base/text.js";
import { type Answer, type Envelope, type Profile, toProfile, type WireCall } from "../../src/profile/profile.js";
import { type Content, mediaOf, textOf } from "../../src/results/content.js";
import { SEARCH_TOOL_NAME } from "../../src/tool/names.js";
import { cutOff, failed, objectsIn, requireResponse } from "../envelope.js";
import { type OpenAIOptions, rulesFor } from "../families.js";
import { OPENAI_MEDIA } from "../media.js";
import { contentOf, dataUrl } from "./content.js";
import { OPENAI } from "./dialects.js";

interface FunctionTool {
  type: "function";
  name: string;
  description?: string;
  parameters: JsonObject;
  strict: boolean;
}

type OutputPart =
  | { type: "input_text"; text: string }
  | { type: "input_image"; image_url: string }
  | { type: "input_file"; filename: string; file_data: string };

/** The types of the Responses API, as in `Toolset<OpenAIResponses>`. */
export interface OpenAIResponses {
  definition: FunctionTool;
  tool: FunctionTool;
  response: { output: readonly object[]; status?: string | undefined };
  reply: { type: "function_call_output"; call_id: string; output: string | OutputPart[] };
  nativeTool: { type: "tool_search"; execution: "client"; description?: string; parameters: JsonObject };
  nativeReply: {
    type: "tool_search_output";
    execution: "client";
    call_id: string;
    status: "completed";
    tools: (FunctionTool & { defer_loading: true })[];
  };
}

const MAX_OUTPUT_LENGTH = 10_485_760;

const envelope: Envelope<OpenAIResponses> = {
  // `strict` is always sent: left out, the server makes every property required, and the model has to invent values.
  define: (tool) => ({ type: "function", ...tool }),
  list: (definitions) => [...definitions],
  calls(response: unknown) {
    requireResponse(isObject(response) && Array.isArray(response.output), "an OpenAI response, with an output array");
    const calls = objectsIn(response.output).flatMap(readCall);
    const status = asString(response.status) ?? "completed";
    if (status === "completed") return calls;
    if (status !== "incomplete") return failed(calls, status);
    const details = response.incomplete_details;
    return cutOff(calls, (isObject(details) && asString(details.reason)) || status);
  },
  // Not audio, which only some models take.
  mediaTypes: ["image/png", "image/jpeg", "image/webp", "image/gif", "application/pdf"],
  mediaLimits: OPENAI_MEDIA,
  reply: (answers) => answers.map(toItem),
  native: {
    searchTool: ({ description, parameters }) => ({
      type: "tool_search",
      execution: "client",
      description,
      parameters,
    }),
  },
};

function readCall(item: JsonObject): WireCall[] {
  const isSearch = item.type === "tool_search_call" && item.execution === "client";
  if (item.type !== "function_call" && !isSearch) return [];
  const own = asString(item.name) ?? "";
  const namespace = asString(item.namespace);
  // A loaded tool is its own namespace. Any other is the application's, and a dot is in no wire name.
  const name = isSearch ? SEARCH_TOOL_NAME : namespace && namespace !== own ? `${namespace}.${own}` : own;
  const call = { id: asString(item.call_id), name, arguments: item.arguments, native: isSearch };
  return item.status === "incomplete" || item.status === "in_progress" ? cutOff([call], item.status) : [call];
}

function toItem(answer: Answer<FunctionTool>): OpenAIResponses["reply" | "nativeReply"] {
  const call_id = answer.id ?? "";
  if (answer.found) {
    const tools = answer.found.map((tool) => ({ ...tool, defer_loading: true as const }));
    return { type: "tool_search_output", execution: "client", call_id, status: "completed", tools };
  }
  const content = contentOf(answer, envelope.mediaTypes);
  const output = mediaOf(content).length > 0 ? content.map(toPart) : withinLimit(textOf(content));
  return { type: "function_call_output", call_id, output };
}

function toPart(piece: Content): OutputPart {
  if (typeof piece === "string") return { type: "input_text", text: withinLimit(piece) };
  if (piece.mimeType === "application/pdf")
    return { type: "input_file", filename: "result.pdf", file_data: dataUrl(piece) };
  return { type: "input_image", image_url: dataUrl(piece) };
}

function withinLimit(text: string): string {
  if (text.length <= MAX_OUTPUT_LENGTH) return text;
  const notice = `\n[cut short: the result had ${text.length} characters, more than this API takes]`;
  return clip(text, MAX_OUTPUT_LENGTH - notice.length) + notice;
}

/**
 * OpenAI's Responses API, and gateways that speak it.
 *
 * @example
 * createToolset(tools, openaiResponses({ strict: true }));
 */
export function openaiResponses(options: OpenAIOptions = {}): Profile<OpenAIResponses> {
  return toProfile({ name: "OpenAI Responses", envelope, ...rulesFor(OPENAI, options, "openaiResponses") });
}
