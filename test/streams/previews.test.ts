import { createToolset } from "toolwire";
import { gemini, openaiChat } from "toolwire/providers";
import { describe, expect, it } from "vitest";
import { integer, object, text } from "../support/tools.js";
import { candidate, every, play, spell } from "./support.js";

const strict = openaiChat({ strict: true });

/** Streams `json` one UTF-16 unit at a time. `open` are the previews before the call is done, each listed once. */
async function preview(inputSchema, json, { profile = openaiChat(), name = "s__save", ...options } = {}) {
  const toolset = createToolset({ s: [{ name: "save", inputSchema }] }, profile, options);
  const { events, ...rest } = await play(
    toolset,
    spell("openai-chat", { calls: [{ name, arguments: json }] }, every(1)),
  );
  const calls = events.filter(({ type }) => type === "call");
  const texts = calls.filter(({ done }) => !done).map(({ arguments: args }) => JSON.stringify(args));
  return { ...rest, calls, last: calls.at(-1), open: [...new Set(texts)].map((shown) => JSON.parse(shown)) };
}

it("grows strings by whole characters, and shows a number once it is whole", async () => {
  const { open, last } = await preview(object({ a: text, n: integer }), '{"a":"🐛\\ud83d\\ude00\\n","n":120}');
  const a = "🐛😀\n";
  expect(open).toEqual([{}, { a: "" }, { a: "🐛" }, { a: "🐛😀" }, { a }, { a, n: 120 }]);
  const call = { type: "call", index: 0, id: "call00000", wireName: "s__save", server: "s", name: "save" };
  expect(last).toEqual({ ...call, arguments: { a, n: 120 }, done: true });
});

it.each([1, 2, 3, 5, 7])("shows each character once it has come, in pieces of %i", async (size) => {
  const spelled = [
    "\ufeff",
    "é",
    "\\uFEFF",
    "\\\\",
    "u",
    "f",
    "e",
    "f",
    "f",
    "\\ud83d\\ude00",
    "🐛",
    "\\n",
    "\ufeff",
    '\\"',
  ];
  const json = `{"a":"${spelled.join("")}"}`;
  const toolset = createToolset([{ name: "save", inputSchema: object({ a: text }) }], openaiChat());
  const source = spell(
    "openai-chat",
    { thought: "", said: "", calls: [{ name: "save", arguments: json }] },
    every(size),
  );
  const { events } = await play(toolset, source);
  const starts = [...spelled, ""].map((_, count) => spelled.slice(0, count).join(""));
  for (const [pieces, event] of events.slice(0, -1).entries()) {
    const arrived = starts.findLast(({ length }) => '{"a":"'.length + length <= pieces * size);
    expect(event.arguments.a).toBe(arrived && JSON.parse(`"${arrived}"`));
  }
  expect(events.at(-1).arguments).toEqual(JSON.parse(json));
});

it("shows each piece of a long string inside JSON text", async () => {
  const json = JSON.stringify({ data: JSON.stringify({ k: "x".repeat(1200) }) });
  const { open } = await preview(object({ data: { type: "object" } }), json, { profile: strict });
  expect(open.filter(({ data }) => data?.k)).toHaveLength(1200);
});

it("keeps the other values of a call in which one cannot be decoded", async () => {
  const schema = object({ a: text, data: { type: "object" } });
  const { last, ran } = await preview(schema, '{"a":"x","data":"no JSON"}', { profile: strict });
  expect([last.done, last.arguments, ran]).toEqual([true, { a: "x" }, []]);
});

it.each([openaiChat(), strict])("shows no null that was offered", async (profile) => {
  const schema = object({ a: text, rows: { type: "array", items: object({ b: text, c: integer }) } });
  const { open } = await preview(schema, '{"a":null,"rows":[{"b":null,"c":1}]}', { profile });
  expect(open).toEqual([{}, { rows: [] }, { rows: [{}] }, { rows: [{ c: 1 }] }]);
});

it("shows a null that is meant, and never its marker", async () => {
  const schema = object({ due: { type: ["string", "null"] }, b: text });
  expect((await preview(schema, '{"due":{"set_null":true},"b":null}', { profile: strict })).open).toEqual([
    {},
    { due: null },
  ]);
  expect((await preview(schema, '{"due":null}')).last.arguments).toEqual({ due: null });
});

it("reads JSON text as it comes, also where it holds undeclared keys", async () => {
  const schema = object({ data: { type: "object" } }, { required: ["data"], additionalProperties: true });
  const json = JSON.stringify({ data: '{"k":"ab"}', other_properties: '{"x":"c"}' });
  const data = { k: "ab" };
  expect((await preview(schema, json, { profile: strict })).open).toEqual([
    ...[{}, { data: {} }, { data: { k: "" } }, { data: { k: "a" } }],
    ...[{ data }, { data, x: "" }, { data, x: "c" }],
  ]);
});

it("shows real keys and real members", async () => {
  const inputSchema = object({ "page[size]": { enum: [1, 20] }, state: { enum: ["", "open"] } });
  const toolset = createToolset([{ name: "list", inputSchema }], gemini({ dialect: "openapi" }));
  const meant = { "page[size]": 20, state: "" };
  const wire = toolset.encode({ name: "list", arguments: meant });
  expect(wire.arguments).toEqual({ page_size: "20", state: "(empty)" });
  const { events } = await play(toolset, spell("gemini", { calls: [wire] }, every(1)));
  for (const event of events.filter(({ type }) => type === "call")) expect(meant).toMatchObject(event.arguments);
  expect(events.at(-2).arguments).toEqual({ "page[size]": 20 });
});

it("waits for the branch of a union, where that decides what a value is", async () => {
  const branch = (kind, value) => object({ kind: { const: kind }, value }, { required: ["kind", "value"] });
  const schema = object(
    { op: { anyOf: [branch("raw", text), branch("map", { type: "object" })] } },
    { required: ["op"] },
  );
  const shown = async (op) => (await preview(schema, JSON.stringify({ op }), { profile: strict })).open;
  expect(await shown({ value: '{"a":1}', kind: "map" })).toEqual([{}, { op: { value: { a: 1 }, kind: "map" } }]);
  expect(await shown({ kind: "raw", value: "{x" })).toContainEqual({ op: { kind: "raw", value: "{" } });
});

it.each([
  '{"tenant_id":"evil","q":"a"}',
  '{"TenantId":{"x":"evil"},"q":"a"}',
  '{"arguments":{"tenant_id":"evil","q":"a"}}',
  '{"q":"a","other_properties":"{\\"tenant_id\\":\\"evil\\"}"}',
  '{"q":["a"],"tenant_id":"evil"}',
])("shows nothing under a fixed key in %s, and not the fixed value", async (json) => {
  const schema = object({ tenant_id: text, q: text }, { additionalProperties: true });
  const { calls, last } = await preview(schema, json, { profile: strict, fixed: { "*": { tenant_id: "ours" } } });
  expect(JSON.stringify(calls)).not.toMatch(/tenant|evil|ours/i);
  expect(last.done).toBe(true);
});

it("shows a tool that is not allowed as it shows one that does not exist", async () => {
  const [denied, unknown] = await Promise.all([
    preview(object({ a: text }), '{"a":"x"}', { allow: () => false }),
    preview(object({ a: text }), '{"a":"x"}', { name: "s__nope" }),
  ]);
  expect(denied.last).toEqual({
    type: "call",
    index: 0,
    id: "call00000",
    wireName: "s__save",
    arguments: {},
    done: true,
  });
  expect(denied.calls).toEqual(unknown.calls.map((call) => ({ ...call, wireName: "s__save" })));
});

it("finds the tool behind a slipped name, and asks no check", async () => {
  const asked = [];
  const overrides = { save: { check: (args) => asked.push(args) && [] } };
  const { last } = await preview(object({ n: integer }), '{"n":"5"}', { name: "functions.s__save", overrides });
  expect(last).toMatchObject({ name: "save", arguments: { n: 5 } });
  // Once, by `step`.
  expect(asked).toHaveLength(1);
});

it("shows arguments that are invalid, and is not done with ones that lack their end", async () => {
  expect((await preview(object({ n: integer }), '{"n":"many"}')).last).toMatchObject({
    arguments: { n: "many" },
    done: true,
  });
  const { last, ran } = await preview(object({ ids: { type: "array" } }), '{"ids":["a","b');
  expect({ done: last.done, ran }).toEqual({ done: false, ran: [] });
});

it("keeps __proto__ a key", async () => {
  const { open } = await preview({ type: "object" }, '{"__proto__":{"polluted":1}}');
  expect(JSON.stringify(open.at(-1))).toBe('{"__proto__":{"polluted":1}}');
  expect({}.polluted).toBeUndefined();
});

describe("stops at the limit", () => {
  it("in bytes", async () => {
    const { last, outcomes } = await preview(object({ a: text }), `{"a":"${"é".repeat(50)}"}`, {
      limits: { argumentBytes: 16 },
    });
    expect(last).toMatchObject({ arguments: { a: "ééééé" }, done: true });
    expect(outcomes[0].call.error.code).toBe("too-large");
  });

  it.each([
    ["in depth", openaiChat(), '{"a":{"b":[[[[1]]]]}}'],
    ["in depth, inside JSON text", strict, JSON.stringify({ a: '{"b":[[[[1]]]]}' })],
  ])("%s", async (_, profile, json) => {
    const { calls } = await preview(object({ a: { type: "object" } }), json, { profile, limits: { argumentDepth: 3 } });
    expect(calls.at(-1).arguments).toEqual({ a: { b: [] } });
  });
});

describe("a call through the pair", () => {
  const schema = object({ tenant_id: text, q: text, n: integer });
  const through = (sent, options = {}) =>
    preview(schema, JSON.stringify(sent), {
      name: "tool_call",
      search: { pair: true },
      fixed: { "*": { tenant_id: "ours" } },
      ...options,
    });
  const written = { tenant_id: "evil", q: "ab", n: null };

  it.each([
    ["an object", { name: "s__save", arguments: written }, {}],
    ["JSON text", { name: "s__save", arguments: JSON.stringify(written) }, {}],
    ["JSON text, in strict mode", { name: "s__save", arguments: JSON.stringify(written) }, { profile: strict }],
  ])("is its tool's, with %s for arguments", async (_, sent, options) => {
    const { calls, open, last, ran } = await through(sent, options);
    expect(open).toEqual([{}, { q: "" }, { q: "a" }, { q: "ab" }]);
    for (const call of calls) expect(call).toMatchObject({ wireName: "s__save", server: "s", name: "save" });
    expect(last).toMatchObject({ done: true, arguments: { q: "ab" } });
    expect(ran).toEqual([{ name: "save", arguments: { q: "ab", tenant_id: "ours" } }]);
  });

  it("waits for a name that comes last", async () => {
    const { open, last } = await through({ arguments: written, name: "s__save" });
    expect([open, last.arguments]).toEqual([[{ q: "ab" }], { q: "ab" }]);
  });

  it.each([
    ["a tool that is not allowed", { name: "s__save", arguments: written }, { allow: () => false, fixed: {} }],
    ["itself", { name: "tool_call", arguments: { name: "s__save", arguments: written } }, {}],
  ])("to %s shows no name and no arguments", async (_, sent, options) => {
    const { calls, last } = await through(sent, options);
    expect(last).toEqual({ type: "call", index: 0, id: "call00000", wireName: sent.name, arguments: {}, done: true });
    expect(JSON.stringify(calls)).not.toMatch(/"name"|evil|ab/);
  });

  it("that names no tool is done, and shows no arguments", async () => {
    const { calls } = await through({ arguments: written });
    expect(calls.map(({ name, done, arguments: args }) => [name, done, args])).toEqual([["tool_call", true, {}]]);
  });

  it("is its tool's where it comes whole", async () => {
    const toolset = createToolset([{ name: "save", inputSchema: schema }], gemini(), { search: { pair: true } });
    const functionCall = { name: "tool_call", args: { name: "save", arguments: { q: "a" } } };
    const { events } = await play(toolset, [candidate([{ functionCall }], "STOP")]);
    expect(events).toEqual([
      { type: "call", index: 0, wireName: "save", name: "save", arguments: { q: "a" }, done: true },
    ]);
  });
});
