import { describe, expect, it } from "vitest";
import { deepArgumentsText, fixture, linesOf, TOOLS_FILE, toLines, toolwire } from "./support.js";

const replay = (input) => toolwire(["replay", "-", "--tools", TOOLS_FILE], { input });
const GOOD = '{"name":"create_ticket","arguments":{"title":"Café"}}';
const withArguments = (text) => `{"name":"update_ticket","arguments":${text}}`;

describe("toolwire replay", () => {
  it("prints each call of a file normalized", async () => {
    const { code, out, err } = await toolwire(["replay", fixture("calls.ndjson"), "--tools", TOOLS_FILE]);
    expect([code, err]).toEqual([0, "3 calls, all accepted\n"]);
    expect(linesOf(out).map((line) => JSON.parse(line).arguments)).toEqual([
      { title: "Café – naïve" },
      { id: 7, assignee: null },
      { title: "Second", points: 3, weight: 1.5 },
    ]);
  });

  it("tells no calls from calls that were all refused", async () => {
    expect(await replay("\n")).toEqual({ code: 0, out: "", err: "no calls\n" });
    const { code, err } = await replay(toLines(Array(3).fill({ name: "create_ticket" })));
    expect([code, linesOf(err).at(-1)]).toEqual([1, "3 calls, all refused"]);
  });

  it("reads past a byte-order mark, CRLF and blank lines", async () => {
    expect((await replay(`\ufeff${GOOD}\r\n\r\n  \r\n${GOOD}`)).out).toBe(`${GOOD}\n${GOOD}\n`);
  });

  it("keeps other fields, and takes arguments as JSON text", async () => {
    const { out } = await replay(toLines([{ at: "noon", name: "update_ticket", arguments: '{"id":"1"}' }]));
    expect(out).toBe('{"at":"noon","name":"update_ticket","arguments":{"id":1}}\n');
  });

  it("keeps every digit of other fields, such as a time in nanoseconds", async () => {
    const line = `{"at":1700000000123456789,"cost":[0.1234567890123456789,\t1.0],${GOOD.slice(1)}\n`;
    expect(await replay(line)).toEqual({ code: 0, out: line.replace("\t", ""), err: "1 call, accepted\n" });
  });

  it.each([
    ["not valid JSON", '{"name":'],
    ['expected { "name", "arguments" }', "null"],
    ['no tool named "constructor"', '{"name":"constructor"}'],
    ['"args", but no "arguments"', '{"name":"update_ticket","args":{"id":1}}'],
    ["/id: expected", withArguments('{"id":"x"}')],
    ["too large a number", withArguments('{"id":9007199254740993}')],
    ["too-large: The arguments are nested", withArguments(deepArgumentsText(50_000))],
    ["utf-8", Buffer.from(GOOD, "latin1")],
  ])("names the line and goes on: %s", async (cause, line) => {
    const { code, out, err } = await replay(
      Buffer.concat([`${GOOD}\n\n`, line, `\n${GOOD}\n`].map((part) => Buffer.from(part))),
    );
    expect([code, out]).toEqual([1, `${GOOD}\n${GOOD}\n`]);
    expect(linesOf(err)).toEqual([expect.stringMatching(/^line 3: /), "3 calls, 2 accepted, 1 refused"]);
    expect(err).toContain(cause);
  });

  it("says when a number is rounded, and only then", async () => {
    const weighing = async (weight) =>
      (await replay(`{"name":"create_ticket","arguments":{"title":"1.00000000000000000001","weight":${weight}}}`)).err;
    for (const weight of ["1e-400", "0.1234567890123456789"])
      expect(await weighing(weight)).toContain("line 1: the number");
    expect(await weighing('"0.1234567890123456789"')).toContain("to arrive exactly");
    for (const weight of ["1.50000000000000000000", "0.30000000000000004", "1e300"])
      expect(await weighing(weight)).toBe("1 call, accepted\n");
  });
});
