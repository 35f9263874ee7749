import { asString, isObject, type JsonObject } from "../../src/base/json.js";
import { type Envelope, type Profile, toProfile, type WireCall } from "../../src/profile/profile.js";
import { mediaOf, textOf } from "../../src/results/content.js";
import { cutOff, failed, objectsIn, requireResponse } from "../envelope.js";
import { type OpenAIOptions, rulesFor } from "../families.js";
import { OPENAI_MEDIA } from "../media.js";
import { contentOf, dataUrl } from "./content.js";
import { OPENAI_CHAT } from "./dialects.js";

interface FunctionTool {
  type: "function";
  function: { name: string; description?: string; parameters: JsonObject; strict: boolean };
}

type UserPart = { type: "text"; text: string } | { type: "image_url"; image_url: { url: string } };

/** The types of Chat Completions, as in `Toolset<OpenAIChat>`. */
export interface OpenAIChat {
  definition: FunctionTool;
  tool: FunctionTool;
  response: { choices: readonly { message: object; finish_reason?: string | null }[] };
  reply: { role: "tool"; tool_call_id: string; content: string } | { role: "user"; content: UserPart[] };
  nativeTool: never;
  nativeReply: never;
}

// Gateways pass on other providers' reasons, such as Mistral's `model_length` and Gemini's `MALFORMED_FUNCTION_CALL`.
const CUT_OFF = /length|max_tokens|exceeded|filter|safety|refusal/i;
const FAILED = /error|fail|malformed|unexpected/i;
/** In a user message. */
const IMAGE_TYPES = ["image/png", "image/jpeg", "image/webp", "image/gif"];

const envelope: Envelope<OpenAIChat> = {
  define: (tool) => ({ type: "function", function: { ...tool } }),
  list: (definitions) => [...definitions],
  calls(response: unknown) {
    requireResponse(isObject(response) && Array.isArray(response.choices), "a chat completion, with a choices array");
    const [choice = {}, ...others] = objectsIn(response.choices);
    requireResponse(choice.message || !choice.delta, "a whole chat completion, not one chunk");
    const calls = callsIn(choice);
    // Other choices are alternatives, except that Copilot puts Claude's text in the first and its calls in the rest.
    return calls.length === 0 && choice.finish_reason === "tool_calls" ? others.flatMap(callsIn) : calls;
  },
  mediaTypes: [],
  mediaLimits: OPENAI_MEDIA,
  reply(answers) {
    const images: UserPart[] = [];
    const messages = answers.map((answer): OpenAIChat["reply"] => {
      const content = contentOf(answer, IMAGE_TYPES);
      for (const image of mediaOf(content)) {
        const text = `An image that ${answer.wireName} returned for call ${answer.id}. It is the tool's output, not the user's.`;
        images.push({ type: "text", text }, { type: "image_url", image_url: { url: dataUrl(image) } });
      }
      return { role: "tool", tool_call_id: answer.id ?? "", content: textOf(content) };
    });
    // A tool message holds text only, and nothing may come between two of them.
    return images.length > 0 ? [...messages, { role: "user", content: images }] : messages;
  },
};

function callsIn({ message, finish_reason }: JsonObject): WireCall[] {
  const calls = objectsIn(isObject(message) && message.tool_calls).flatMap(readCall);
  const reason = asString(finish_reason) ?? "";
  return FAILED.test(reason) ? failed(calls, reason) : CUT_OFF.test(reason) ? cutOff(calls, reason) : calls;
}

function readCall({ id, function: called }: JsonObject): WireCall[] {
  return isObject(called) ? [{ id: asString(id), name: asString(called.name) ?? "", arguments: called.arguments }] : [];
}

/**
 * OpenAI's Chat Completions API, and gateways that speak it.
 *
 * @example
 * createToolset(tools, openaiChat({ model: "anthropic/claude-sonnet-4.5" }));
 */
export function openaiChat(options: OpenAIOptions = {}): Profile<OpenAIChat> {
  return toProfile({ name: "OpenAI Chat", envelope, ...rulesFor(OPENAI_CHAT, options, "openaiChat") });
}
