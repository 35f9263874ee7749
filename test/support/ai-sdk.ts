import { createAnthropic } from "@ai-sdk/anthropic";
import { createGoogleGenerativeAI } from "@ai-sdk/google";
import { createOpenAI } from "@ai-sdk/openai";
import { generateText, isStepCount, streamText } from "ai";
import { startStandIn } from "../../examples/support/stand-in.js";

// The SDK chooses features by a model's id, so these are real ones.
const MODELS = {
  "openai-responses": (settings) => createOpenAI(settings).responses("gpt-5"),
  "openai-chat": (settings) => createOpenAI(settings).chat("gpt-5"),
  anthropic: (settings) => createAnthropic(settings)("claude-sonnet-4-5"),
  gemini: (settings) => createGoogleGenerativeAI(settings)("gemini-3-pro-preview"),
};

/** One conversation of the real AI SDK with the stand-in. `edit` changes the text of each response on its way. */
export async function converse(target, turns, { streamed = false, edit = (text) => text, ...options }) {
  const standIn = await startStandIn([...turns, { text: "Done." }]);
  const edited = async (url, init) => {
    const response = await fetch(url, init);
    return new Response(edit(await response.text()), response);
  };
  const request = {
    model: MODELS[target]({ baseURL: standIn.url, apiKey: "unused", fetch: edited }),
    ...(!options.messages && { prompt: "Go on." }),
    stopWhen: isStepCount(10),
    maxOutputTokens: 100,
    maxRetries: 0,
    // Otherwise the history holds references to stored items, and not the calls themselves.
    providerOptions: { openai: { store: false } },
    ...options,
  };
  try {
    const errors = [];
    const result = streamed
      ? streamText({ ...request, onError: ({ error }) => void errors.push(error) })
      : await generateText(request);
    if (streamed) await result.consumeStream();
    if (errors.length > 0) throw errors[0];
    return { requests: standIn.requests, steps: await result.steps, messages: await result.responseMessages };
  } finally {
    await standIn.close();
  }
}

const partsOf = (body) =>
  (body.input ?? body.messages ?? body.contents).flatMap((item) => [
    item,
    ...(item.tool_calls ?? item.parts ?? (Array.isArray(item.content) ? item.content : [])),
  ]);

/** The arguments of each call in a request's history. */
export const argumentsIn = (body) =>
  partsOf(body).flatMap((part) => {
    const text = part.type === "function_call" ? part.arguments : part.function?.arguments;
    return text ? [JSON.parse(text)] : (part.input ?? part.functionCall?.args ?? []);
  });

/** Each tool result in a request's history, in the provider's own shape. */
export const resultsIn = (body) =>
  partsOf(body).flatMap((part) => {
    const isResult = part.role === "tool" || part.type === "function_call_output" || part.type === "tool_result";
    return isResult ? [part] : (part.functionResponse ?? []);
  });
