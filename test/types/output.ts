import type Anthropic from "@anthropic-ai/sdk";
import type { OutputConfig } from "@aws-sdk/client-bedrock-runtime";
import type { GoogleGenAI } from "@google/genai";
import { toStandardJsonSchema } from "@valibot/to-json-schema";
import { type } from "arktype";
import type { Ollama } from "ollama";
import type OpenAI from "openai";
import { adaptOutput, type OutputResult } from "toolwire";
import {
  anthropic,
  bedrockConverse,
  gemini,
  geminiInteractions,
  ollamaChat,
  openaiChat,
  openaiResponses,
} from "toolwire/providers";
import * as v from "valibot";
import { z } from "zod";
import { model } from "./fixtures.js";

declare const openai: OpenAI;
declare const claude: Anthropic;
declare const google: GoogleGenAI;

const responses = adaptOutput(z.object({ zone: z.string().default("UTC") }), openaiResponses());
const response = await openai.responses.create({ model, input: "", text: { format: responses.format } });
responses.decode(response) satisfies OutputResult<{ zone: string }>;
// @ts-expect-error: the value has the schema's type, and is not `any`.
responses.decode(response) satisfies OutputResult<{ zone: number }>;

const chat = adaptOutput(toStandardJsonSchema(v.array(v.number())), openaiChat());
const completion = await openai.chat.completions.create({ model, messages: [], response_format: chat.format });
chat.decode(completion) satisfies OutputResult<number[]>;
// @ts-expect-error: another API's response.
chat.decode(response);

const messages = adaptOutput(type({ n: "number" }), anthropic());
const request = { model, max_tokens: 1, messages: [], output_config: { format: messages.format } };
messages.decode(await claude.messages.create(request)) satisfies OutputResult<{ n: number }>;

const plain = adaptOutput({ type: "string" }, gemini());
const generated = await google.models.generateContent({ model, contents: "", config: { ...plain.format } });
// @ts-expect-error: plain JSON Schema gives no type.
plain.decode(generated) satisfies OutputResult<string>;
// @ts-expect-error: nor does the JSON Schema that Zod writes, since Zod's own defaults are not applied to it.
adaptOutput(z.toJSONSchema(z.string()), gemini()).decode(generated) satisfies OutputResult<string>;

declare const ollama: Ollama;

const local = adaptOutput(z.string(), ollamaChat());
local.decode(await ollama.chat({ model, messages: [], format: local.format }));
const interactions = adaptOutput(z.string(), geminiInteractions());
interactions.decode(await google.interactions.create({ model, input: "", response_format: interactions.format }));
adaptOutput(z.string(), bedrockConverse({ family: "claude" })).format satisfies OutputConfig["textFormat"];
