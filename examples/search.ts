// Tool search across three MCP servers, on OpenAI's Responses API: npx tsx examples/search.ts
// A scripted stand-in plays the model. With --live, OpenAI does, with the key in OPENAI_API_KEY.
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import OpenAI from "openai";
import { connectToolset } from "toolwire/mcp";
import { openaiResponses } from "toolwire/providers";
import { startTracker } from "./demo/tracker.js";
import { openEndpoint } from "./support/model.js";
import { SEARCH_THREE_SERVERS } from "./support/scripts.js";
import { createFolder, referenceServer } from "./support/servers.js";
import { print, printCall, printResult } from "./support/transcript.js";

const MAX_TURNS = 15;
const model = "gpt-5.5";
/** The "everything" server's other tools can read its environment and fetch addresses, so no model is offered them. */
const allow = ["files/*", "tracker/*", "everything/echo", "everything/get-sum"];

const endpoint = await openEndpoint(SEARCH_THREE_SERVERS);
const openai = new OpenAI(endpoint.openai);
const info = { name: "example", version: "1.0.0" };
const clients = { files: new Client(info), everything: new Client(info), tracker: new Client(info) };

try {
  await clients.files.connect(new StdioClientTransport(referenceServer("filesystem", createFolder())));
  await clients.everything.connect(new StdioClientTransport(referenceServer("everything")));
  await clients.tracker.connect((await startTracker()).transport);
  const toolset = await connectToolset(clients, openaiResponses({ model }), { allow, search: {} });

  const size = (tools: object[]) => `${tools.length} (${JSON.stringify(tools).length} characters)`;
  print("all tools", size((await connectToolset(clients, openaiResponses({ model }), { allow })).tools));
  print("sent first", size(toolset.tools));

  const task = "How many issues does the latest release in changelog.md have, and how many would it with 4 more?";
  const input: OpenAI.Responses.ResponseInput = [{ role: "user", content: task }];
  print("user", task);

  for (let turn = 0; turn < MAX_TURNS; turn++) {
    const response = await openai.responses.create({ model, input, tools: toolset.tools });
    if (response.output_text) print("model", response.output_text);

    // The toolset answers a search itself. What it finds joins the history, so `tools` stays as it was.
    const { status, items, outcomes } = await toolset.step(response);
    for (const { call, result } of outcomes) {
      printCall(call);
      if (result) printResult(result);
    }
    input.push(...items);
    if (status !== "continue") break;
  }
  print("sent last", size(toolset.tools));
} finally {
  await Promise.all([...Object.values(clients).map((client) => client.close()), endpoint.close()]);
}
