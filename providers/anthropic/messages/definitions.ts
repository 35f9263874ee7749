import type { JsonObject } from "../../../src/base/json.js";
import { type Answer, type Envelope, type Profile, toProfile, type WireTool } from "../../../src/profile/profile.js";
import { type Content, keepMedia } from "../../../src/results/content.js";
import type { Field } from "../../envelope.js";
import { ANTHROPIC_MEDIA, IMAGES_AND_PDF } from "../../media.js";
import { ANTHROPIC_STRICT } from "../dialects.js";
import { type AnthropicOptions, rulesFor } from "../options.js";
import { ANTHROPIC_MESSAGES } from "./messages.js";
import { joinEvents } from "./stream.js";

interface Tool {
  name: string;
  description?: string;
  input_schema: WireTool["parameters"];
  strict?: true;
  defer_loading?: true;
  allowed_callers?: ("direct" | typeof SANDBOX.type)[];
}

const SANDBOX = { type: "code_execution_20260120", name: "code_execution" } as const;

type ImageType = "image/jpeg" | "image/png" | "image/gif" | "image/webp";

type Block =
  | { type: "text"; text: string }
  | { type: "image"; source: { type: "base64"; media_type: ImageType; data: string } }
  | { type: "document"; source: { type: "base64"; media_type: "application/pdf"; data: string } }
  | { type: "tool_reference"; tool_name: string };

interface ToolResult {
  type: "tool_result";
  tool_use_id: string;
  content: Block[];
  is_error?: true;
  toolset_name?: string;
}

type EntryBlock =
  | Exclude<Block, { type: "tool_reference" }>
  | { type: "image"; source: { type: "url"; url: string } }
  | { type: "document"; source: { type: "url"; url: string } }
  | { type: "tool_use"; id: string; name: string; input: JsonObject };

type AssistantMessage<Given> = { role: "assistant"; content: Field<Field<Given, "content">, number>[] };

/** The types of Anthropic's Messages API, as in `Toolset<AnthropicMessages>`. */
export interface AnthropicMessages {
  definition: Tool;
  tool: Tool;
  response: { content: readonly object[]; stop_reason?: string | null };
  reply: { role: "user"; content: ToolResult[] };
  format: { type: "json_schema"; schema: WireTool["parameters"] };
  nativeTool: Tool;
  nativeReply: never;
  sandbox: typeof SANDBOX;
  failure: never;
  given: unknown;
  joined: Field<Extract<this["given"], { type: "message_start" }>, "message">;
  turn: AssistantMessage<this["given"]>;
  message: { role: "user"; content: string };
  entry: this["reply"] | { role: "user"; content: EntryBlock[] } | { role: "assistant"; content: EntryBlock[] };
  choice: { type: "auto" } | { type: "any" } | { type: "none" } | { type: "tool"; name: string };
}

function define({ name, description, parameters, strict }: WireTool): Tool {
  return { name, ...(description && { description }), input_schema: parameters, ...(strict && { strict }) };
}

const envelope: Envelope<AnthropicMessages> = {
  define,
  list: (definitions) => [...definitions],
  messages: ANTHROPIC_MESSAGES,
  join: joinEvents,
  say: (content) => ({ role: "user", content }),
  choice: (choice) =>
    typeof choice === "object" ? { type: "tool", ...choice } : { type: choice === "required" ? "any" : choice },
  mediaTypes: IMAGES_AND_PDF,
  mediaLimits: ANTHROPIC_MEDIA,
  output: { format: (schema) => ({ type: "json_schema", schema }), dialect: ANTHROPIC_STRICT },
  // All results go in the very next message.
  reply: (answers) => [{ role: "user", content: answers.map(toResult) }],
  programs: {
    sandbox: () => ({ ...SANDBOX }),
    name: "code_execution",
    allow: (tool) => ({ ...tool, allowed_callers: ["direct", SANDBOX.type] }),
    refusesStrict: true,
    refusesRecursion: true,
  },
  native: { searchTool: define, deferred: { define: (tool) => ({ ...tool, defer_loading: true }), maxTools: 10_000 } },
};

function toResult({ id = "", content, isError, echo, found = [] }: Answer<Tool>): ToolResult {
  // References cannot be mixed with any other content.
  const references = found.map(({ name }): Block => ({ type: "tool_reference", tool_name: name }));
  // "all content must be type `text` if `is_error` is true"
  const mediaTypes = isError ? [] : envelope.mediaTypes;
  const blocks = references.length > 0 ? references : keepMedia(content, mediaTypes).map(toBlock);
  return { type: "tool_result", tool_use_id: id, ...echo, content: blocks, ...(isError && { is_error: true }) };
}

function toBlock(piece: Content): Block {
  if (typeof piece === "string") return { type: "text", text: piece };
  const { mimeType, data } = piece;
  if (mimeType === "application/pdf")
    return { type: "document", source: { type: "base64", media_type: mimeType, data } };
  return { type: "image", source: { type: "base64", media_type: mimeType as ImageType, data } };
}

/**
 * Anthropic's Messages API. With `strict`, tools are strict in the order given, for as long as the request's budget lasts.
 *
 * @example
 * createToolset(tools, anthropic({ model: "claude-sonnet-4-6" }));
 */
export function anthropic(options: AnthropicOptions = {}): Profile<AnthropicMessages> {
  return toProfile({ name: "Anthropic", envelope, ...rulesFor(options) });
}
