// An agent loop on OpenAI's Responses API, with MCP SDK v2: npx tsx examples/openai-responses.ts
// A scripted stand-in plays the model. With --live, OpenAI does, with the key in OPENAI_API_KEY.
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import OpenAI from "openai";
import { createToolset } from "toolwire";
import { openaiResponses } from "toolwire/providers";
import { openEndpoint } from "./support/model.js";
import { FIND_LATEST_RELEASE } from "./support/scripts.js";
import { createFolder, referenceServer } from "./support/servers.js";
import { print, printCall, printResult } from "./support/transcript.js";

const MAX_TURNS = 10;
const endpoint = await openEndpoint(FIND_LATEST_RELEASE);
const openai = new OpenAI(endpoint.openai);
const files = new Client({ name: "example", version: "1.0.0" });

try {
  await files.connect(new StdioClientTransport(referenceServer("filesystem", createFolder())));
  const toolset = createToolset({ files: (await files.listTools()).tools }, openaiResponses());

  const task = "Look through the folder. What did the latest release add?";
  const input: OpenAI.Responses.ResponseInput = [{ role: "user", content: task }];
  print("user", task);

  for (let turn = 0; turn < MAX_TURNS; turn++) {
    const response = await openai.responses.create({ model: "gpt-5.5", input, tools: toolset.tools });
    if (response.output_text) print("model", response.output_text);
    // Only for the transcript: `step` decodes the calls itself.
    toolset.calls(response).forEach(printCall);

    const { status, items } = await toolset.step(response, async (call) => {
      const result = await files.callTool({ name: call.name, arguments: call.arguments });
      printResult(result);
      return result;
    });
    input.push(...items);
    if (status !== "continue") break;
  }
} finally {
  await Promise.all([files.close(), endpoint.close()]);
}
