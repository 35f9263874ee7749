// An SDK may rewrite what it is given, so these tests judge the request bodies that leave the real ones.

import { adaptTool, createToolset } from "toolwire";
import { describe, expect, it } from "vitest";
import { awkwardTools } from "../support/awkward-tools.js";
import { PNG } from "../support/images.js";
import { definitionsIn, eightProfiles } from "../support/profiles.js";
import { violations } from "../support/rules/index.js";
import { sdkClients } from "../support/sdk-clients.js";
import { asJson, done, expectAccepted, send, start } from "./support.js";

describe.each(eightProfiles)("$label", (entry) => {
  const { target, profile } = entry;
  const { ask, replay, historyIn } = sdkClients[target];

  it("sends awkward schemas in an accepted form, which the SDK leaves alone", async () => {
    await expectAccepted(entry, "awkward", awkwardTools());
  });

  it.each([
    ["whole", false],
    ["streamed", true],
  ])("decodes a %s response, and its replies go out as they were made", async (_mode, streams) => {
    const toolset = createToolset(awkwardTools(), profile);
    const meant = [
      { name: "save_issue", arguments: { assignee: null, size: 3 } },
      { name: "2.fa/check code", arguments: { "x-code[0]": "0042" } },
      { name: "set_labels", arguments: { labels: { $ref: "a" } } },
    ];
    const { url, requests } = await start([{ calls: meant.map(toolset.encode) }, done]);
    const received = [];

    const response = await ask(url, toolset.tools, [], streams);
    const replies = await toolset.dispatch(response, ({ name, arguments: args }) => {
      received.push({ name, arguments: args });
      if (name === "set_labels") throw new Error("No such label.");
      return { content: [{ type: "image", mimeType: "image/png", data: PNG }], structuredContent: args };
    });
    const history = [...replay(response), ...replies];
    const expected = asJson(history);
    const last = await ask(url, toolset.tools, history, streams);

    expect(received).toEqual(meant);
    expect(historyIn(requests[1])).toEqual(expected);
    expect(JSON.stringify(historyIn(requests[1]))).toContain(PNG);
    expect(JSON.stringify(historyIn(requests[1]))).toMatch(/No such label/);
    expect(toolset.calls(last)).toEqual([]);
  });

  it("sends an accepted request before and after a search", async () => {
    const toolset = createToolset(awkwardTools(), profile, { search: {} });
    const { url, requests } = await start([
      { calls: [{ name: "tool_search", arguments: { query: "create_tree", limit: 1 } }] },
      done,
    ]);
    const response = await ask(url, toolset.tools, [], false);
    const replies = await toolset.dispatch(response, () => expect.unreachable());
    await ask(url, toolset.tools, [...replay(response), ...replies], false);

    expect(requests.map(({ tools }) => violations(target, tools))).toEqual([[], []]);
    const [before, after] = requests.map(({ tools }) => definitionsIn(tools));
    const keepsPrefix = target === "openai-responses" || target === "anthropic";
    expect(after).toEqual(keepsPrefix ? before : [...before, expect.anything()]);
    expect(JSON.stringify(keepsPrefix ? replies : after)).toContain('name":"create_tree"');
  });

  if (target === "openai-responses" || target === "anthropic") {
    it("sends an accepted request with native search", async () => {
      const toolset = createToolset(awkwardTools(), profile, { search: { native: true, pinned: ["plot"] } });
      const offered = asJson(toolset.tools);
      const sent = await send(target, toolset.tools);
      expect(violations(target, sent)).toEqual([]);
      expect(sent).toEqual(offered);
    });
  }
});

describe.each(eightProfiles.filter(({ target }) => target === "gemini"))("@google/genai on $label", ({ profile }) => {
  /** Edits every object within reach, as no version of the SDK has yet. */
  function scribble(value: unknown): void {
    if (typeof value !== "object" || value === null) return;
    Object.values(value).forEach(scribble);
    Object.assign(value, { title: "edited" });
  }

  it("reaches neither the user's tools nor the next read of tools", async () => {
    const tools = awkwardTools();
    const toolset = createToolset(tools, profile);
    const before = JSON.stringify(toolset.tools);
    const given = toolset.tools;
    await send("gemini", given);
    scribble(given);

    expect(JSON.stringify(toolset.tools)).toBe(before);
    expect(JSON.stringify(tools)).toBe(JSON.stringify(awkwardTools()));
  });

  it("does not reach the next read of a definition", async () => {
    const tools = awkwardTools();
    const adapted = tools.map((tool) => adaptTool(tool, profile));
    const read = () => adapted.map(({ definition }) => definition);
    const before = JSON.stringify(read());
    const functionDeclarations = read();
    await send("gemini", [{ functionDeclarations }]);
    scribble(functionDeclarations);

    expect(JSON.stringify(read())).toBe(before);
    expect(JSON.stringify(tools)).toBe(JSON.stringify(awkwardTools()));
  });
});

describe("without toolwire", () => {
  const raw = () => awkwardTools().map(({ inputSchema, ...tool }) => ({ ...tool, parameters: inputSchema }));

  it.each(
    Object.entries({
      "openai-responses": raw().map((tool) => ({ type: "function", strict: false, ...tool })),
      "openai-chat": raw().map((tool) => ({ type: "function", function: tool })),
      anthropic: raw().map(({ parameters, ...tool }) => ({ ...tool, input_schema: parameters })),
      gemini: [
        { functionDeclarations: raw().map(({ name, parameters }) => ({ name, parametersJsonSchema: parameters })) },
      ],
    }),
  )("%s would refuse the awkward schemas", async (target, tools) => {
    expect(violations(target, await send(target, tools)).length).toBeGreaterThan(1);
  });

  it("@google/genai edits the declarations that it is given", async () => {
    const declaration = { name: "ping", parameters: { type: "object", properties: { host: { type: "string" } } } };
    await send("gemini", [{ functionDeclarations: [declaration] }]);
    expect(declaration.parameters.type).toBe("OBJECT");
  });
});
