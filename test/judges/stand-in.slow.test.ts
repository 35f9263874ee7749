import { createAnthropic } from "@ai-sdk/anthropic";
import { createGoogleGenerativeAI } from "@ai-sdk/google";
import { createOpenAI } from "@ai-sdk/openai";
import Anthropic from "@anthropic-ai/sdk";
import { type GenerateContentResponse, GoogleGenAI } from "@google/genai";
import { generateText, jsonSchema, type LanguageModel, streamText, tool } from "ai";
import OpenAI from "openai";
import { afterEach, beforeEach, describe, expect, it, onTestFinished, vi } from "vitest";
import { startStandIn, type Turn } from "../../examples/support/stand-in.js";

type Heard = { calls: { id?: string; name?: string; arguments: unknown }[]; text: string };
type Ask = (url: string, prompt: string, streamed: boolean) => Promise<Heard>;

const apiKey = "unused";
const model = "stand-in";
const calls = [
  { name: "save_issue", arguments: { title: 'A "quoted"\nline 🐛', assignee: null, labels: [{ id: 0 }] } },
  { name: "list_teams", arguments: {} },
];
const text = "Saved the issue 🐛.\n\nAnything else?";

// Each option here is one that the SDK would otherwise take from the environment.
const openai = (baseURL: string) =>
  new OpenAI({
    baseURL,
    apiKey,
    adminAPIKey: null,
    organization: null,
    project: null,
    webhookSecret: null,
    logLevel: "off",
  });
const anthropic = (baseURL: string) =>
  new Anthropic({ baseURL, apiKey, authToken: null, webhookKey: null, openTelemetry: false, logLevel: "off" });
const google = (baseUrl: string) =>
  new GoogleGenAI({ apiKey, vertexai: false, apiVersion: "v1beta", httpOptions: { baseUrl } });

const throughAiSdk =
  (connect: (settings: { baseURL: string; apiKey: string }) => LanguageModel): Ask =>
  async (baseURL, prompt, streamed) => {
    const anyArguments = tool({ inputSchema: jsonSchema({ type: "object", properties: {} }) });
    const tools = { save_issue: anyArguments, list_teams: anyArguments };
    const request = { model: connect({ baseURL, apiKey }), prompt, tools, maxOutputTokens: 100 };
    const errors: unknown[] = [];
    const result = streamed
      ? streamText({ ...request, onError: ({ error }) => void errors.push(error) })
      : await generateText(request);
    // A stream reports its errors to the callback, and may still finish.
    if ("consumeStream" in result) await result.consumeStream();
    if (errors.length > 0) throw errors[0];
    return {
      calls: (await result.toolCalls).map((call) => ({
        id: call.toolCallId,
        name: call.toolName,
        arguments: call.input,
      })),
      text: await result.text,
    };
  };

const clients: Record<string, Ask> = {
  async "OpenAI Responses"(url, input, streamed) {
    const { responses } = openai(url);
    const { output }: OpenAI.Responses.Response = await (streamed
      ? responses.stream({ model, input }).finalResponse()
      : responses.create({ model, input }));
    return {
      calls: output
        .filter((item) => item.type === "function_call")
        .map((call) => ({ id: call.call_id, name: call.name, arguments: JSON.parse(call.arguments) })),
      text: output
        .flatMap((item) => (item.type === "message" ? item.content : []))
        .map((part) => (part.type === "output_text" ? part.text : ""))
        .join(""),
    };
  },
  async "OpenAI Chat"(url, content, streamed) {
    const { completions } = openai(url).chat;
    const request = { model, messages: [{ role: "user" as const, content }] };
    const { choices } = await (streamed
      ? completions.stream(request).finalChatCompletion()
      : completions.create(request));
    return {
      calls: (choices[0]?.message.tool_calls ?? [])
        .filter((call) => call.type === "function")
        .map((call) => ({ id: call.id, name: call.function.name, arguments: JSON.parse(call.function.arguments) })),
      text: choices[0]?.message.content ?? "",
    };
  },
  async Anthropic(url, prompt, streamed) {
    const { messages } = anthropic(url);
    const request = { model, max_tokens: 100, messages: [{ role: "user" as const, content: prompt }] };
    const { content } = await (streamed ? messages.stream(request).finalMessage() : messages.create(request));
    return {
      calls: content
        .filter((block) => block.type === "tool_use")
        .map(({ id, name, input }) => ({ id, name, arguments: input })),
      text: content.map((block) => (block.type === "text" ? block.text : "")).join(""),
    };
  },
  async Gemini(url, contents, streamed) {
    const { models } = google(url);
    const chunks: GenerateContentResponse[] = [];
    if (streamed) for await (const chunk of await models.generateContentStream({ model, contents })) chunks.push(chunk);
    else chunks.push(await models.generateContent({ model, contents }));
    const parts = chunks.flatMap((chunk) => chunk.candidates?.[0]?.content?.parts ?? []);
    return {
      calls: parts
        .flatMap((part) => part.functionCall ?? [])
        .map(({ id, name, args }) => ({ id, name, arguments: args })),
      text: parts.map((part) => part.text ?? "").join(""),
    };
  },
  "AI SDK, OpenAI Responses": throughAiSdk((settings) => createOpenAI(settings).responses(model)),
  "AI SDK, OpenAI Chat": throughAiSdk((settings) => createOpenAI(settings).chat(model)),
  "AI SDK, Anthropic": throughAiSdk((settings) => createAnthropic(settings)(model)),
  "AI SDK, Google": throughAiSdk((settings) => createGoogleGenerativeAI(settings)(model)),
};

async function start(turns: Turn[]) {
  const standIn = await startStandIn(turns);
  onTestFinished(standIn.close);
  return standIn;
}

beforeEach(() => {
  // No option stops the SDKs from reading these two.
  vi.stubEnv("OPENAI_CUSTOM_HEADERS", undefined);
  vi.stubEnv("ANTHROPIC_CUSTOM_HEADERS", undefined);
});

afterEach(() => {
  vi.unstubAllEnvs();
  vi.restoreAllMocks();
});

describe.each(Object.entries(clients))("%s", (_title, ask) => {
  describe.each([
    ["plain", false],
    ["streamed", true],
  ])("%s", (_mode, streamed) => {
    it("gets each turn in order, with a new id for every call", async () => {
      const { url, requests } = await start([{ calls }, { calls }, { text }]);
      const first = await ask(url, "first question", streamed);
      const second = await ask(url, "second question", streamed);
      const third = await ask(url, "third question", streamed);

      expect(first).toEqual({ calls: calls.map((call) => ({ ...call, id: expect.any(String) })), text: "" });
      expect(new Set([...first.calls, ...second.calls].map(({ id }) => id)).size).toBe(4);
      expect(third).toEqual({ calls: [], text });
      expect(requests.map((body) => JSON.stringify(body).match(/(\w+) question/)?.[1])).toEqual([
        "first",
        "second",
        "third",
      ]);
    });

    it("is refused once the script has run out", async () => {
      const { url, requests } = await start([]);
      await expect(ask(url, "Hello", streamed)).rejects.toThrow("no turn for request 1");
      expect(requests).toHaveLength(1);
    });
  });

  it("takes no address, credential or mode from the environment", async () => {
    const { url } = await start([{ text }]);
    for (const name of ["OPENAI_BASE_URL", "ANTHROPIC_BASE_URL", "GOOGLE_GEMINI_BASE_URL", "GOOGLE_VERTEX_BASE_URL"]) {
      vi.stubEnv(name, `${url}/ambient`);
    }
    for (const name of [
      "OPENAI_API_KEY",
      "OPENAI_ADMIN_KEY",
      "OPENAI_ORG_ID",
      "OPENAI_PROJECT_ID",
      "ANTHROPIC_API_KEY",
      "ANTHROPIC_AUTH_TOKEN",
      "GEMINI_API_KEY",
      "GOOGLE_GENERATIVE_AI_API_KEY",
      "GOOGLE_CLOUD_PROJECT",
      "GOOGLE_CLOUD_LOCATION",
      "GOOGLE_GENAI_API_VERSION",
    ]) {
      vi.stubEnv(name, "ambient");
    }
    vi.stubEnv("GOOGLE_GENAI_USE_VERTEXAI", "true");
    vi.stubEnv("GOOGLE_GENAI_USE_ENTERPRISE", "true");
    const fetched = vi.spyOn(globalThis, "fetch");

    await ask(url, "Hello", false);

    const sent = fetched.mock.calls.map(([address, options]) => `${address} ${[...new Headers(options?.headers)]}`);
    expect(sent).toEqual([expect.stringContaining(`${url}/`)]);
    expect(sent[0]).toContain(apiKey);
    // Vertex puts its models under `publishers/`.
    expect(sent[0]).not.toMatch(/ambient|publishers/);
  });
});

it("spends no turn on an unknown path or a broken body", async () => {
  const { url, requests } = await start([{ text }]);
  const post = async (path: string, body: string) => (await fetch(url + path, { method: "POST", body })).status;

  expect(await post("/v1/embeddings", "{}")).toBe(404);
  expect(await post("/v1/responses", "{")).toBe(400);
  expect(await post("/v1/responses", "{}")).toBe(200);
  expect(await post("/v1/responses", "{}")).toBe(400);
  expect(requests).toEqual([{}, {}]);
});
