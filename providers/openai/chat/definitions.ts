import type { JsonObject } from "../../../src/base/json.js";
import { type Answer, type Envelope, type Profile, toProfile } from "../../../src/profile/profile.js";
import { dataUrl, mediaOf, textOf } from "../../../src/results/content.js";
import { contentOf, type Field, type PlainApi } from "../../envelope.js";
import { IMAGES, OPENAI_MEDIA } from "../../media.js";
import { GPT_STRICT, OPENAI_CHAT } from "../dialects.js";
import { chatRules } from "../gpt.js";
import { type OpenAIOptions, rulesFor } from "../options.js";
import { CHAT_MESSAGES, captionOf } from "./messages.js";
import { type JoinedCompletion, joinChunks } from "./stream.js";

interface FunctionTool {
  type: "function";
  function: { name: string; description?: string; parameters: JsonObject; strict: boolean };
}

type UserPart = { type: "text"; text: string } | { type: "image_url"; image_url: { url: string } };

type FilePart = { type: "file"; file: { filename: string; file_data: string } };
type ToolCall = { id: string; type: "function"; function: { name: string; arguments: string } };

type MessageOf<Given> = Given extends { choices: unknown }
  ? Field<Field<Given["choices"], number>, "message">
  : { role: "assistant"; content: null; tool_calls: ToolCall[] };

/** The types of Chat Completions, as in `Toolset<OpenAIChat>`. `step` also takes Groq's `tool_use_failed`, thrown or as a body. */
export interface OpenAIChat extends PlainApi<{ error: unknown }> {
  definition: FunctionTool;
  tool: FunctionTool;
  response: { choices: readonly { message: object; finish_reason?: string | null }[] };
  reply: { role: "tool"; tool_call_id: string; content: string } | { role: "user"; content: UserPart[] };
  format: { type: "json_schema"; json_schema: { name: string; schema: JsonObject; strict: true } };
  joined: JoinedCompletion<this["given"]>;
  turn: MessageOf<this["given"]>;
  message: { role: "user"; content: string } | { role: "assistant"; content: string };
  entry:
    | this["reply"]
    | { role: "system"; content: string }
    | { role: "user"; content: string | (UserPart | FilePart)[] }
    | { role: "assistant"; content: string | null; tool_calls?: ToolCall[] };
  choice: "auto" | "required" | "none" | { type: "function"; function: { name: string } };
}

const envelope: Omit<Envelope<OpenAIChat>, "reply"> = {
  define: (tool) => ({ type: "function", function: { ...tool } }),
  list: (definitions) => [...definitions],
  join: joinChunks,
  say: (content) => ({ role: "user", content }),
  messages: CHAT_MESSAGES,
  choice: (choice) => (typeof choice === "object" ? { type: "function", function: choice } : choice),
  mediaTypes: [],
  mediaLimits: OPENAI_MEDIA,
  output: {
    format: (schema, name) => ({ type: "json_schema", json_schema: { name, schema, strict: true } }),
    dialect: GPT_STRICT,
  },
};

function toMessages(answers: Answer[], imageTypes: readonly string[]): OpenAIChat["reply"][] {
  const images: UserPart[] = [];
  const messages = answers.map((answer): OpenAIChat["reply"] => {
    const content = contentOf(answer, imageTypes);
    for (const image of mediaOf(content)) {
      images.push(
        { type: "text", text: captionOf(answer.wireName, answer.id) },
        { type: "image_url", image_url: { url: dataUrl(image) } },
      );
    }
    // The old `function_call` has a role of its own for its result. No request with `tools` gets one, so it has no type.
    if (answer.echo) return { ...answer.echo, name: answer.wireName, content: textOf(content) } as never;
    return { role: "tool", tool_call_id: answer.id ?? "", content: textOf(content) };
  });
  // A tool message holds text only, and nothing may come between two of them.
  return images.length > 0 ? [...messages, { role: "user", content: images }] : messages;
}

/**
 * OpenAI's Chat Completions API, and gateways that speak it.
 *
 * @example
 * createToolset(tools, openaiChat({ model: "anthropic/claude-sonnet-4.5" }));
 */
export function openaiChat(options: OpenAIOptions = {}): Profile<OpenAIChat> {
  const rules = rulesFor(options, { profile: "openaiChat", dialect: OPENAI_CHAT, gptRules: chatRules });
  // Where no user message may follow a result, there is no place for its images, so they are only named.
  const imageTypes = rules.noUserAfterResult ? [] : IMAGES;
  const reply = (answers: Answer[]): OpenAIChat["reply"][] => toMessages(answers, imageTypes);
  return toProfile<OpenAIChat>({ name: "OpenAI Chat", envelope: { ...envelope, reply }, ...rules });
}
