import { normalizeArguments } from "toolwire";
import { anthropic } from "toolwire/providers";
import { describe, expect, it } from "vitest";
import { compilePattern, readPattern } from "../../src/schema/pattern.js";
import { adapt, integer, toolOf } from "../support/tools.js";

const TEXTS = [
  "",
  "a",
  "ab",
  "a b",
  "a\u00a0b",
  "a\nb",
  "a\rb",
  "a\u2028b",
  "a\n",
  "😀",
  "é",
  "[",
  "a]",
  "\b",
  "\0",
  "\x01",
  "aa",
  "1-2",
  "/",
  ":",
];

describe("the linear engine", () => {
  it.each([
    ...String.raw`^a\sb$ ^\S+$ ^[\s\S]*$ ^[^\s]+$ ^[^\S]$ ^a.b$ ^.$ ^a$ ^[^]+$ [] ^\u00e9$ ^\u{1f600}$ ^\ud83d\ude00$`.split(
      " ",
    ),
    ...String.raw`^[[:a]+\]?$ [\b] \0 \cA ^\p{L}+$ ^(?<first>a)b \/ ^[\w-.]+$ a\b`.split(" "),
    ...String.raw`^(?!b)a ^(?=.*b)(?!a\s).+$ ^(?=a|1)(?!(a|b)a) ^\p{Letter} ^\P{Script=Latin}$ ^[\p{gc=Ll}]+$ \x61{2} ^a{00,02}$`.split(
      " ",
    ),
  ])("runs %s as ECMAScript does", (source) => {
    const matcher = compilePattern(source);
    const native = new RegExp(source, source.includes("-.") ? "" : "u");
    expect(matcher.alwaysDecides).toBe(true);
    expect(TEXTS.filter((text) => matcher.test(text))).toEqual(TEXTS.filter((text) => native.test(text)));
  });

  it.each([String.raw`\s`, String.raw`[\S]`, "."])("agrees on %s for every character", (source) => {
    const [matcher, native] = [compilePattern(source), new RegExp(source, "u")];
    const characters = Array.from({ length: 0x10000 }, (_, code) => String.fromCharCode(code));
    expect(characters.filter((character) => matcher.test(character) !== native.test(character))).toEqual([]);
  });

  it("takes a count above a thousand", () => {
    const { test } = compilePattern("^[ab]{2,2100}$");
    expect([1, 2, 2100, 2101].map((length) => test("a".repeat(length)))).toEqual([false, true, true, false]);
  });

  it.each([String.raw`^(a)\1$`, "(?<!b)a", "a(?=a)", "^(?!b)c|a", "^(?=(?!b)a)", "a".repeat(30_000)])(
    "leaves pattern %# undecided",
    (source) => {
      const { test, alwaysDecides } = compilePattern(source);
      expect([alwaysDecides, test("aa")]).toEqual([false, undefined]);
    },
  );

  it("runs a large pattern on short text alone", () => {
    const { test, alwaysDecides } = compilePattern("a[ab]{900}c");
    expect([alwaysDecides, test("ab"), test("ab".repeat(50_000))]).toEqual([false, false, undefined]);
  });
});

describe("the bound on large patterns", () => {
  const tool = toolOf("read", { rows: { type: "array", items: { type: "string", pattern: "^.{1,1000}$" } } });
  const rows = (count) => Array.from({ length: count }, (_, at) => `${at}`.padEnd(80));
  const passes = (list) => normalizeArguments(tool, { rows: list }).ok;

  it("is one for all the strings of a call, and whole again for the next", () => {
    expect(
      [
        [...rows(200), "a\nb".padEnd(80)],
        [...rows(90), "a\nb"],
        ["a\nb", ...rows(200)],
      ].map(passes),
    ).toEqual([true, false, false]);
  });

  it("leaves out a pattern with more Unicode classes than can be compiled, and keeps the others", () => {
    const [costly, plain] = [{ pattern: String.raw`\p{L}`.repeat(100_000) }, { pattern: String.raw`^\p{L}$` }];
    const { notes, schema } = adapt(toolOf("read", { costly, plain }), anthropic());
    expect(notes).toMatchObject([{ code: "keyword-ignored", path: "/costly" }]);
    expect(schema.properties).toEqual({ costly: {}, plain });
  });
});

it.each([
  [String.raw`^a\:b\_[\-\:]\-$`, String.raw`^a:b_[\-:]-$`],
  [String.raw`^\p{L}\-$`, String.raw`^\p{L}-$`],
  [String.raw`[\w-.]`, String.raw`[\w-.]`],
  [String.raw`\A\w+\Z`, undefined],
  [String.raw`^\p{Alnum}+$`, undefined],
  [String.raw`^[\p{L}\s-_]+$`, undefined],
  [String.raw`^\Qa.b\E\h$`, undefined],
  [String.raw`^[\x{4e00}-z]$`, undefined],
  ["^a{,3}$", undefined],
  [String.raw`^C:\\A[\w-.]$`, String.raw`^C:\\A[\w-.]$`],
  ["[^\ud800-\udfff]", String.raw`[^\ud800-\udfff]`],
  ["(?i)abc", undefined],
  ["^[[:alpha:]]+$", undefined],
  ["([", undefined],
])("reads %s as %s", (source, expected) => expect(readPattern(source)).toBe(expected));

describe("a pattern that would backtrack for hours", () => {
  const almost = `${"a".repeat(60)}!`;
  const slow = { pattern: String.raw`^(\w+\s?)+(?<!\s)$` };
  const passes = (schema, value) => normalizeArguments(toolOf("read", { value: schema }), { value }).ok;

  it("is decided where its lookaheads come first", () => {
    const schema = { type: "string", pattern: String.raw`^(?!\s)(\w+\s?)+$` };
    expect([almost, " a", "a b"].map((value) => passes(schema, value))).toEqual([false, false, true]);
  });

  it("is otherwise left to the server with a note, and still goes to the model", () => {
    const { notes, schema } = adapt(toolOf("read", { value: slow }), anthropic());
    expect(notes).toMatchObject([{ code: "pattern-unchecked", path: "/value" }]);
    expect(schema.properties.value).toEqual(slow);
  });

  const closed = { patternProperties: { [slow.pattern]: integer }, additionalProperties: false };
  it.each([
    [slow, almost],
    [{ not: slow }, almost],
    [{ not: { not: slow } }, almost],
    [{ oneOf: [slow, { pattern: "!" }] }, almost],
    [{ if: slow, then: false }, almost],
    [{ if: slow, else: false }, almost],
    [{ contains: slow, maxContains: 1 }, [almost, almost]],
    [{ propertyNames: slow }, { [almost]: 1 }],
    [closed, { [almost]: "x" }],
    [{ not: closed }, { [almost]: 1 }],
    [{ patternProperties: closed.patternProperties, unevaluatedProperties: false }, { [almost]: 1 }],
  ])("is no reason to refuse under %j", (schema, value) => expect(passes(schema, value)).toBe(true));

  it.each([
    [{ ...slow, maxLength: 5 }],
    [{ if: slow, then: false, else: false }],
    [{ oneOf: [slow, { pattern: "!" }, { pattern: "a" }] }],
  ])("excuses no other rule of %j", (schema) => expect(passes(schema, almost)).toBe(false));
});
