import { createToolset } from "toolwire";
import { openaiChat } from "toolwire/providers";
import { fakeResponse } from "toolwire/testing";
import { describe, expect, it } from "vitest";
import { TOOLS } from "../history/support.js";
import { apis, readItems } from "../providers/apis.js";

const calls = [
  { server: "tracker", name: "save_issue", arguments: { id: 7, assignee: null, fields: { size: 3 } } },
  { server: "tracker", name: "list_issues", arguments: { "filter[state]": "open", level: 2 } },
];
const done = () => ({ content: [] });

describe.each(apis)("on $label", ({ profile, lacks }) => {
  it.each([undefined, { pair: true }])(
    "the server gets the calls as they were given, with the search %j",
    async (search) => {
      const toolset = createToolset({ tracker: TOOLS }, profile, { search });
      const { status, outcomes, items } = await toolset.step(fakeResponse(toolset, { text: "On it.", calls }), done);
      expect([status, outcomes.map(({ call }) => call)]).toMatchObject(["continue", calls]);
      if (lacks.history) return;
      expect(JSON.stringify(items)).toContain("On it.");
      expect(readItems(items).calls.map(({ name }) => name)).toEqual(
        calls.map(({ name }) => (search ? "tool_call" : `tracker__${name}`)),
      );
    },
  );

  it("text alone is an answer, and nothing at all an empty one", async () => {
    const toolset = createToolset([], profile);
    const { status, items } = await toolset.step(fakeResponse(toolset, { text: "Done." }), done);
    expect([status, JSON.stringify(items).includes("Done.")]).toEqual(["done", !lacks.history]);
    expect(await toolset.step(fakeResponse(toolset), done)).toMatchObject({ status: "done", items: [] });
  });
});

it("writes what a strict model would, and gives a repeated call another id", () => {
  const toolset = createToolset({ tracker: TOOLS }, openaiChat({ strict: true }));
  const [first, second] = [1, 2].map(() => fakeResponse(toolset, { calls }).choices[0].message.tool_calls[0]);
  expect(first.function.arguments).toBe('{"id":7,"assignee":{"set_null":true},"fields":"{\\"size\\":3}"}');
  expect(first.id).not.toBe(second.id);
});

it("says how to name a tool whose server was left out, unless the toolset does not allow it", () => {
  const toolset = createToolset({ tracker: TOOLS }, openaiChat(), { allow: ["save_issue"] });
  const calling = (name) => () => fakeResponse(toolset, { calls: [{ name }] });
  for (const name of ["save_issue", "tracker__save_issue"])
    expect(calling(name)).toThrow('Did you mean {"server":"tracker","name":"save_issue"}?');
  expect(calling("list_issues")).toThrow("list() gives those that it allows");
});

it("can make a call that is refused, but none to a tool that is not there", async () => {
  const toolset = createToolset(TOOLS, openaiChat());
  const wrong = fakeResponse(toolset, { calls: [{ id: "mine", name: "save_issue", arguments: { id: "seven" } }] });
  expect(toolset.calls(wrong)).toMatchObject([{ ok: false, id: "mine" }]);
  expect(() => fakeResponse(toolset, { calls })).toThrow(expect.objectContaining({ code: "unknown-tool" }));
  expect(() => fakeResponse(toolset, { calls: [{ name: "save_issue", args: {} }] })).toThrow(/no field "args"/);
});
