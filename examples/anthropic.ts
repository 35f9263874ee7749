// A streaming agent loop on Anthropic's Messages API, with MCP SDK v2: npx tsx examples/anthropic.ts
// A scripted stand-in plays the model. With --live, Claude does, with the key in ANTHROPIC_API_KEY.
import Anthropic from "@anthropic-ai/sdk";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { createToolset } from "toolwire";
import { anthropic } from "toolwire/providers";
import { openEndpoint } from "./support/model.js";
import { FIND_LATEST_RELEASE } from "./support/scripts.js";
import { createFolder, referenceServer } from "./support/servers.js";
import { print, printCall, printResult } from "./support/transcript.js";

const MAX_TURNS = 10;
const endpoint = await openEndpoint(FIND_LATEST_RELEASE);
const claude = new Anthropic(endpoint.anthropic);
const files = new Client({ name: "example", version: "1.0.0" });

try {
  await files.connect(new StdioClientTransport(referenceServer("filesystem", createFolder())));
  const toolset = createToolset({ files: (await files.listTools()).tools }, anthropic());

  const task = "Look through the folder. What did the latest release add?";
  const messages: Anthropic.MessageParam[] = [{ role: "user", content: task }];
  print("user", task);

  for (let turn = 0; turn < MAX_TURNS; turn++) {
    // Text is shown as it arrives. Calls wait for the final message, which tells whether they were cut off.
    const message = await claude.messages
      .stream({ model: "claude-sonnet-5-5", max_tokens: 4096, messages, tools: toolset.tools })
      .on("text", (piece) => process.stdout.write(piece))
      .on("contentBlock", (block) => block.type === "text" && console.log())
      .finalMessage();
    // Only for the transcript: `step` decodes the calls itself.
    toolset.calls(message).forEach(printCall);

    const { status, items } = await toolset.step(message, async (call) => {
      const result = await files.callTool({ name: call.name, arguments: call.arguments });
      printResult(result);
      return result;
    });
    messages.push(...items);
    if (status !== "continue") break;
  }
} finally {
  await Promise.all([files.close(), endpoint.close()]);
}
