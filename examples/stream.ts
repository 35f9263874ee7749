// A call's arguments filling in while the model writes them, in the server's own terms: npx tsx examples/stream.ts
// A scripted stand-in plays the model. With --live, OpenAI does, with the key in OPENAI_API_KEY.
import { clearScreenDown, moveCursor } from "node:readline";
import OpenAI from "openai";
import { createToolset, defineTool, type JsonObject } from "toolwire";
import { openaiResponses } from "toolwire/providers";
import { z } from "zod";
import { openEndpoint } from "./support/model.js";
import { FILE_AN_ISSUE } from "./support/scripts.js";

const MAX_TURNS = 10;
const { stdout } = process;
const endpoint = await openEndpoint(FILE_AN_ISSUE, { pause: stdout.isTTY ? 60 : 0 });
const openai = new OpenAI(endpoint.openai);

const createIssue = defineTool({
  name: "create_issue",
  description: "Files an issue.",
  input: z.object({
    title: z.string(),
    assignee: z.string().optional(),
    steps: z.array(z.string()),
    fields: z.record(z.string(), z.string()).optional(),
  }),
  execute: () => "Filed as ENG-42.",
});
// Strict mode makes the model write null for no assignee, and `fields` as a string of JSON. The preview shows neither.
const toolset = createToolset([createIssue], openaiResponses({ strict: true }));

/** A model's text must not steer the terminal, so control characters are spelled out. */
function printable(text: string): string {
  return text.replace(
    /(?!\n)[\p{Cc}\p{Bidi_Control}]/gu,
    (found) => `\\u${found.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
}

/** The call that is being written is drawn over itself, as far as it fits the window, and in full once it is done. */
let drawnLines = 0;
function draw(name: string, args: JsonObject, done: boolean): void {
  if (!done && !stdout.isTTY) return;
  const lines = printable(`${name} ${JSON.stringify(args, null, 2)}`).split("\n");
  if (drawnLines > 0) {
    moveCursor(stdout, 0, -drawnLines);
    clearScreenDown(stdout);
  }
  const shown = done ? lines : lines.slice(2 - stdout.rows);
  // A line that wrapped would count twice, so wrapping is switched off for a draft.
  stdout.write(done ? `${shown.join("\n")}\n` : `\x1b[?7l${shown.join("\n")}\x1b[?7h\n`);
  drawnLines = done ? 0 : shown.length;
}

try {
  const input: OpenAI.Responses.ResponseInput = [
    { role: "user", content: "File an issue: sync loses edits made offline." },
  ];
  for (let turn = 0; turn < MAX_TURNS; turn++) {
    const stream = toolset.stream(
      await openai.responses.create({ model: "gpt-5.5", input, tools: toolset.tools, stream: true }),
    );
    for await (const event of stream) {
      if (event.type === "text") stdout.write(printable(event.text));
      if (event.type === "call") draw(event.name ?? event.wireName, event.arguments, event.done);
    }
    stdout.write("\n");
    drawnLines = 0;

    const { status, items } = await toolset.step(await stream.response());
    input.push(...items);
    if (status !== "continue") break;
  }
} finally {
  await endpoint.close();
}
