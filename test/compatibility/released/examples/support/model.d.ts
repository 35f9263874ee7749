import type { ClientOptions as AnthropicOptions } from "@anthropic-ai/sdk";
import type { GoogleGenAIOptions } from "@google/genai";
import type { ClientOptions as OpenAIOptions } from "openai";
import { type Turn } from "./stand-in.js";
export interface Endpoint {
  openai: OpenAIOptions;
  anthropic: AnthropicOptions;
  gemini: GoogleGenAIOptions;
  close(): Promise<void>;
}
export declare function openEndpoint(script: readonly Turn[]): Promise<Endpoint>;
export declare function clientOptionsFor(baseURL: string): Omit<Endpoint, "close">;
