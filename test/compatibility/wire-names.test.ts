import { createToolset } from "toolwire";
import { expect, it } from "vitest";
import { definitionsIn, eightProfiles, fieldsOf } from "../support/profiles.js";
import golden from "./wire-names.json" with { type: "json" };

// Users store wire names in conversations. Add rows to the golden file, and never change one.
it.each(eightProfiles)("wire names are the golden ones on $label, and lead back to their tools", ({ profile }) => {
  for (const { server, name, wireName } of golden) {
    const tools = [{ name, inputSchema: { type: "object" } }];
    const toolset = createToolset(server === undefined ? tools : { [server]: tools }, profile);
    expect(fieldsOf(definitionsIn(toolset.tools)[0]).name).toBe(wireName);
    const call = toolset.decode({ name: wireName });
    expect([call.server, call.name]).toEqual([server, name]);
    const isRenamed = wireName !== (server === undefined ? name : `${server}__${name}`);
    expect(toolset.notes.map(({ code }) => code)).toEqual(isRenamed ? ["tool-renamed"] : []);
  }
});

it("the golden names are distinct, and valid on every provider", () => {
  const names = golden.map(({ wireName }) => wireName);
  expect(new Set(names).size).toBe(names.length);
  expect(names.filter((name) => !/^[a-zA-Z][a-zA-Z0-9_-]{0,63}$/.test(name))).toEqual([]);
});
