import { describe, expect, it } from "vitest";
import { compilePattern, readPattern } from "../../src/schema/pattern.js";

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
  ])("runs %s as ECMAScript does", (source) => {
    const matcher = compilePattern(source);
    const native = new RegExp(source, source.includes("-.") ? "" : "u");
    expect(matcher.isLinear).toBe(true);
    expect(TEXTS.filter((text) => matcher.test(text))).toEqual(TEXTS.filter((text) => native.test(text)));
  });

  it.each([String.raw`\s`, String.raw`[\S]`, "."])("agrees on %s for every character", (source) => {
    const [matcher, native] = [compilePattern(source), new RegExp(source, "u")];
    const characters = Array.from({ length: 0x10000 }, (_, code) => String.fromCharCode(code));
    expect(characters.filter((character) => matcher.test(character) !== native.test(character))).toEqual([]);
  });

  it.each(["^(?!b)a", String.raw`^(a)\1$`, "^a{1,2000}$", String.raw`^\p{Letter}`])(
    "leaves %s to the native one",
    (source) => {
      const { test, isLinear } = compilePattern(source);
      expect([isLinear, test("aa"), test("1")]).toEqual([false, true, false]);
    },
  );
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

it("refuses, and does not throw, where the native engine gives up", () => {
  expect(compilePattern("^(?!x)(a|b)*$").test("a".repeat(12e6))).toBe(false);
  expect(compilePattern(`(?!x)${"a".repeat(300_000)}`).test("a")).toBe(false);
});
