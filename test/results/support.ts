import { createToolset } from "toolwire";
import { anthropic } from "toolwire/providers";

export const words = (text) => ({ type: "text", text });
export const image = (data, mimeType = "image/png") => ({ type: "image", mimeType, data });
export const blob = (mimeType, bytes) => ({
  type: "resource",
  resource: { uri: "file:///a", mimeType, blob: Buffer.from(bytes).toString("base64") },
});

/** The reply to one turn, with a call for each result. */
export function replyTo(results, profile = anthropic(), options = {}) {
  const toolset = createToolset([{ name: "get_page", inputSchema: { type: "object" } }], profile, options);
  const callFor = (index) => toolset.decode({ id: `call_${index}`, name: "get_page", arguments: {} });
  return toolset.reply(results.map((result, index) => ({ call: callFor(index), result })));
}

/** What Claude is shown of a result: each text, and the `source` of each piece of media. */
export function shown(result, options = {}) {
  return replyTo([result], anthropic(), options)[0].content[0].content.map((block) => block.text ?? block.source);
}

/**
 * A conversation with `readResult` on. `turn` takes calls as `[name, arguments]`, and gives the text of each reply. The
 * tool `get` answers with the texts that it is asked for, by their places in `texts`.
 */
export function conversation(texts, options = {}) {
  const tools = [{ name: "get", inputSchema: { type: "object", properties: { index: { type: "integer" } } } }];
  return talkTo(createToolset(tools, anthropic(), { readResult: true, ...options }), texts);
}

export function talkTo(toolset, texts) {
  async function turn(...calls) {
    const content = calls.map(([name, input], at) => ({ type: "tool_use", id: `toolu_${at}`, name, input }));
    const execute = (call) => ({ content: [texts[call.arguments.index]].flat().map(words) });
    const { items } = await toolset.step({ role: "assistant", stop_reason: "tool_use", content }, execute);
    return items[1].content.map(
      (result) => (result.is_error ? "Error: " : "") + result.content.map(({ text }) => text).join("\n"),
    );
  }
  return {
    toolset,
    turn,
    get: async (index = 0) => (await turn(["get", { index }]))[0],
    read: async (args) => (await turn(["read_result", args]))[0],
  };
}

export const idIn = (reply) => /"id":"(\w{16,})"/.exec(reply)?.[1];

/** Pages on as a model would, from one reply's footer to the next. */
export async function readAll(read, args) {
  let text = "";
  for (let offset = 0; offset !== undefined; ) {
    const [, page, next] = /^([\s\S]*)\n\[characters \d+ to \d+ of \d+; (?:the end|next offset: (\d+))]$/.exec(
      await read({ ...args, offset }),
    );
    text += page;
    offset = next && Number(next);
  }
  return text;
}
