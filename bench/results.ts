// What it costs to turn a large result into a reply.

import { createToolset, type McpResult } from "toolwire";
import { anthropic } from "toolwire/providers";
import { sideBySide } from "./timing.js";

const toolset = createToolset([{ name: "get", inputSchema: { type: "object" } }], anthropic(), {
  limits: { resultCharacters: 50_000 },
});
const call = toolset.decode({ name: "get" });

/** A PNG's header, for 1280 by 720 pixels. Nothing after it is read. */
const HEADER = Buffer.from("89504e470d0a1a0a0000000d4948445200000500000002d0080600000000000000", "hex");
const data = Buffer.concat([HEADER, Buffer.alloc(1e6)]).toString("base64");
const rows = Array.from({ length: 30_000 }, (_, id) => ({ id, title: `Row ${id}` }));
const replyTo = (result: McpResult) => () => () => toolset.reply([{ call, result }]);

const times = sideBySide({
  "a line of text": replyTo({ content: [{ type: "text", text: "Done." }] }),
  "an image of 1 MB": replyTo({ content: [{ type: "image", mimeType: "image/png", data }] }),
  "1 MB of JSON, as text and structured, capped": replyTo({
    content: [{ type: "text", text: JSON.stringify({ rows }) }],
    structuredContent: { rows },
  }),
});
for (const [name, time] of Object.entries(times)) console.log(`A reply with ${name}: ${time.toFixed(2)} ms`);
