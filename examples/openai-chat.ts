// An agent loop on OpenAI's Chat API that asks before each write, with MCP SDK v1: npx tsx examples/openai-chat.ts
// A scripted stand-in plays the model. With --live, OpenAI does, with the key in OPENAI_API_KEY.
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import OpenAI from "openai";
import { type Around, createToolset, type ToolCall } from "toolwire";
import { openaiChat } from "toolwire/providers";
import { confirm } from "./support/confirm.js";
import { openEndpoint } from "./support/model.js";
import { TICK_OFF_TODO } from "./support/scripts.js";
import { createFolder, referenceServer } from "./support/servers.js";
import { print, printCall, printResult } from "./support/transcript.js";

const MAX_TURNS = 10;
const endpoint = await openEndpoint(TICK_OFF_TODO);
const openai = new OpenAI(endpoint.openai);
const files = new Client({ name: "example", version: "1.0.0" });

async function execute(call: ToolCall) {
  const result = await files.callTool({ name: call.name, arguments: call.arguments });
  printResult(result);
  return result;
}

const withApproval: Around<"files"> = async (call, next) => {
  // An annotation is only a server's word. Take it from servers that you trust, and ask about all other calls.
  const mayRun = call.annotations?.readOnlyHint === true || (await confirm(`Run ${call.name}?`));
  // A call with no result is answered as declined.
  return mayRun ? next() : undefined;
};

try {
  const folder = createFolder();
  await files.connect(new StdioClientTransport(referenceServer("filesystem", folder)));
  const toolset = createToolset({ files: (await files.listTools()).tools }, openaiChat());

  const task = "Release 2.0 has been announced. Tick that off in todo.md.";
  const messages: OpenAI.ChatCompletionMessageParam[] = [{ role: "user", content: task }];
  print("user", task);

  for (let turn = 0; turn < MAX_TURNS; turn++) {
    const completion = await openai.chat.completions.create({ model: "gpt-5.5", messages, tools: toolset.tools });
    const message = completion.choices[0]?.message;
    if (message?.content) print("model", message.content);
    // Only for the transcript: `step` decodes the calls itself.
    toolset.calls(completion).forEach(printCall);

    const { status, items } = await toolset.step(completion, execute, { around: withApproval });
    messages.push(...items);
    if (status !== "continue") break;
  }
  print("todo.md", await readFile(join(folder, "todo.md"), "utf8"));
} finally {
  await Promise.all([files.close(), endpoint.close()]);
}
