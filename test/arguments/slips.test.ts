import { createToolset, normalizeArguments } from "toolwire";
import { anthropic, openaiChat } from "toolwire/providers";
import { describe, expect, it } from "vitest";
import { integer, normalized, object, text, toolOf } from "../support/tools.js";

const flag = { type: "boolean" };
const texts = { type: "array", items: text };
const properties = { tray: text, dry_run: flag, tags: texts, level: { enum: ["low", "high"] }, count: integer };
const tool = toolOf("write", properties);

const MENDED = [
  ['{}{"tray":"a"}', { tray: "a" }, "text-mended"],
  ['{"tray":"a"} {"tray": "a"}', { tray: "a" }, "text-mended"],
  [JSON.stringify('{"tray":"a"}'), { tray: "a" }, "text-mended"],
  ['{"tray":"a\n\tb"}', { tray: "a\n\tb" }, "text-mended"],
  [{ input: { tray: "a" } }, { tray: "a" }, "arguments-unwrapped"],
  [{ name: "update_thing", arguments: '{"tray":"a"}' }, { tray: "a" }, "arguments-unwrapped"],
  [{ type: "object", properties: { tray: "a" } }, { tray: "a" }, "arguments-unwrapped"],
  ...["dryRun", "DRY-RUN", " dry run", '"dry_run"', "dry_run</arg_key>", "<parameter=dry_run", '<|"|>dry_run'].map(
    (key) => [{ [key]: true }, { dry_run: true }, "key-respelled"],
  ),
  [{ dry_run: null, dryRun: true }, { dry_run: true }, "key-respelled"],
  [{ tray: -17 }, { tray: "-17" }, "integer-stringified"],
  [{ dry_run: "False" }, { dry_run: false }, "python-literal"],
  [{ level: "'low'" }, { level: "low" }, "enum-unquoted"],
  [{ tags: { item: "a" } }, { tags: ["a"] }, "item-unwrapped"],
  [{ tags: { item: ["a", "b"] } }, { tags: ["a", "b"] }, "item-unwrapped"],
  [{ tags: [{ item: "a" }] }, { tags: ["a"] }, "item-unwrapped"],
];

describe("a slip with one reading", () => {
  it.each(MENDED)("%j becomes %j, as %s", (sent, meant, code) => {
    const result = normalizeArguments(tool, sent);
    expect(result.arguments).toEqual(meant);
    expect(result.changes.map((change) => change.code)).toContain(code);
    expect(normalizeArguments(tool, meant)).toEqual({ ok: true, arguments: meant, changes: [] });
  });

  it.each(MENDED)("%j is left alone under repair: false", (sent, meant) => {
    expect(normalized(tool, sent, { repair: false })).not.toEqual(meant);
  });

  it("None is null on a read tool alone, and a padded 0 is still absent", () => {
    expect(normalized(toolOf("read", properties), { count: "None", tray: 0 })).toEqual({});
    expect(normalized(toolOf("write", { count: { type: ["integer", "null"] } }), { count: "None" })).toBe("refused");
  });
});

it.each([
  '{"tray":"a"}{"tray":"b"}',
  '{"tray":"a"',
  "{'tray': 'a'}",
  '{"tray":2.0}',
  { tray: 0 },
  { tray: 2 ** 53 },
  { tray: { a: 1 } },
  { tags: "a" },
  { tags: "['a']" },
  { "other</arg_key>": 1 },
  { dryRun: true, "dry-run": false },
  { tray: 'a</tray><parameter name="tags">["b"]' },
  { tray: "a<function=update_thing>" },
  { tray: "a</tray>\n</invoke>" },
])("%j is refused", (sent) => {
  const isJson = typeof sent !== "string" || sent === '{"tray":2.0}';
  expect(normalized(tool, sent)).toBe(isJson ? "refused" : "invalid-json");
});

it.each([
  { dry_run: false, dryRun: true },
  { input: { other: 1 } },
  { input: { tray: "a" }, count: 1 },
  { tray: '<parameter name="colour">red</parameter>' },
  { tray: '<invoke name="other"><parameter name="tray">a</parameter></invoke>' },
])("%j has no one reading, and passes as it is", (sent) => expect(normalized(tool, sent)).toEqual(sent));

it("takes a key that only another branch requires for no respelling of itself", () => {
  const either = toolOf("write", {
    to: { anyOf: [object({ a: text }), object({}, { required: ["k", "b"] })] },
    tray: text,
  });
  expect(normalizeArguments(either, { to: { k: 1 }, tray: "" }).changes).toEqual([]);
});

it("renames no key of a map, though another branch declares one like it", () => {
  const either = toolOf("write", { to: { anyOf: [object({ x_y: text }), { type: "object" }] } });
  expect(normalized(either, { to: { "x-y": "a" } })).toEqual({ to: { "x-y": "a" } });
});

it("renames no key in an object that invites others", () => {
  const open = toolOf("write", properties, { additionalProperties: true });
  expect(normalized(open, { dryRun: true })).toEqual({ dryRun: true });
});

it("refuses unknown keys where an override says so, and names the real ones", () => {
  expect(normalizeArguments(tool, { force: true }, { rejectUnknownKeys: true }).error.message).toContain(
    "/force: is not a property here. The properties are: tray, dry_run",
  );
  const withMap = toolOf("write", { labels: { type: "object" } });
  expect(normalized(withMap, { labels: { a: 1 } }, { rejectUnknownKeys: true })).toEqual({ labels: { a: 1 } });
});

it("never loses a digit in a repair", () => {
  const measuring = toolOf("write", { n: { type: "number" }, inner: object({ n: { type: "number" } }) });
  for (const sent of [{ n: "123456789012345678901" }, { inner: '{"n":0.12345678901234567891}' }]) {
    expect(normalizeArguments(measuring, sent).error.message).toContain("to arrive exactly");
  }
  expect(normalized(measuring, { n: "1e21" })).toEqual({ n: 1e21 });
});

describe("a tool's name", () => {
  const decode = (name, overrides?) => createToolset({ s: [tool] }, openaiChat(), { overrides }).decode({ name });

  it.each([
    " s__update_thing\n",
    "functions.s__update_thing",
    "s__update_thing<|channel|>commentary",
    "s__update_thing</function>",
  ])("%j is trimmed", (name) => {
    const changes = [{ path: "", code: "name-trimmed", from: name }];
    expect(decode(name)).toMatchObject({ ok: true, wireName: "s__update_thing", changes });
    expect(decode(name, { "*": { repair: false } }).error.code).toBe("unknown-tool");
  });

  it.each(["update_thing", "s.update-thing", "s__update_things", "s__update_thing<arg_key>tray</arg_key>a"])(
    "%j is refused, with a suggestion",
    (name) => expect(decode(name).error.message).toContain('Did you mean "s__update_thing"?'),
  );

  it("gets no suggestion where none is near", () => {
    expect(decode("s__delete_thing").error.message).not.toContain("Did you mean");
  });
});

it("mends nothing in a call that was cut off", () => {
  const content = [{ type: "tool_use", id: "a", name: " update_thing", input: { dryRun: true } }];
  const [call] = createToolset([tool], anthropic()).calls({ stop_reason: "max_tokens", content });
  expect(call).toMatchObject({ ok: false, error: { code: "incomplete" } });
});

describe("a refusal", () => {
  const messageFor = (schema, args) => normalizeArguments({ name: "update", inputSchema: schema }, args).error.message;

  it("speaks of the branch whose tag the model chose", () => {
    const branch = (action, reason) =>
      object({ action: { const: action }, reason }, { required: ["action", "reason"] });
    const schema = { type: "object", oneOf: [branch("delete", text), branch("archive", { enum: ["stale", "done"] })] };
    const message = messageFor(schema, { action: "archive", reason: "old" });
    expect(message).toContain('/reason: expected "stale" or "done"');
    expect(message).not.toContain("delete");
  });

  it("calls an infinite number too large, and shows no schema", () => {
    const message = messageFor(object({ n: { type: "number" } }), '{"n":1e999}');
    expect(message).toContain("/n: is too large a number");
    expect(message).not.toContain("properties");
  });

  it("blames the blank that left a pair incomplete", () => {
    const schema = object({ from: integer, to: integer }, { dependentRequired: { from: ["to"] } });
    expect(messageFor(schema, { from: 1, to: "" })).toContain('/to: is required beside the other arguments, and ""');
  });

  it("names a format in place of its long pattern", () => {
    const day = { type: "string", format: "date", pattern: `^${"(?:)".repeat(20)}\\d{4}-\\d\\d-\\d\\d$` };
    expect(messageFor(object({ day }), { day: "Friday" })).toContain('expected a date, YYYY-MM-DD, got "Friday"');
  });
});
