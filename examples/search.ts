// Tool search across three MCP servers, on OpenAI's Responses API: npx tsx examples/search.ts
// A scripted stand-in plays the model. With --live, OpenAI does, with the key in OPENAI_API_KEY.
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import OpenAI from "openai";
import { createToolset } from "toolwire";
import { openaiResponses } from "toolwire/providers";
import { startTracker } from "./demo/tracker.js";
import { openEndpoint } from "./support/model.js";
import { SEARCH_THREE_SERVERS } from "./support/scripts.js";
import { createFolder, referenceServer } from "./support/servers.js";
import { print, printCall, printResult } from "./support/transcript.js";

const MAX_TURNS = 15;
/** The "everything" server's other tools can read its environment and fetch addresses, so no model is offered them. */
const HARMLESS = ["echo", "get-sum"];

const endpoint = await openEndpoint(SEARCH_THREE_SERVERS);
const openai = new OpenAI(endpoint.openai);
const info = { name: "example", version: "1.0.0" };
const clients = { files: new Client(info), everything: new Client(info), tracker: new Client(info) };

try {
  await clients.files.connect(new StdioClientTransport(referenceServer("filesystem", createFolder())));
  await clients.everything.connect(new StdioClientTransport(referenceServer("everything")));
  await clients.tracker.connect((await startTracker()).transport);
  const servers = {
    files: (await clients.files.listTools()).tools,
    everything: (await clients.everything.listTools()).tools.filter(({ name }) => HARMLESS.includes(name)),
    tracker: (await clients.tracker.listTools()).tools,
  };
  const toolset = createToolset(servers, openaiResponses(), { search: {} });

  const size = (tools: object[]) => `${tools.length} (${JSON.stringify(tools).length} characters)`;
  print("all tools", size(createToolset(servers, openaiResponses()).tools));
  print("sent first", size(toolset.tools));

  const task = "How many issues does the latest release in changelog.md have, and how many would it with 4 more?";
  const input: OpenAI.Responses.ResponseInput = [{ role: "user", content: task }];
  print("user", task);

  for (let turn = 0; turn < MAX_TURNS; turn++) {
    // `tools` is read for each request, since a search adds to it.
    const response = await openai.responses.create({ model: "gpt-5.5", input, tools: toolset.tools });
    if (response.output_text) print("model", response.output_text);

    // The toolset answers a search itself, so only calls for a server get here.
    const { status, items, outcomes } = await toolset.step(response, ({ server, name, arguments: args }) =>
      clients[server].callTool({ name, arguments: args }),
    );
    for (const { call, result } of outcomes) {
      printCall(call);
      if (result) printResult(result);
    }
    input.push(...items);
    if (status !== "continue") break;
  }
  print("sent last", size(toolset.tools));
  print("loaded", toolset.loaded.join(", "));
} finally {
  await Promise.all([...Object.values(clients).map((client) => client.close()), endpoint.close()]);
}
