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
