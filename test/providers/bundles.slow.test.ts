import { build } from "esbuild";
import { expect, it } from "vitest";
import { root } from "../support/project.js";

/** What only that profile's own code holds. */
const MARKS = {
  openaiResponses: '"OpenAI Responses"',
  openaiChat: '"OpenAI Chat"',
  anthropic: "input_schema",
  gemini: "functionCallingConfig",
  bedrockConverse: "toolSpec",
  geminiInteractions: "allowed_tools",
  geminiLive: "toolCallCancellation",
  openaiRealtime: '"OpenAI Realtime"',
  ollamaChat: "done_reason",
};

const READERS = [
  "Responses input item",
  "Chat Completions message",
  "an Anthropic message",
  "Gemini content",
  "Converse message",
  "step of a Gemini",
  "Ollama message",
];

it.each(Object.keys(MARKS))("a bundle with %s holds no other envelope", async (name) => {
  const stdin = { contents: `export { ${name} } from "toolwire/providers";`, resolveDir: root };
  // Published, all the profiles are one module, so `sideEffects: false` cannot drop a file of them.
  const options = { bundle: true, write: false, format: "esm", minify: true, ignoreAnnotations: true };
  const [{ text }] = (await build({ stdin, ...options })).outputFiles;
  expect(Object.keys(MARKS).filter((other) => text.includes(MARKS[other]))).toEqual([name]);
  expect(READERS.filter((reader) => text.includes(reader))).toHaveLength(1);
});
