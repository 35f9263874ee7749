import { type Api, MODEL, pieces } from "./api.js";

export const openaiChat: Api = {
  path: /\/chat\/completions$/,
  reply(turn, number) {
    const calls = ("calls" in turn ? turn.calls : []).map((call, index) => ({
      id: `call_${number}_${index}`,
      type: "function",
      function: { name: call.name, arguments: JSON.stringify(call.arguments) },
    }));
    const content = "text" in turn ? { content: turn.text } : { content: null, tool_calls: calls };
    const deltas =
      "text" in turn
        ? pieces(turn.text).map((piece) => ({ content: piece }))
        : calls.flatMap((call, index) => [
            { tool_calls: [{ ...call, index, function: { name: call.function.name, arguments: "" } }] },
            ...pieces(call.function.arguments).map((piece) => ({
              tool_calls: [{ index, function: { arguments: piece } }],
            })),
          ]);

    const finish_reason = calls.length > 0 ? "tool_calls" : "stop";
    const header = { id: `chatcmpl_${number}`, created: 0, model: MODEL };
    const usage = { prompt_tokens: 0, completion_tokens: 0, total_tokens: 0 };
    const chunk = (delta: object, reason: string | null = null) => ({
      ...header,
      object: "chat.completion.chunk",
      choices: [{ index: 0, delta, finish_reason: reason }],
    });
    return {
      body: {
        ...header,
        object: "chat.completion",
        choices: [{ index: 0, message: { role: "assistant", refusal: null, ...content }, finish_reason }],
        usage,
      },
      events: [
        chunk({ role: "assistant", refusal: null }),
        ...deltas.map((delta) => chunk(delta)),
        { ...chunk({}, finish_reason), usage },
        "[DONE]",
      ],
    };
  },
};
