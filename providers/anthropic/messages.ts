import { asString, isObject, type JsonObject } from "../../src/base/json.js";
import {
  type Answer,
  type Envelope,
  type Profile,
  toProfile,
  type WireCall,
  type WireTool,
} from "../../src/profile/profile.js";
import { type Content, keepMedia } from "../../src/results/content.js";
import { cutOff, failed, objectsIn, requireOptions, requireResponse } from "../envelope.js";
import { ANTHROPIC_MEDIA } from "../media.js";
import { ANTHROPIC, ANTHROPIC_STRICT } from "./dialects.js";

interface Tool {
  name: string;
  description?: string;
  input_schema: WireTool["parameters"];
  strict?: true;
  defer_loading?: true;
}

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
}

/** The types of Anthropic's Messages API, as in `Toolset<AnthropicMessages>`. */
export interface AnthropicMessages {
  definition: Tool;
  tool: Tool;
  response: { content: readonly object[]; stop_reason?: string | null };
  reply: { role: "user"; content: ToolResult[] };
  nativeTool: Tool;
  nativeReply: never;
}

/** Any other reason, such as `max_tokens` or `refusal`, means that the response was cut off. */
const FINISHED = ["tool_use", "end_turn", "stop_sequence", "pause_turn", "compaction"];
const FAILED = ["schema_enforcement_failed"];

function define({ name, description, parameters, strict }: WireTool): Tool {
  return { name, ...(description && { description }), input_schema: parameters, ...(strict && { strict }) };
}

const envelope: Envelope<AnthropicMessages> = {
  define,
  list: (definitions) => [...definitions],
  calls(response: unknown) {
    requireResponse(
      isObject(response) && Array.isArray(response.content),
      "an Anthropic message, with a content array",
    );
    const blocks = objectsIn(response.content);
    // What comes before a fallback block is from a model that then declined.
    const start = blocks.findLastIndex(({ type }) => type === "fallback") + 1;
    const declined = failed(blocks.slice(0, start).flatMap(readCall), "fallback");
    const calls = blocks.slice(start).flatMap(readCall);
    // It is null until a stream has ended.
    const reason = response.stop_reason === null ? "unfinished" : (asString(response.stop_reason) ?? "tool_use");
    if (FINISHED.includes(reason)) return [...declined, ...calls];
    return [...declined, ...(FAILED.includes(reason) ? failed(calls, reason) : cutOff(calls, reason))];
  },
  mediaTypes: ["image/jpeg", "image/png", "image/gif", "image/webp", "application/pdf"],
  mediaLimits: ANTHROPIC_MEDIA,
  // All results go in the very next message.
  reply: (answers) => [{ role: "user", content: answers.map(toResult) }],
  native: { searchTool: define, deferred: { define: (tool) => ({ ...tool, defer_loading: true }), maxTools: 10_000 } },
};

function readCall({ type, id, name, input, toolset_name }: JsonObject): WireCall[] {
  if (type !== "tool_use") return [];
  // A member of one of Anthropic's own toolsets may share a name with one of ours. A dot is in no wire name.
  const prefix = asString(toolset_name) ? `${toolset_name}.` : "";
  return [{ id: asString(id), name: prefix + (asString(name) ?? ""), arguments: input }];
}

function toResult({ id = "", content, isError, found = [] }: Answer<Tool>): ToolResult {
  // References cannot be mixed with any other content.
  const references = found.map(({ name }): Block => ({ type: "tool_reference", tool_name: name }));
  // "all content must be type `text` if `is_error` is true"
  const mediaTypes = isError ? [] : envelope.mediaTypes;
  const blocks = references.length > 0 ? references : keepMedia(content, mediaTypes).map(toBlock);
  return { type: "tool_result", tool_use_id: id, content: blocks, ...(isError && { is_error: true }) };
}

function toBlock(piece: Content): Block {
  if (typeof piece === "string") return { type: "text", text: piece };
  const { mimeType, data } = piece;
  if (mimeType === "application/pdf")
    return { type: "document", source: { type: "base64", media_type: mimeType, data } };
  return { type: "image", source: { type: "base64", media_type: mimeType as ImageType, data } };
}

/** The options of `anthropic`. */
export type AnthropicOptions = NonNullable<Parameters<typeof anthropic>[0]>;

/**
 * Anthropic's Messages API. With `strict`, tools are strict in the order given, for as long as the request's budget lasts.
 *
 * @example
 * createToolset(tools, anthropic());
 */
export function anthropic(options: { strict?: boolean | undefined } = {}): Profile<AnthropicMessages> {
  requireOptions(options, ["strict"], "anthropic");
  return toProfile({
    name: "Anthropic",
    envelope,
    dialect: ANTHROPIC,
    strictDialect: ANTHROPIC_STRICT,
    strict: options.strict,
  });
}
