import { expect, it } from "vitest";
import { hasData } from "../support/shared-data.js";
import { recordings } from "../traffic/recordings.js";
import { linesOf, scratchFile, TOOLS_FILE, toLines, toolwire } from "./support.js";

it("replay names a line of 20 MB, and goes on", async () => {
  const good = { name: "create_ticket", arguments: { title: "Café" } };
  const input = toLines([good, { name: "update_ticket", arguments: { id: 1, assignee: "x".repeat(20e6) } }, good]);
  expect(await toolwire(["replay", "-", "--tools", TOOLS_FILE], { input })).toEqual({
    code: 1,
    out: toLines([good, good]),
    err: expect.stringMatching(/^line 2: .*too-large: The arguments are larger.*\n3 calls, 2 accepted, 1 refused\n$/),
  });
});

it.skipIf(!hasData)("replay finds the calls that a separate reader found in each recorded response", async () => {
  const isWhole = ({ response, expect }) =>
    response && expect.finished && expect.calls.every((call) => typeof call.arguments === "object");
  const recorded = recordings().filter(isWhole);
  const names = recorded.flatMap(({ expect }) => expect.calls.map(({ name }) => name));
  // A hosted MCP server's calls are replayed too, and are not in that list.
  const input = toLines(recorded.map(({ response }) => response)).replace(/"type":"mcp_\w+"/g, '"type":"server_call"');
  const tools = [...new Set(names)].map((name) => ({ name, inputSchema: { type: "object" } }));
  const { out, err } = await toolwire(["replay", "-", "--tools", scratchFile(tools)], { input });
  expect(err).toMatch(/^\d{3} calls, all accepted/);
  const nameIn = (call) => (call.function ?? call.function_call ?? call.functionCall ?? call.toolUse ?? call).name;
  expect(linesOf(out).map((line) => nameIn(JSON.parse(line)))).toEqual(names);
});
