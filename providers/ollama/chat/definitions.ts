import type { JsonObject } from "../../../src/base/json.js";
import { type Answer, type Envelope, type Profile, toProfile } from "../../../src/profile/profile.js";
import { mediaOf, textOf } from "../../../src/results/content.js";
import { contentOf, type Field, type PlainApi } from "../../envelope.js";
import { type ProfileOptions, requireOptions, withOptions } from "../../rules.js";
import { OLLAMA } from "../dialects.js";
import { OLLAMA_MESSAGES } from "./messages.js";
import { joinLines } from "./stream.js";

interface Tool {
  type: "function";
  function: { name: string; description?: string; parameters: { type: "object" } };
}

interface ToolMessage {
  role: "tool";
  tool_name: string;
  tool_call_id?: string;
  content: string;
  images?: string[];
}

type ToolCall = { id: string; function: { name: string; arguments: JsonObject } };

/** The types of Ollama's `/api/chat`, as in `Toolset<OllamaChat>`. */
export interface OllamaChat extends PlainApi {
  definition: Tool;
  tool: Tool;
  response: { message: object; done?: boolean | undefined };
  reply: ToolMessage;
  format: { type: "object" };
  joined: this["given"];
  turn: Field<this["given"], "message">;
  message: { role: "user"; content: string };
  entry: ToolMessage | { role: string; content: string; images?: string[]; tool_calls?: ToolCall[] };
  choice: never;
}

function toMessage(answer: Answer, mediaTypes: readonly string[]): ToolMessage {
  const content = contentOf(answer, mediaTypes);
  const images = mediaOf(content).map(({ data }) => data);
  const { id, wireName: tool_name } = answer;
  return {
    role: "tool",
    tool_name,
    ...(id && { tool_call_id: id }),
    content: textOf(content),
    ...(images.length > 0 && { images }),
  };
}

function envelopeFor(mediaTypes: readonly string[]): Envelope<OllamaChat> {
  return {
    define: ({ strict, ...tool }) => ({ type: "function", function: tool }),
    list: (definitions) => [...definitions],
    messages: OLLAMA_MESSAGES,
    join: joinLines,
    say: (content) => ({ role: "user", content }),
    choice: () => undefined,
    mediaTypes,
    output: { format: (schema) => schema },
    reply: (answers) => answers.map((answer) => toMessage(answer, mediaTypes)),
  };
}

/** The options of `ollamaChat`. Without `images`, a result's images are only named, since many of its models refuse them. */
export type OllamaOptions = ProfileOptions;

/**
 * Ollama's own chat API, as the `ollama` package speaks it.
 *
 * @example
 * const response = await ollama.chat({ model, messages, tools: createToolset(tools, ollamaChat()).tools });
 */
export function ollamaChat(options: OllamaOptions = {}): Profile<OllamaChat> {
  requireOptions(options, [], "ollamaChat");
  const envelope = envelopeFor(options.images ? ["image/png", "image/jpeg", "image/webp"] : []);
  return toProfile({
    name: "Ollama",
    envelope,
    ...withOptions({ dialect: OLLAMA, textOnly: true, ignoresMedia: true }, options),
  });
}
