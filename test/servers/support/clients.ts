import Anthropic from "@anthropic-ai/sdk";
import { Ollama } from "ollama";
import OpenAI from "openai";
import { inject } from "vitest";
import { clientOptionsFor } from "../../../examples/support/model.js";
import { MODEL as model } from "./tracker.js";

/** Each server's address, by its name as a host. There are none without micromamba. */
export const servers = inject("servers");

const ONCE = { maxRetries: 0, timeout: 60_000 };

const openai = (url) => new OpenAI({ ...clientOptionsFor(`${url}/v1`).openai, ...ONCE });
const anthropic = (url) => new Anthropic({ ...clientOptionsFor(url).anthropic, ...ONCE });

/**
 * One request to each API, through its official SDK. `tokens` is where the answer is cut off, and any further field
 * goes into the body as it is.
 */
export const ask = {
  chat: (url, tools, messages, { tokens = 300, ...rest } = {}) =>
    openai(url).chat.completions.create({ model, tools, messages, max_tokens: tokens, ...rest }),
  responses: (url, tools, input, { tokens = 300, ...rest } = {}) =>
    openai(url).responses.create({ model, tools, input, max_output_tokens: tokens, ...rest }),
  messages: (url, tools, messages, { tokens = 300, ...rest } = {}) =>
    anthropic(url).messages.create({ model, tools, messages, max_tokens: tokens, ...rest }),
  ollama: (url, tools, messages, { tokens = 300, seed, ...rest } = {}) =>
    new Ollama({ host: url }).chat({ model, tools, messages, options: { num_predict: tokens, seed }, ...rest }),
};

/** Every API takes it as it is. */
export const QUESTION = { role: "user", content: "Which issues are open?" };
