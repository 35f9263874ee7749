// Each official SDK, streaming from a server on loopback.
import { once } from "node:events";
import { createServer, request as forward } from "node:http";
import { buffer } from "node:stream/consumers";
import { setImmediate } from "node:timers/promises";
import Anthropic from "@anthropic-ai/sdk";
import { BedrockRuntimeClient, ConverseCommand, ConverseStreamCommand } from "@aws-sdk/client-bedrock-runtime";
import { GoogleGenAI } from "@google/genai";
import { NodeHttpHandler } from "@smithy/node-http-handler";
import { Ollama } from "ollama";
import OpenAI from "openai";
import { beforeEach, describe, expect, it, onTestFinished, vi } from "vitest";
import { clientOptionsFor } from "../../examples/support/model.js";
import { startStandIn } from "../../examples/support/stand-in.js";
import { eventsOf, stepOn, textOf, toolsetFor } from "./support.js";

const model = "stand-in";
const messages = [{ role: "user", content: "Hello" }];
const calls = [
  { name: "write", arguments: { path: "é.md", text: 'A "quoted"\nline 🐛', lines: [1, 20] } },
  { name: "wipe", arguments: {} },
];
const text = "Saved 🐛.\n\nAnything else?";

beforeEach(() => {
  // No option stops the SDKs from reading these.
  vi.stubEnv("OPENAI_CUSTOM_HEADERS", undefined);
  vi.stubEnv("ANTHROPIC_CUSTOM_HEADERS", undefined);
  vi.stubEnv("AWS_CONFIG_FILE", "/dev/null");
  vi.stubEnv("AWS_SHARED_CREDENTIALS_FILE", "/dev/null");
});

const openai = (url) => new OpenAI(clientOptionsFor(url).openai);
const claude = (url) => new Anthropic(clientOptionsFor(url).anthropic).messages;
const google = (url) => new GoogleGenAI(clientOptionsFor(url).gemini);

async function converse(endpoint, isStream, abortSignal?) {
  const client = new BedrockRuntimeClient({
    endpoint,
    region: "us-east-1",
    credentials: { accessKeyId: "unused", secretAccessKey: "unused" },
    authSchemePreference: ["sigv4"],
    defaultsMode: "standard",
    requestHandler: new NodeHttpHandler(),
  });
  onTestFinished(() => client.destroy());
  const output = await client.send(new (isStream ? ConverseStreamCommand : ConverseCommand)({ modelId: model }), {
    abortSignal,
  });
  return output.stream ?? output;
}

/** Its API, a request that streams or not, and whether the SDK hangs up when its iterator is left. */
const SDKS = [
  [
    "OpenAI Responses",
    "openai-responses",
    (url, stream) => openai(url).responses.create({ model, input: "Hello", stream }),
    true,
  ],
  [
    "OpenAI Chat",
    "openai-chat",
    (url, stream) => openai(url).chat.completions.create({ model, messages, stream }),
    true,
  ],
  ["Anthropic", "anthropic", (url, stream) => claude(url).create({ model, messages, max_tokens: 9, stream }), true],
  [
    "Anthropic's helper",
    "anthropic",
    (url, stream) => claude(url)[stream ? "stream" : "create"]({ model, messages, max_tokens: 9 }),
    true,
  ],
  [
    "Gemini",
    "gemini",
    (url, stream, abortSignal?) =>
      google(url).models[stream ? "generateContentStream" : "generateContent"]({
        model,
        contents: "Hello",
        config: { abortSignal },
      }),
    false,
  ],
  [
    "Interactions",
    "gemini-interactions",
    (url, stream) => google(url).interactions.create({ model, input: "Hello", stream }),
    true,
  ],
  ["Bedrock", "bedrock-converse", converse, false],
  ["Ollama", "ollama-chat", (host, stream) => new Ollama({ host }).chat({ model, messages, stream }), true],
];

/** A stand-in for one turn, behind a server on which `send` passes its answer's bytes on. */
async function serve(turn, send = (bytes, response) => response.end(bytes)) {
  const standIn = await startStandIn([turn]);
  const server = createServer((request, response) => {
    const relayed = forward(standIn.url + request.url, { method: "POST" }, async (answer) => {
      response.writeHead(answer.statusCode, { "content-type": answer.headers["content-type"] });
      await send(await buffer(answer), response);
    });
    request.pipe(relayed);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(async () => {
    server.close().closeAllConnections();
    await standIn.close();
  });
  return `http://127.0.0.1:${server.address().port}`;
}

async function byteByByte(bytes, response) {
  for (const byte of bytes) {
    response.write(Buffer.of(byte));
    await setImmediate();
  }
  response.end();
}

describe.each(SDKS)("%s", (_, api, ask, hangsUp) => {
  const toolset = toolsetFor(api);

  it.each([{ calls }, { text }])("streams, byte by byte, what it gives whole: %j", async (turn) => {
    const whole = await stepOn(toolset, await ask(await serve(turn), false));
    const stream = toolset.stream(await ask(await serve(turn, byteByByte), true));
    const events = await eventsOf(stream);
    const { ran, status, items } = await stepOn(toolset, await stream.response());
    expect({ ran, status, items }).toEqual({ ran: turn.calls ?? [], status: whole.status, items: whole.items });
    expect(events.filter(({ done }) => done)).toMatchObject(turn.calls ?? []);
    expect(textOf(events, "text")).toBe(turn.text ?? "");
  });

  it("runs nothing of a body that ends early", async () => {
    for (const share of [0.2, 0.4, 0.6]) {
      const url = await serve({ calls }, (bytes, response) => response.end(bytes.subarray(0, bytes.length * share)));
      // Some SDKs notice the cut themselves, and throw.
      const response = await toolset
        .stream(await ask(url, true))
        .response()
        .catch((error) => error);
      if (response instanceof Error) expect(response.name).not.toBe("ToolwireError");
      else expect((await stepOn(toolset, response)).ran).toEqual([]);
    }
  });

  it(`hangs up when the reader leaves${hangsUp ? "" : " and aborts the request"}`, async () => {
    let closed: Promise<unknown>;
    const url = await serve({ text }, (bytes, response) => {
      closed = once(response, "close");
      response.write(bytes.subarray(0, -20));
    });
    const controller = new AbortController();
    const stream = toolset.stream(await ask(url, true, controller.signal));
    for await (const _event of stream) break;
    if (!hangsUp) controller.abort();
    await expect(closed).resolves.toEqual([]);
    expect((await stepOn(toolset, await stream.response())).status).toBe("cut-off");
  });
});

it("keeps the getters of Gemini's response", async () => {
  const events = await google(await serve({ text })).models.generateContentStream({ model, contents: "Hello" });
  expect((await toolsetFor("gemini").stream(events).response()).text).toBe(text);
});
