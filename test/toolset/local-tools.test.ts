import { toStandardJsonSchema } from "@valibot/to-json-schema";
import { createToolset, defineTool } from "toolwire";
import { connectToolset } from "toolwire/mcp";
import { openaiChat } from "toolwire/providers";
import * as v from "valibot";
import { expect, it, vi } from "vitest";
import { z } from "zod";
import { SDKS, scriptedServer, tool } from "../mcp/support.js";
import { responseWith } from "../support/profiles.js";
import { object, text } from "../support/tools.js";

const asking = (...calls) =>
  responseWith(
    "openai-chat",
    calls.map(([name, args = {}]) => ({ name, arguments: args })),
  );
async function replyOf(fields, args?, options?) {
  const toolset = createToolset(
    [defineTool({ name: "get_time", execute: (given) => given, ...fields })],
    openaiChat(),
    options,
  );
  const [{ content }] = await toolset.dispatch(asking(["get_time", args]));
  return content;
}

it.each([
  ["Zod", z.object({ zone: z.string().default("UTC") })],
  ["Valibot", toStandardJsonSchema(v.object({ zone: v.optional(v.string(), "UTC") }))],
])("a %s schema gives its defaults, once the padding is gone", async (_, input) => {
  expect(await replyOf({ input }, { zone: null })).toBe('{"zone":"UTC"}');
});

it("runs the library's transforms and refinements, and a failure is an error reply", async () => {
  const zone = z.string().refine(async (name) => name !== "mars", "is not on Earth");
  const input = z.object({ zone: zone.transform((name) => name.toUpperCase()) });
  expect(await replyOf({ input }, { zone: "utc" })).toBe('{"zone":"UTC"}');
  expect(await replyOf({ input }, { zone: "mars" })).toMatch(
    /^Error: The tool was not run.*\n- \/zone: is not on Earth/,
  );
});

it("takes plain JSON Schema, and fixed values", async () => {
  expect(await replyOf({ input: object({ user: text }) }, { user: "x" }, { fixed: { "*": { user: "me" } } })).toBe(
    '{"user":"me"}',
  );
});

it.each([
  ["noon", "noon"],
  [0, "0"],
  [null, "null"],
  [undefined, "(no output)"],
  [{ content: [{ type: "text", text: "no" }], isError: true }, "Error: no"],
  [{ title: "A", content: [{ type: "text", text: "b" }] }, '{"title":"A","content":[{"type":"text","text":"b"}]}'],
  [{ content: ["a"] }, '{"content":["a"]}'],
  [
    { id: 2n ** 64n, tags: new Set(["a"]), to: new Map([["b", 1]]) },
    '{"id":"18446744073709551616","tags":["a"],"to":[["b",1]]}',
  ],
])("answers %o as %j", async (value, reply) => expect(await replyOf({ execute: () => value })).toBe(reply));

it("turns a throw into an error reply", async () => {
  expect(await replyOf({ execute: () => Promise.reject(new Error("no clock")) })).toBe(
    "Error: The tool failed: no clock",
  );
});

it("throws with the remedy for a schema that cannot give JSON Schema", () => {
  const define = (input) => () => defineTool({ name: "t", input, execute() {} });
  expect(define(v.object({}))).toThrow("toStandardJsonSchema");
  expect(define(z.object({ at: z.date() }))).toThrow("Take a type that JSON has");
  expect(() => defineTool({ name: "t", inputSchema: {}, execute() {} })).toThrow('no field "inputSchema"');
});

it.each([
  [{ zone: z.string() }, "Wrap them in z.object"],
  [{ zone: text }, "Wrap them in z.object"],
  [z.string(), "must be the schema of an object"],
])("throws for an input that is not the schema of an object (%#)", (input, remedy) => {
  expect(() => defineTool({ name: "t", input, execute() {} })).toThrow(remedy);
});

const ping = defineTool({ name: "ping", execute: (_, { signal }) => `pong ${signal?.aborted}` });

it("never reaches execute, which the other tools still need", async () => {
  const toolset = createToolset({ app: [ping], far: [tool("ping")] }, openaiChat());
  const execute = vi.fn();
  const { signal } = new AbortController();
  const [{ content }] = await toolset.dispatch(asking(["app__ping"], ["far__ping"]), execute, { signal });
  expect([content, execute.mock.calls.map(([{ server }]) => server)]).toEqual(["pong false", ["far"]]);
  await expect(toolset.dispatch(asking(["app__ping"]))).rejects.toThrow("execute must be a function");
});

it("stands beside clients in a connected toolset, through a refresh", async () => {
  const { client } = await scriptedServer(SDKS[1], { list: () => ({ tools: [tool("ping")] }) });
  const toolset = await connectToolset({ app: [ping], far: client }, openaiChat());
  await toolset.refresh();
  const replies = await toolset.dispatch(asking(["app__ping"], ["far__ping"]));
  expect(replies.map(({ content }) => content)).toEqual(["pong undefined", expect.stringContaining('"name":"ping"')]);
});
