import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { cutResults } from "../../src/results/cut.js";

const cutOne = (content, resultCharacters) => cutResults([content], { resultCharacters })[0];
const size = (content) => content.join("\n").length;
const rows = Array.from({ length: 3000 }, (_, id) => ({ id, title: `Row ${id}` }));

/** Whether `part` is `whole` with only the ends of lists, objects and strings missing. */
function isStartOf(part, whole) {
  if (typeof part === "string") return part === whole || (part.endsWith("…") && whole.startsWith(part.slice(0, -1)));
  if (typeof part !== "object" || part === null) return Object.is(part, whole);
  return (
    Array.isArray(part) === Array.isArray(whole) && Object.keys(part).every((key) => isStartOf(part[key], whole[key]))
  );
}

describe("the cap on a turn", () => {
  it("cuts the longest first, and leaves the short whole", () => {
    const results = [100, 9000, 2000, 50_000].map((length) => ["x".repeat(length)]);
    const sizes = cutResults(results, { turnCharacters: 10_100 }).map(size);
    expect([sizes[0], sizes[2]]).toEqual([100, 2000]);
    for (const cut of [sizes[1], sizes[3]]) expect(4000 - cut).toBeOneOf([0, 1, 2, 3]);
  });

  it("gives the others the room that the cap on each result frees", () => {
    const results = [["a".repeat(9000)], ["b".repeat(1000)]];
    expect(cutResults(results, { resultCharacters: 1000, turnCharacters: 2000 })[1]).toEqual(results[1]);
  });
});

describe("cut JSON", () => {
  it("keeps the first rows whole, the keys after them, and says what is missing", () => {
    const [json, mark] = cutOne([JSON.stringify({ rows, next: "page-2" }, null, 2)], 2000);
    const kept = JSON.parse(json);
    expect(kept.rows.length).toBeGreaterThan(25);
    expect(kept).toEqual({ rows: rows.slice(0, kept.rows.length), next: "page-2" });
    expect(mark).toMatch(
      new RegExp(`^\\[… cut from \\d+ characters: "/rows" has the first ${kept.rows.length} of 3000 items …]$`),
    );
  });

  it("shortens the long strings of a few items, and keeps them all", () => {
    const files = ["a", "b", "c"].map((name) => ({ body: "line\n".repeat(5000), name }));
    const [json, mark] = cutOne([JSON.stringify(files)], 3000);
    expect(JSON.parse(json).map(({ name }) => name)).toEqual(["a", "b", "c"]);
    expect(mark).toContain('"/2/body" lacks its end');
  });

  it("keeps numbers as they are spelled, and keys in their order", () => {
    const start = '{"2":12345678901234567890,"1":[1.10,1E400,-0],"__proto__":"\\u00e9","rest":"';
    expect(cutOne([`${start}${"x".repeat(5000)}"}`], 600)[0].slice(0, start.length)).toBe(start);
  });

  it.each([
    ["a heading", '[resource "file:///a"]\n', ""],
    ["a code fence", "Rows:\r\n```json\r\n", "\r\n```"],
    ["a byte order mark", "\ufeff", "\n"],
  ])("is found after %s", (_, before, after) => {
    const [text] = cutOne([before + JSON.stringify(rows) + after], 1000);
    expect(text.startsWith(before) && text.endsWith(after)).toBe(true);
    expect(JSON.parse(text.slice(before.length, text.length - after.length))[5]).toEqual(rows[5]);
  });

  it("keeps whole blocks where each item is one", () => {
    const blocks = rows.map((row) => JSON.stringify(row));
    const kept = cutOne(blocks, 1000);
    expect(kept.pop()).toContain(`the last ${3000 - kept.length} blocks`);
    expect(kept).toEqual(blocks.slice(0, Math.max(kept.length, 10)));
  });

  it("is valid, within the limit, and a start of the original", () => {
    const value = fc.array(fc.jsonValue({ stringUnit: "binary" }), { minLength: 15, maxLength: 30 });
    const law = fc.property(
      value,
      fc.integer({ min: 80, max: 900 }),
      fc.nat(2),
      fc.boolean(),
      (list, limit, indent, ascii) => {
        let text = JSON.stringify({ text: '😀"\\\n'.repeat(limit % 70), list }, null, indent);
        if (ascii)
          text = text.replace(/[\u0080-\uffff]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`);
        const cut = cutOne([text], limit);
        expect(size(cut)).toBeLessThanOrEqual(limit);
        expect(cut).toHaveLength(text.length > limit ? 2 : 1);
        expect(isStartOf(JSON.parse(cut[0]), JSON.parse(text))).toBe(true);
        expect(JSON.parse(cut[0]).text?.isWellFormed()).not.toBe(false);
      },
    );
    fc.assert(law, { seed: 1, numRuns: 200 });
  });

  it.each([
    ["deep lists", "[".repeat(100_000) + "]".repeat(100_000)],
    ["deep objects", `${'{"a":'.repeat(50_000)}1${"}".repeat(50_000)}`],
    ["a huge number", `[${"9".repeat(9000)}]`],
    ["a huge key", `{"${"k".repeat(9000)}":1}`],
    ["only space", `[${" ".repeat(9000)}]`],
    ["a string", JSON.stringify("\\".repeat(9000))],
  ])("stays JSON with %s", (_, text) => {
    const cut = cutOne([text], 2000);
    expect(size(cut)).toBeLessThanOrEqual(2000);
    expect(typeof JSON.parse(cut[0])).toBe(typeof JSON.parse(text));
  });

  it.each([
    ["brackets that never close", "[\n".repeat(50_000)],
    ["a log", "[info]\n".repeat(50_000)],
    ["JSON lines", '{"a":1}\n'.repeat(50_000)],
  ])("is not what %s get", (_, text) => {
    expect(cutOne([text], 500)).toEqual([expect.stringMatching(/.\n+\[… \d+ of \d+ characters left out …]\n+./)]);
  });
});
