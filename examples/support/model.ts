import type { ClientOptions as AnthropicOptions } from "@anthropic-ai/sdk";
import type { GoogleGenAIOptions } from "@google/genai";
import type { ClientOptions as OpenAIOptions } from "openai";
import { startStandIn, type Turn } from "./stand-in.js";

/** What to construct each SDK's client with. */
export interface Endpoint {
  openai: OpenAIOptions;
  anthropic: AnthropicOptions;
  gemini: GoogleGenAIOptions;
  close(): Promise<void>;
}

/** Starts a stand-in that plays `script`. With `--live` it starts nothing, and each SDK finds the user's own key. */
export async function openEndpoint(script: readonly Turn[], options?: { pause: number }): Promise<Endpoint> {
  if (process.argv.includes("--live")) {
    console.log("Live: the provider's model answers, with the key in your environment.\n");
    return { openai: {}, anthropic: {}, gemini: {}, close: async () => {} };
  }
  const { url, close } = await startStandIn(script, options);
  console.log(`A scripted stand-in at ${url} plays the model. The SDK and the MCP servers are real.`);
  console.log("Pass --live to use the provider, with the key in your environment.\n");
  // No option stops the SDKs from reading these, and they may hold credentials.
  delete process.env.OPENAI_CUSTOM_HEADERS;
  delete process.env.ANTHROPIC_CUSTOM_HEADERS;
  return { ...clientOptionsFor(url), close };
}

/** Sets every option that an SDK would otherwise take from the environment. */
export function clientOptionsFor(baseURL: string): Omit<Endpoint, "close"> {
  const apiKey = "unused";
  const common = { baseURL, apiKey, logLevel: "off" } as const;
  return {
    openai: { ...common, adminAPIKey: null, organization: null, project: null, webhookSecret: null },
    anthropic: { ...common, authToken: null, webhookKey: null, openTelemetry: false },
    gemini: { apiKey, vertexai: false, apiVersion: "v1beta", httpOptions: { baseUrl: baseURL } },
  };
}
