import { type Api, MODEL, pieces } from "./api.js";

export const ollamaChat: Api = {
  path: /\/api\/chat$/,
  framing: { contentType: "application/x-ndjson", frame: (event) => `${JSON.stringify(event)}\n` },
  reply(turn, number) {
    const calls = ("calls" in turn ? turn.calls : []).map((call, index) => ({
      id: `call_${number}_${index}`,
      function: { index, ...call },
    }));
    const line = (message: object, done: boolean) => ({
      model: MODEL,
      created_at: new Date(number * 1_000).toISOString(),
      message: { role: "assistant", content: "", ...message },
      done,
      ...(done && { done_reason: "stop", prompt_eval_count: 0, eval_count: 0 }),
    });
    // Text streams in pieces, but each call arrives whole.
    const messages =
      "text" in turn
        ? pieces(turn.text).map((content) => ({ content }))
        : calls.map((call) => ({ tool_calls: [call] }));
    return {
      body: line("text" in turn ? { content: turn.text } : { tool_calls: calls }, true),
      events: [...messages.map((message) => line(message, false)), line({}, true)],
    };
  },
};
