// llama.cpp and Ollama answer 200 to most of what they cannot use. Each can be made to show what it lost.

import type { JsonObject } from "../../src/base/json.js";
import type { Server } from "./server.js";

/** Finds out whether a server that accepted some tools also heeds them. */
export interface LossCheck {
  /** How many requests `prepare` makes. */
  requests: number;
  /** Gives the fields to add to each probe's request. */
  prepare(server: Server, model: string): Promise<JsonObject>;
  /** Says what was lost, if anything was. `plain` is the response for a tool that breaks no rule. */
  lossIn(response: string, mark: string | undefined, plain: string): string | undefined;
}

/** The model is made to end at once, which only a grammar that requires a call can prevent. */
const LOST_GRAMMAR: LossCheck = {
  requests: 2,
  async prepare(server, model) {
    const ask = async (path: string, body?: JsonObject): Promise<JsonObject> => {
      const { status, text } = await server.send(`../${path}`, body);
      if (status === 200) return JSON.parse(text);
      throw new Error(
        `Cannot read llama.cpp's /${path} at ${server.origin}: ${status ?? text}. --base-url ends in /v1.`,
      );
    };
    const { eos_token: content } = await ask("props");
    const { tokens } = await ask("tokenize", { model, content, parse_special: true });
    return { tool_choice: "required", max_tokens: 1, logit_bias: [[(tokens as number[]).at(-1), 100]] };
  },
  lossIn: (response) =>
    JSON.parse(response).choices[0].finish_reason === "stop" ? "The request lost its grammar." : undefined,
};

/** Ollama gives the prompt back, and runs no model. */
const LOST_FROM_PROMPT: LossCheck = {
  requests: 0,
  prepare: async () => ({ _debug_render_only: true }),
  lossIn(response, mark, plain) {
    // A template's own words may hold the mark too.
    const [found, usual] = [response, plain].map(
      (text): number => JSON.parse(text)._debug_info.rendered_template.split(mark).length,
    );
    return mark !== undefined && found === usual ? "It is not in the prompt." : undefined;
  },
};

/** Where the API and the host have one. */
export function lossCheckFor(provider: string, host: string | undefined): LossCheck | undefined {
  if (provider === "ollama-chat") return LOST_FROM_PROMPT;
  if (provider !== "openai-chat") return undefined;
  return host === "ollama" ? LOST_FROM_PROMPT : host === "llama.cpp" ? LOST_GRAMMAR : undefined;
}
