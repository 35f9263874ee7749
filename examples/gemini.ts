// An agent loop on Gemini's generateContent, with MCP SDK v1: npx tsx examples/gemini.ts
// A scripted stand-in plays the model. With --live, Gemini does, with the key in GEMINI_API_KEY.
import { type Content, GoogleGenAI } from "@google/genai";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { createToolset } from "toolwire";
import { gemini } from "toolwire/providers";
import { openEndpoint } from "./support/model.js";
import { FIND_LATEST_RELEASE } from "./support/scripts.js";
import { createFolder, referenceServer } from "./support/servers.js";
import { print, printCall, printResult } from "./support/transcript.js";

const MAX_TURNS = 10;
const endpoint = await openEndpoint(FIND_LATEST_RELEASE);
const google = new GoogleGenAI(endpoint.gemini);
const files = new Client({ name: "example", version: "1.0.0" });

try {
  await files.connect(new StdioClientTransport(referenceServer("filesystem", createFolder())));
  const toolset = createToolset({ files: (await files.listTools()).tools }, gemini());

  const task = "Look through the folder. What did the latest release add?";
  const contents: Content[] = [{ role: "user", parts: [{ text: task }] }];
  print("user", task);

  for (let turn = 0; turn < MAX_TURNS; turn++) {
    const config = { tools: toolset.tools };
    const response = await google.models.generateContent({ model: "gemini-3.8-flash", contents, config });
    const content = response.candidates?.[0]?.content;
    for (const { text } of content?.parts ?? []) if (text) print("model", text);
    // Only for the transcript: `step` decodes the calls itself.
    toolset.calls(response).forEach(printCall);

    const { status, items } = await toolset.step(response, async (call) => {
      const result = await files.callTool({ name: call.name, arguments: call.arguments });
      printResult(result);
      return result;
    });
    // The model's turn, with its thought signatures, and then the replies.
    contents.push(...items);
    if (status !== "continue") break;
  }
} finally {
  await Promise.all([files.close(), endpoint.close()]);
}
