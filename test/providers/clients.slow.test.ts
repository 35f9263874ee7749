// The official clients of the further APIs, each through a whole loop against a stand-in on loopback.
import { once } from "node:events";
import http from "node:http";
import http2 from "node:http2";
import { json } from "node:stream/consumers";
import { BedrockRuntimeClient, ConverseCommand } from "@aws-sdk/client-bedrock-runtime";
import { GoogleGenAI } from "@google/genai";
import { Ollama } from "ollama";
import OpenAI from "openai";
import { OpenAIRealtimeWS } from "openai/realtime/ws";
import { createToolset } from "toolwire";
import { beforeEach, describe, expect, it, onTestFinished, vi } from "vitest";
import { WebSocketServer } from "ws";
import { clientOptionsFor } from "../../examples/support/model.js";
import { awkwardTools } from "../support/awkward-tools.js";
import { PNG } from "../support/images.js";
import { furtherApis, responseWith } from "../support/profiles.js";
import { violations } from "../support/rules/index.js";
import { readItems } from "./apis.js";

const model = "stand-in";
const MEANT = [
  { name: "save_issue", arguments: { assignee: null, size: 3 } },
  { name: "2.fa/check code", arguments: { "x-code[0]": "0042" } },
  { name: "set_labels", arguments: { labels: { $ref: "a" } } },
];

beforeEach(() => {
  // No option stops the SDKs from reading these.
  vi.stubEnv("OPENAI_CUSTOM_HEADERS", undefined);
  vi.stubEnv("AWS_CONFIG_FILE", "/dev/null");
  vi.stubEnv("AWS_SHARED_CREDENTIALS_FILE", "/dev/null");
});

async function listening(server) {
  await once(server, "listening");
  onTestFinished(() => void server.close());
  return `http://127.0.0.1:${server.address().port}`;
}

/** Answers each request with the next response, and keeps its body. */
function serve({ createServer }, responses, requests) {
  const answer = async (request, response) => {
    const body = JSON.stringify(responses[requests.push(await json(request)) - 1]);
    response.writeHead(200, { "content-type": "application/json" }).end(body);
  };
  return listening(createServer(answer).listen(0, "127.0.0.1"));
}

/** Keeps each message, and sends back what `answer` gives for it. */
function serveSocket(answer, requests) {
  const server = new WebSocketServer({ host: "127.0.0.1", port: 0 });
  server.on("connection", (socket) =>
    socket.on("message", (data) => {
      requests.push(JSON.parse(data));
      for (const event of answer(requests.at(-1))) socket.send(JSON.stringify(event));
    }),
  );
  return listening(server);
}

/** Each gives `ask(items)`, which sends a step's items and gives the next response, and what the server then saw. */
const CLIENTS = {
  async "bedrock-converse"(toolset, responses, requests) {
    const client = new BedrockRuntimeClient({
      endpoint: await serve(http2, responses, requests),
      region: "us-east-1",
      credentials: { accessKeyId: "unused", secretAccessKey: "unused" },
      authSchemePreference: ["sigv4"],
      defaultsMode: "standard",
    });
    onTestFinished(() => client.destroy());
    const toolConfig = { toolChoice: toolset.choice("auto"), tools: toolset.tools };
    return {
      ask: (messages) => client.send(new ConverseCommand({ modelId: model, messages, toolConfig })),
      seen: () => ({ tools: requests[1].toolConfig.tools, items: requests[1].messages }),
    };
  },
  async "gemini-interactions"(toolset, responses, requests) {
    const { interactions } = new GoogleGenAI(clientOptionsFor(await serve(http, responses, requests)).gemini);
    const generation_config = { tool_choice: toolset.choice("auto") };
    return {
      ask: (input) => interactions.create({ model, input, store: false, generation_config, tools: toolset.tools }),
      seen: () => ({ tools: requests[1].tools, items: requests[1].input }),
    };
  },
  async "ollama-chat"(toolset, responses, requests) {
    const ollama = new Ollama({ host: await serve(http, responses, requests) });
    return {
      ask: (messages) => ollama.chat({ model, messages, tools: toolset.tools }),
      seen: () => ({ tools: requests[1].tools, items: requests[1].messages }),
    };
  },
  async "gemini-live"(toolset, responses, requests) {
    const answer = ({ setup, toolResponse }) => [setup ? { setupComplete: {} } : responses[toolResponse ? 1 : 0]];
    const { live } = new GoogleGenAI(clientOptionsFor(await serveSocket(answer, requests)).gemini);
    let deliver: (message: unknown) => void;
    const onmessage = (message) => message.setupComplete || deliver(message);
    const session = await live.connect({ model, config: { tools: toolset.tools }, callbacks: { onmessage } });
    onTestFinished(() => session.close());
    return {
      ask: (functionResponses) =>
        new Promise((resolve) => {
          deliver = resolve;
          if (functionResponses.length > 0) session.sendToolResponse({ functionResponses });
          else session.sendClientContent({ turns: "Hello" });
        }),
      seen: () => ({ tools: requests[0].setup.tools, items: requests[2].toolResponse.functionResponses }),
    };
  },
  async "openai-realtime"(toolset, responses, requests) {
    const script = responses.values();
    const answer = ({ type }) =>
      type === "response.create" ? [{ type: "response.done", response: script.next().value }] : [];
    const url = await serveSocket(answer, requests);
    const buildRealtimeURL = () => new URL(url.replace("http", "ws"));
    const realtime = new OpenAIRealtimeWS({ model, buildRealtimeURL }, new OpenAI(clientOptionsFor(url).openai));
    onTestFinished(() => realtime.close());
    await once(realtime.socket, "open");
    realtime.send({ type: "session.update", session: { type: "realtime", tools: toolset.tools } });
    return {
      async ask(items) {
        for (const item of items) realtime.send({ type: "conversation.item.create", item });
        realtime.send({ type: "response.create" });
        return (await realtime.emitted("response.done")).response;
      },
      seen: () => ({ tools: requests[0].session.tools, items: requests.flatMap(({ item }) => item ?? []) }),
    };
  },
};

const asSent = (value) =>
  JSON.parse(
    JSON.stringify(value, (_, part) => (part instanceof Uint8Array ? Buffer.from(part).toString("base64") : part)),
  );

describe.each(furtherApis)("$label", ({ profile, target, family }) => {
  it("makes a round trip through its official client", async () => {
    const toolset = createToolset(awkwardTools(), profile);
    const responses = [responseWith(target, MEANT.map(toolset.encode)), responseWith(target, [], undefined, "Done.")];
    const { ask, seen } = await CLIENTS[target](toolset, responses, []);
    const received = [];

    const { status, items } = await toolset.step(await ask([]), ({ name, arguments: args }) => {
      received.push({ name, arguments: args });
      if (name === "set_labels") throw new Error("No such label.");
      return { content: [{ type: "image", mimeType: "image/png", data: PNG }], structuredContent: args };
    });
    const expected = asSent({ tools: toolset.tools, items });
    const last = await toolset.step(await ask(items), () => expect.unreachable());

    expect([status, last.status, received]).toEqual(["continue", "done", MEANT]);
    expect(seen()).toEqual(expected);
    expect(violations(target, seen().tools, family)).toEqual([]);
    expect(readItems(seen().items).replies.map(({ text }) => text.includes("No such label"))).toEqual([
      false,
      false,
      true,
    ]);
  });
});
