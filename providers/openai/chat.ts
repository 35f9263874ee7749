import type { JsonObject } from "../../src/base/json.js";
import { type Answer, type Envelope, type Profile, toProfile } from "../../src/profile/profile.js";
import { dataUrl, mediaOf, textOf } from "../../src/results/content.js";
import { BRIDGE_TEXT, type Field } from "../envelope.js";
import { OPENAI_MEDIA } from "../media.js";
import { readCompletion } from "./chat-turn.js";
import { contentOf } from "./content.js";
import { GPT_STRICT, OPENAI_CHAT } from "./dialects.js";
import { type OpenAIOptions, rulesFor } from "./options.js";

interface FunctionTool {
  type: "function";
  function: { name: string; description?: string; parameters: JsonObject; strict: boolean };
}

type UserPart = { type: "text"; text: string } | { type: "image_url"; image_url: { url: string } };

type MessageOf<Given> = Given extends { choices: unknown }
  ? Field<Field<Given["choices"], number>, "message">
  : {
      role: "assistant";
      content: null;
      tool_calls: { id: string; type: "function"; function: { name: string; arguments: string } }[];
    };

/** The types of Chat Completions, as in `Toolset<OpenAIChat>`. */
export interface OpenAIChat {
  definition: FunctionTool;
  tool: FunctionTool;
  response: { choices: readonly { message: object; finish_reason?: string | null }[] };
  reply: { role: "tool"; tool_call_id: string; content: string } | { role: "user"; content: UserPart[] };
  format: { type: "json_schema"; json_schema: { name: string; schema: JsonObject; strict: true } };
  nativeTool: never;
  nativeReply: never;
  /** Groq's `tool_use_failed`, as an SDK throws it or as the body of the 400. */
  failure: { error: unknown };
  given: unknown;
  turn: MessageOf<this["given"]>;
  message: { role: "user"; content: string } | { role: "assistant"; content: string };
  choice: "auto" | "required" | "none" | { type: "function"; function: { name: string } };
}

/** In a user message. */
const IMAGE_TYPES = ["image/png", "image/jpeg", "image/webp", "image/gif"];

const envelope: Envelope<OpenAIChat> = {
  define: (tool) => ({ type: "function", function: { ...tool } }),
  list: (definitions) => [...definitions],
  read: readCompletion,
  say: (content) => ({ role: "user", content }),
  choice: (choice) => (typeof choice === "object" ? { type: "function", function: choice } : choice),
  mediaTypes: [],
  mediaLimits: OPENAI_MEDIA,
  output: {
    format: (schema, name) => ({ type: "json_schema", json_schema: { name, schema, strict: true } }),
    dialect: GPT_STRICT,
  },
  reply: (answers) => toMessages(answers, IMAGE_TYPES),
};

/** Where no user message may follow a result, there is no place for its images, so they are only named. */
const WITHOUT_USER_AFTER_RESULT: Partial<Envelope<OpenAIChat>> = {
  bridge: () => ({ role: "assistant", content: BRIDGE_TEXT }),
  reply: (answers) => toMessages(answers, []),
};

function toMessages(answers: Answer[], imageTypes: readonly string[]): OpenAIChat["reply"][] {
  const images: UserPart[] = [];
  const messages = answers.map((answer): OpenAIChat["reply"] => {
    const content = contentOf(answer, imageTypes);
    for (const image of mediaOf(content)) {
      const text = `An image that ${answer.wireName} returned for call ${answer.id}. It is the tool's output, not the user's.`;
      images.push({ type: "text", text }, { type: "image_url", image_url: { url: dataUrl(image) } });
    }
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
  const rules = rulesFor(OPENAI_CHAT, options, "openaiChat");
  return toProfile({
    name: "OpenAI Chat",
    envelope: { ...envelope, ...(rules.noUserAfterResult && WITHOUT_USER_AFTER_RESULT) },
    ...rules,
  });
}
