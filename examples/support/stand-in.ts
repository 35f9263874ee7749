import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";
import { setTimeout } from "node:timers/promises";
import { anthropicMessages } from "./stand-in/anthropic.js";
import { SERVER_SENT_EVENTS, type Turn } from "./stand-in/api.js";
import { bedrockConverse } from "./stand-in/bedrock.js";
import { gemini } from "./stand-in/gemini.js";
import { geminiInteractions } from "./stand-in/gemini-interactions.js";
import { ollamaChat } from "./stand-in/ollama.js";
import { openaiChat } from "./stand-in/openai-chat.js";
import { openaiResponses } from "./stand-in/openai-responses.js";

export type { Turn };

export type StandIn = {
  /** The base URL for any SDK, with or without a version such as `/v1` after it. */
  url: string;
  /** The body of each request to a model, in order. */
  requests: Record<string, unknown>[];
  close(): Promise<void>;
};

const APIS = [openaiResponses, openaiChat, anthropicMessages, gemini, geminiInteractions, bedrockConverse, ollamaChat];

/**
 * Starts a local server that plays a model: each request gets the next turn, in the format of the API it was sent to.
 * It streams where the request asks for that, with `pause` milliseconds between events.
 *
 * @example
 * const model = await startStandIn([{ calls: [{ name: "list_issues", arguments: {} }] }, { text: "None." }]);
 * const openai = new OpenAI({ baseURL: model.url, apiKey: "unused" });
 */
export async function startStandIn(turns: readonly Turn[], { pause = 0 } = {}): Promise<StandIn> {
  const requests: Record<string, unknown>[] = [];

  async function answer(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const [path = ""] = (request.url ?? "").split("?");
    const api = APIS.find((candidate) => candidate.path.test(path));
    if (!api) return refuse(response, 404, `The stand-in model does not serve ${path}.`);

    const body = await json(request).catch(() => undefined);
    if (!isRecord(body)) return refuse(response, 400, "The request body must be a JSON object.");

    const number = requests.push(body);
    const turn = turns[number - 1];
    if (!turn) {
      return refuse(
        response,
        400,
        `The stand-in model has no turn for request ${number}: its script has ${turns.length}.`,
      );
    }

    const reply = api.reply(turn, number);
    if (body.stream !== true && !/:streamGenerateContent$|-stream$/.test(path)) return send(response, 200, reply.body);
    const { contentType, frame } = api.framing ?? SERVER_SENT_EVENTS;
    response.writeHead(200, { "content-type": contentType });
    for (const event of reply.events) {
      if (response.destroyed) return;
      response.write(frame(event));
      if (pause > 0) await setTimeout(pause);
    }
    response.end();
  }

  const server = createServer(answer).listen(0, "127.0.0.1");
  await once(server, "listening");
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    requests,
    close: () =>
      new Promise((resolve) => {
        server.close(() => resolve());
        // The SDKs keep their connections alive, which would hold the server open.
        server.closeAllConnections();
      }),
  };
}

function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

function send(response: ServerResponse, status: number, body: object): void {
  response.writeHead(status, { "content-type": "application/json" }).end(JSON.stringify(body));
}

/** One body that has the error fields of several providers, so that every SDK shows the message. */
function refuse(response: ServerResponse, status: number, message: string): void {
  const error = { type: "invalid_request_error", code: status, status: "INVALID_ARGUMENT", message };
  send(response, status, { type: "error", error });
}
