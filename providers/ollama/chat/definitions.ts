import { asString, isBlank, isObject } from "../../../src/base/json.js";
import { type Answer, type Envelope, type Profile, toProfile } from "../../../src/profile/profile.js";
import { objectIn } from "../../../src/profile/replay.js";
import type { Turn } from "../../../src/profile/turn.js";
import { mediaOf, textOf } from "../../../src/results/content.js";
import { contentOf } from "../../content.js";
import { endingOf } from "../../ending.js";
import {
  type CallFormat,
  callsIn,
  type Field,
  isRaw,
  objectAt,
  objectsIn,
  requireResponse,
  withCalls,
} from "../../envelope.js";
import { TOOL_CALL } from "../../openai/chat/response.js";
import { type ProfileOptions, requireOptions, withOptions } from "../../rules.js";
import { OLLAMA } from "../dialects.js";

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

/** The types of Ollama's `/api/chat`, as in `Toolset<OllamaChat>`. */
export interface OllamaChat {
  definition: Tool;
  tool: Tool;
  response: { message: object; done?: boolean | undefined };
  reply: ToolMessage;
  format: { type: "object" };
  nativeTool: never;
  nativeReply: never;
  failure: never;
  given: unknown;
  turn: Field<this["given"], "message">;
  message: { role: "user"; content: string };
  choice: never;
}

/** As on Chat Completions, except that the arguments are an object and older servers give no id. */
const OLLAMA_CALL: CallFormat = {
  read: (entry) => TOOL_CALL.read(entry),
  write: (entry, { id, name, arguments: args }) => ({
    ...entry,
    ...(id && { id }),
    function: { ...objectAt(entry.function), name, arguments: objectIn(args) },
  }),
};

function read(response: unknown): Turn {
  requireResponse(isRaw(response) && isObject(response.message), "an Ollama chat response, with a message");
  const { message } = response;
  const entries = objectsIn(message.tool_calls);
  const calls = callsIn(entries, OLLAMA_CALL);
  // A stream gives each call whole, in a chunk before its last.
  const reason =
    asString(response.done_reason) ?? (response.done === false && calls.length === 0 ? "incomplete" : "stop");
  const text = asString(message.content) ?? "";
  return {
    id: response.created_at,
    ending: endingOf(reason, calls.length > 0, "cut-off"),
    reason,
    calls,
    text,
    replay(replayed) {
      if (calls.length > 0) return [{ ...message, tool_calls: withCalls(entries, OLLAMA_CALL, replayed) }];
      return isBlank(text) ? [] : [{ ...message }];
    },
  };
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
    define: ({ name, description, parameters }) => ({
      type: "function",
      function: { name, ...(description && { description }), parameters },
    }),
    list: (definitions) => [...definitions],
    read,
    say: (content) => ({ role: "user", content }),
    choice: () => undefined,
    hasOptionalIds: true,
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
  return toProfile({ name: "Ollama", envelope, ...withOptions({ dialect: OLLAMA, textOnly: true }, options) });
}
