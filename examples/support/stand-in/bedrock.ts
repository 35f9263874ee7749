import { EventStreamCodec } from "@smithy/core/event-streams";
import { type Api, pieces } from "./api.js";

const codec = new EventStreamCodec(
  (bytes) => Buffer.from(bytes).toString(),
  (text) => Buffer.from(text),
);

/** The SDK speaks HTTP/2 unless its `requestHandler` is a `NodeHttpHandler`. */
export const bedrockConverse: Api = {
  path: /\/converse(-stream)?$/,
  framing: {
    contentType: "application/vnd.amazon.eventstream",
    frame(event) {
      const [[kind, body] = ["", {}]] = Object.entries(event);
      const header = (value: string) => ({ type: "string" as const, value });
      const headers = { ":message-type": header("event"), ":event-type": header(kind) };
      return codec.encode({ headers, body: Buffer.from(JSON.stringify(body)) });
    },
  },
  reply(turn, number) {
    const blocks =
      "text" in turn
        ? [{ finished: { text: turn.text }, start: undefined, deltas: pieces(turn.text).map((text) => ({ text })) }]
        : turn.calls.map(({ name, arguments: input }, index) => {
            const toolUse = { toolUseId: `tooluse_${number}_${index}`, name };
            const deltas = pieces(JSON.stringify(input)).map((piece) => ({ toolUse: { input: piece } }));
            return { finished: { toolUse: { ...toolUse, input } }, start: { toolUse }, deltas };
          });
    const stop = { stopReason: "text" in turn ? "end_turn" : "tool_use" };
    const metadata = { usage: { inputTokens: 0, outputTokens: 0, totalTokens: 0 }, metrics: { latencyMs: 0 } };
    const message = { role: "assistant", content: blocks.map(({ finished }) => finished) };
    const events = [
      { messageStart: { role: "assistant" } },
      ...blocks.flatMap(({ start, deltas }, contentBlockIndex) => [
        ...(start ? [{ contentBlockStart: { contentBlockIndex, start } }] : []),
        ...deltas.map((delta) => ({ contentBlockDelta: { contentBlockIndex, delta } })),
        { contentBlockStop: { contentBlockIndex } },
      ]),
      { messageStop: stop },
      { metadata },
    ];
    return { body: { output: { message }, ...stop, ...metadata }, events };
  },
};
