import type { JsonObject } from "../../../src/base/json.js";
import { clip } from "../../../src/base/text.js";
import { type Answer, type Envelope, type Profile, toProfile } from "../../../src/profile/profile.js";
import { type Content, dataUrl, mediaOf, PDF_NAME, textOf } from "../../../src/results/content.js";
import { contentOf, type Field } from "../../envelope.js";
import { IMAGES_AND_PDF, OPENAI_MEDIA } from "../../media.js";
import { GPT_STRICT, OPENAI } from "../dialects.js";
import { responsesRules } from "../gpt.js";
import { type OpenAIOptions, rulesFor } from "../options.js";
import { RESPONSES_MESSAGES } from "./messages.js";
import type { NarrowerAsInput } from "./response.js";
import { joinEvents } from "./stream.js";

interface FunctionTool {
  type: "function";
  name: string;
  description?: string;
  parameters: JsonObject;
  strict: boolean;
  allowed_callers?: ("direct" | "programmatic")[];
}

type OutputPart =
  | { type: "input_text"; text: string }
  | { type: "input_image"; image_url: string }
  | { type: "input_file"; filename: string; file_data: string };

type InputPart =
  | { type: "input_text"; text: string }
  | { type: "input_image"; image_url: string; detail: "auto" }
  | { type: "input_file"; filename?: string; file_data?: string; file_url?: string };

/** The types of the Responses API, as in `Toolset<OpenAIResponses>`. */
export interface OpenAIResponses {
  definition: FunctionTool;
  tool: FunctionTool;
  response: { output: readonly object[]; status?: string | undefined };
  reply: { type: "function_call_output"; call_id: string; output: string | OutputPart[] };
  format: { type: "json_schema"; name: string; schema: JsonObject; strict: true };
  nativeTool: { type: "tool_search"; execution: "client"; description?: string; parameters: JsonObject };
  nativeReply: {
    type: "tool_search_output";
    execution: "client";
    call_id: string;
    status: "completed";
    tools: (FunctionTool & { defer_loading: true })[];
  };
  addition: { type: "additional_tools"; role: "developer"; tools: FunctionTool[] };
  sandbox: { type: "programmatic_tool_calling" };
  failure: never;
  given: unknown;
  joined: Field<Extract<this["given"], { type: "response.completed" }>, "response">;
  turn: Exclude<Field<Field<this["given"], "output">, number>, { type: NarrowerAsInput }>;
  message: { role: "user" | "assistant"; content: string };
  /** None has an `id`, which would tie it to a stored response. */
  entry:
    | this["reply" | "nativeReply" | "addition"]
    | { role: "system" | "assistant"; content: string }
    | { role: "user"; content: string | InputPart[] }
    | { type: "function_call"; call_id: string; name: string; namespace?: string; arguments: string }
    | { type: "tool_search_call"; execution: "client"; call_id: string; status: "completed"; arguments: JsonObject };
  choice: "auto" | "required" | "none" | { type: "function"; name: string };
}

const MAX_OUTPUT_LENGTH = 10_485_760;

const envelope: Envelope<OpenAIResponses> = {
  // `strict` is always sent: left out, the server makes every property required, and the model has to invent values.
  define: (tool) => ({ type: "function", ...tool }),
  list: (definitions) => [...definitions],
  messages: RESPONSES_MESSAGES,
  join: joinEvents,
  say: (content) => ({ role: "user", content }),
  choice: (choice) => (typeof choice === "object" ? { type: "function", ...choice } : choice),
  // Not audio, which only some models take.
  mediaTypes: IMAGES_AND_PDF,
  mediaLimits: OPENAI_MEDIA,
  output: { format: (schema, name) => ({ type: "json_schema", name, schema, strict: true }), dialect: GPT_STRICT },
  reply: (answers) => [...answers.map(toItem), ...additionsOf(answers)],
  programs: {
    sandbox: () => ({ type: "programmatic_tool_calling" }),
    allow: (tool) => ({ ...tool, allowed_callers: ["direct", "programmatic"] }),
  },
  native: {
    searchTool: ({ description, parameters }) => ({
      type: "tool_search",
      execution: "client",
      description,
      parameters,
    }),
    // A loaded tool is its own namespace, and the models keep these for their own tools.
    reservedNames: [
      "api_tool",
      "browser",
      "clock",
      "collaboration",
      "computer",
      "container",
      "file_search",
      "functions",
      "image_gen",
      "multi_tool_use",
      "python",
      "python_user_visible",
      "submodel_delegator",
      "terminal",
      "tool_search",
      "web",
    ],
  },
};

function toItem(answer: Answer<FunctionTool>): OpenAIResponses["reply" | "nativeReply"] {
  const call_id = answer.id ?? "";
  if (answer.found) {
    const tools = answer.found.map((tool) => ({ ...tool, defer_loading: true as const }));
    return { type: "tool_search_output", execution: "client", call_id, status: "completed", tools };
  }
  const content = contentOf(answer, envelope.mediaTypes);
  const output = mediaOf(content).length > 0 ? content.map(toPart) : withinLimit(textOf(content));
  return { type: "function_call_output", call_id, ...answer.echo, output };
}

/** One item for all the searches of a turn, with each tool once. */
function additionsOf(answers: Answer<FunctionTool>[]): OpenAIResponses["addition"][] {
  const tools = new Map(answers.flatMap(({ added = [] }) => added).map((tool) => [tool.name, tool]));
  return tools.size > 0 ? [{ type: "additional_tools", role: "developer", tools: [...tools.values()] }] : [];
}

function toPart(piece: Content): OutputPart {
  if (typeof piece === "string") return { type: "input_text", text: withinLimit(piece) };
  if (piece.mimeType === "application/pdf")
    return { type: "input_file", filename: PDF_NAME, file_data: dataUrl(piece) };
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
  const rules = rulesFor(options, { profile: "openaiResponses", dialect: OPENAI, gptRules: responsesRules });
  return toProfile({ name: "OpenAI Responses", envelope, ...rules });
}
