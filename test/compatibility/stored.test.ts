// What users may have stored. Commit 7ddb8a5 wrote the files in released/stored, and they are never written again.
import { createToolset } from "toolwire";
import { openaiChat } from "toolwire/providers";
import { describe, expect, it, vi } from "vitest";
import { scratchFile, toolwire } from "../cli/support.js";
import { definitionsIn, fieldsOf, profileNamed } from "../support/profiles.js";
import { inProject } from "../support/project.js";
import conversation from "./released/stored/conversation.json" with { type: "json" };
import overrides from "./released/stored/overrides.json" with { type: "json" };
import servers from "./released/stored/tools.json" with { type: "json" };
import wire from "./released/stored/wire.json" with { type: "json" };

const bytesOf = (toolset) => definitionsIn(toolset.tools).map((definition) => JSON.stringify(definition));
const nameIn = (definition: string) => fieldsOf(JSON.parse(definition)).name;

describe.each(Object.entries(wire.profiles))("what was stored on %s", (label, stored) => {
  const open = (options = {}) => createToolset(servers, profileNamed(label).profile, { overrides, ...options });

  it("has the same definitions, byte for byte", () => {
    expect(bytesOf(open())).toEqual(stored.definitions);
  });

  it("has wire names and arguments that mean the same, and are written the same", () => {
    const toolset = open();
    for (const [at, meant] of wire.meant.entries()) {
      const [, name, text] = /^(\S+) (.*)$/.exec(stored.calls[at]);
      const { server, name: tool, arguments: args } = toolset.decode({ name, arguments: text });
      expect({ server, name: tool, arguments: args }).toEqual(meant);
      expect(toolset.encode(meant)).toEqual({ name, arguments: JSON.parse(text) });
    }
  });

  it("resumes from a loaded list with the same request", () => {
    const { search, loaded } = conversation;
    const toolset = open({ search: { ...search, loaded, native: false } });
    const offered = ["library__list_books", ...loaded].map((name) =>
      stored.definitions.find((one) => nameIn(one) === name),
    );
    expect([toolset.loaded, bytesOf(toolset)]).toEqual([loaded, [stored.searchTool, ...offered]]);
  });
});

it("stored calls still run, load their tools, and are answered", async () => {
  const { search, calls, loaded } = conversation;
  const toolset = createToolset(servers, profileNamed("anthropic").profile, {
    overrides,
    search: { ...search, native: false },
  });
  const execute = vi.fn(() => ({ content: [{ type: "text", text: "Done." }] }));
  const outcomes = [];
  for (const call of structuredClone(calls)) outcomes.push(await toolset.run(call, execute));

  const essentials = ({ server, name, arguments: args }) => [server, name, args];
  const toolCalls = calls.filter((call) => call.ok && !call.search);
  expect(execute.mock.calls.map(([call]) => essentials(call))).toEqual(toolCalls.map(essentials));
  expect(toolset.loaded).toEqual(loaded);
  const [{ content }] = toolset.reply(outcomes);
  expect(content.map((reply) => [reply.tool_use_id, !reply.is_error])).toEqual(calls.map(({ id, ok }) => [id, ok]));
});

it("the stored override file means the same to the command", async () => {
  const file = inProject("test/compatibility/released/stored/overrides.json");
  const flags = ["--tools", scratchFile(servers["floor plans"]), "--overrides", file, "--dry-run", "assign_desk"];
  const { out } = await toolwire(["call", ...flags, "--desk", "D4", "--tag", ""]);
  expect(JSON.parse(out).arguments).toEqual({ desk: "D4" });
  expect(await toolwire(["call", ...flags, "--desk", " "])).toMatchObject({
    code: 1,
    err: expect.stringContaining("must not be blank"),
  });
});

it.each(["qwen3-max", "kimi-k2"])(
  "plain text on an untyped property, as 0.1 had %s write it, still decodes",
  (model) => {
    const tools = [{ name: "set_value", inputSchema: { type: "object", properties: { value: {} } } }];
    const decode = (value) =>
      createToolset(tools, openaiChat({ model })).decode({ name: "set_value", arguments: { value } });
    for (const value of ["two words", { a: "1" }, 7]) expect(decode(value).arguments).toEqual({ value });
    expect(decode('{"a":').error.issues).toEqual([{ path: "/value", message: expect.stringContaining("JSON") }]);
  },
);
