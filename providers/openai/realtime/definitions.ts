import type { JsonObject } from "../../../src/base/json.js";
import { type Envelope, type Profile, toProfile } from "../../../src/profile/profile.js";
import { textOf } from "../../../src/results/content.js";
import { combineDialects } from "../../../src/wire/dialect.js";
import { contentOf, type PlainApi } from "../../envelope.js";
import { type ProfileOptions, requireOptions, withOptions } from "../../rules.js";
import { GPT, OPENAI } from "../dialects.js";
import { realtimeMessages } from "./messages.js";

interface FunctionTool {
  type: "function";
  name: string;
  description?: string;
  parameters: JsonObject;
}

/** The types of OpenAI's Realtime API, as in `Toolset<OpenAIRealtime>`. */
export interface OpenAIRealtime extends PlainApi {
  definition: FunctionTool;
  tool: FunctionTool;
  response: {
    object?: "realtime.response" | undefined;
    output?: readonly object[] | undefined;
    status?: string | undefined;
  };
  reply: { type: "function_call_output"; call_id: string; output: string };
  /** The server keeps the conversation. */
  turn: never;
  message: { type: "message"; role: "user"; content: { type: "input_text"; text: string }[] };
  choice: "auto" | "required" | "none" | { type: "function"; name: string };
}

const envelope: Omit<Envelope<OpenAIRealtime>, "messages"> = {
  // It has no `strict`.
  define: ({ strict, ...tool }) => ({ type: "function", ...tool }),
  list: (definitions) => [...definitions],
  say: (text) => ({ type: "message", role: "user", content: [{ type: "input_text", text }] }),
  choice: (choice) => (typeof choice === "object" ? { type: "function", ...choice } : choice),
  mediaTypes: [],
  reply: (answers) =>
    answers.map((answer) => ({
      type: "function_call_output",
      call_id: answer.id ?? "",
      output: textOf(contentOf(answer, [])),
    })),
};

/**
 * OpenAI's Realtime API. Each item goes into a `conversation.item.create` event.
 *
 * @example
 * const { status, items } = await toolset.step(event.response, execute);
 * for (const item of items) socket.send({ type: "conversation.item.create", item });
 * if (status === "continue") socket.send({ type: "response.create" });
 */
export function openaiRealtime(options: ProfileOptions = {}): Profile<OpenAIRealtime> {
  requireOptions(options, [], "openaiRealtime");
  const rules = { dialect: combineDialects(OPENAI, GPT) };
  return toProfile<OpenAIRealtime>({
    name: "OpenAI Realtime",
    envelope: { ...envelope, messages: realtimeMessages() },
    ...withOptions(rules, options),
  });
}
