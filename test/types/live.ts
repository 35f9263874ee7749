import type { GoogleGenAI, LiveServerMessage } from "@google/genai";
import type OpenAI from "openai";
import type { OpenAIRealtimeWS } from "openai/realtime/ws";
import { createToolset } from "toolwire";
import { geminiLive, openaiRealtime } from "toolwire/providers";
import { execute, model, servers } from "./fixtures.js";

declare const google: GoogleGenAI;
declare const message: LiveServerMessage;
declare const socket: OpenAIRealtimeWS;
declare const done: OpenAI.Realtime.ResponseDoneEvent;
declare const response: OpenAI.Responses.Response;

const live = createToolset(servers, geminiLive());
const session = await google.live.connect({ model, config: { tools: live.tools }, callbacks: { onmessage() {} } });
session.sendToolResponse({ functionResponses: await live.dispatch(message, execute) });
for (const item of (await live.step(message, execute)).items) {
  if ("role" in item) session.sendClientContent({ turns: item });
  else session.sendToolResponse({ functionResponses: item });
}
// @ts-expect-error: another API's response.
live.calls(response);

const realtime = createToolset(servers, openaiRealtime());
socket.send({
  type: "session.update",
  session: { type: "realtime", tool_choice: realtime.choice("required"), tools: realtime.tools },
});
for (const item of (await realtime.step(done.response, execute)).items) {
  socket.send({ type: "conversation.item.create", item });
}
// @ts-expect-error: the event, not its response.
realtime.calls(done);
// @ts-expect-error: another API's response.
realtime.calls(response);
