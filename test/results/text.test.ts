import fc from "fast-check";
import { createToolset } from "toolwire";
import { guardTransport } from "toolwire/mcp";
import { anthropic, openaiChat } from "toolwire/providers";
import { describe, expect, it } from "vitest";
import { capResult } from "../../src/results/cap.js";
import { PNG, png } from "../support/images.js";
import { image, replyTo, shown, words } from "./support.js";

const rows = Array.from({ length: 100 }, (_, id) => ({ id, title: `Row ${id}` }));
const long = rows.map(({ title }) => title).join("\n");
const address = "https://files.example.com/reports/2026/sales.pdf";
const cap = (resultCharacters) => ({ limits: { resultCharacters } });
const forAudience = (text, ...audience) => ({ ...words(text), annotations: { audience } });

it("leaves out what is for the user only, and its copies", () => {
  const content = [forAudience("secret", "user"), forAudience("a", "user", "assistant"), forAudience("b")];
  expect(shown({ content })).toEqual(["a", "b"]);
  expect(shown({ content, structuredContent: { content, n: 1 } }).join()).not.toContain("secret");
  expect(shown({ content: [content[0]], structuredContent: { result: "secret" } })).toEqual([
    "(the output is for the user only)",
  ]);
});

describe("structuredContent", () => {
  it.each([
    ["compact JSON", `${JSON.stringify({ rows }).slice(0, 30)}…`, { rows }],
    ["indented JSON", `${JSON.stringify(rows, null, 2).slice(0, 200)}\n[cut by the application]`, { rows }],
    ["wrapped text", `${long.slice(0, 30)} … ${long.slice(-30)}`, { content: long }],
    ["the end of wrapped text", `…${long.slice(-100)}`, { content: long }],
    ["wrapped blocks", long.slice(0, 100), { content: [words(long)] }],
  ])("is not added to %s that was shortened", (_, text, structuredContent) => {
    expect(shown({ content: [words(text)], structuredContent })).toEqual([text]);
  });

  it("is not added to a block for each of its items", () => {
    const blocks = rows.map((row) => JSON.stringify(row, null, 2));
    expect(shown({ content: blocks.map(words), structuredContent: { result: rows } })).toEqual(blocks);
    expect(shown({ content: ["a", "b"].map(words), structuredContent: { result: ["a", "b"] } })).toEqual(["a", "b"]);
    expect(shown({ content: ["a", "b"].map(words), structuredContent: { result: ["a", "c"] } })).toHaveLength(3);
  });

  it("has the base64 of each of its media replaced in the text, however that is written", () => {
    const [plain, other] = [png(1, 1, 300), png(2, 2, 300)];
    const media = [plain, `data:image/png;base64,${png(3, 3, 300)}`, png(4, 4, 300).replace(/.{76}/g, "$&\n")];
    const sentence = (copies) => `${other} ${copies.map((copy) => `src\\n${copy}`).join(", ")} and ${copies[0]}`;
    const [text] = shown({ content: [words(sentence(media))], structuredContent: { media } });
    expect(text).toBe(sentence(media.map(({ length }) => `[${length} characters of base64 left out]`)));
  });

  it("keeps its other fields where one of them was shortened", () => {
    const result = { content: [words(long.slice(0, 100))], structuredContent: { body: long, version: 7 } };
    expect(shown(result)[1]).toBe('{"body":"[shortened above]","version":7}');
  });

  it.each([
    ["a summary", "Found 100 rows.", { rows }],
    ["a selection", JSON.stringify({ rows: rows.slice(0, 5) }), { rows }],
    ["a title", "Sales report", { page: `Sales report\n${long}` }],
    ["a sentence that opens alike", `${address} is ready`, { size: 1, url: `${address}?key=${"k".repeat(200)}` }],
    ["a short opening", "Saved the page", { result: "Saved the page as 42" }],
  ])("is added to %s", (_, text, structuredContent) => {
    expect(shown({ content: [words(text)], structuredContent })).toEqual([text, JSON.stringify(structuredContent)]);
  });
});

describe("limits.resultCharacters", () => {
  it("keeps the start, the end, the media and the error flag", () => {
    const content = [words(long), image(PNG), words(long), words("The end")];
    expect(shown({ content }, cap(80))).toEqual([
      "Row 0\nRow 1\nRow 2\nRo\n[… 1348 of 1387 characters left out …]\n",
      expect.objectContaining({ data: PNG }),
      "w 98\nRow 99",
      "The end",
    ]);
    expect(replyTo([{ content, isError: true }], anthropic(), cap(80))[0].content[0].is_error).toBe(true);
  });

  it("counts structuredContent, and has no default", () => {
    const result = { content: [words("100 rows")], structuredContent: { rows } };
    expect(shown(result, cap(200))).toEqual([
      "100 rows",
      JSON.stringify({ rows: rows.slice(0, 3) }),
      '[… cut from 2699 characters: "/rows" has the first 3 of 100 items …]',
    ]);
    expect(shown(result, cap(200)).join("\n").length).toBeLessThanOrEqual(200);
    expect(shown(result)).toEqual(["100 rows", JSON.stringify({ rows })]);
  });

  it("never splits a character, stays within the limit, and counts what is missing", () => {
    const characters = ["a", "😀", "e\u0301", "👩‍👩‍👧", "🇳🇴"];
    const text = fc.array(fc.constantFrom(...characters), { minLength: 1, maxLength: 60, size: "max" });
    const whole = new RegExp(`^(?:${characters.join("|")}|\n)*$`);
    const law = fc.property(fc.array(text, { minLength: 1 }), fc.integer({ min: 50, max: 300 }), (lists, limit) => {
      const texts = lists.map((list) => list.join(""));
      const full = texts.join("\n");
      const [{ content }] = replyTo([{ content: texts.map(words) }], openaiChat(), cap(limit));
      if (full.length <= limit) return void expect(content).toBe(full);
      const [head, missing, tail] = content.split(/\n\[… (\d+) of \d+ characters left out …\]\n/);
      expect(content.length).toBeLessThanOrEqual(limit);
      expect(head).toMatch(whole);
      expect(tail).toMatch(whole);
      expect(head).toBe(full.slice(0, head.length));
      expect(tail.trim()).toBe(full.slice(head.length + Number(missing)).trim());
    });
    fc.assert(law, { seed: 1, numRuns: 150 });
  });

  it("is refused by the guard, which would ignore it", () => {
    const transport = { start: async () => {}, send: async () => {}, close: async () => {} };
    expect(() => guardTransport(transport, cap(80))).toThrow("takes no limits.resultCharacters");
  });

  it("cuts neither a refusal nor the notice that follows a result", () => {
    const inputSchema = { type: "object", properties: { id: { type: "integer" }, milestone: { type: "string" } } };
    const toolset = createToolset([{ name: "save_issue", inputSchema }], anthropic(), cap(1));
    const [call, refused] = [{ milestone: null }, { id: "x" }].map((args) =>
      toolset.decode({ name: "save_issue", arguments: args }),
    );
    const [{ content }] = toolset.reply([{ call, result: { content: [words(long)] } }, { call: refused }, { call }]);
    expect(content.map((result) => result.content.map(({ text }) => text))).toEqual([
      ["\n[… 689 of 689 characters left out …]\n", expect.stringContaining("milestone")],
      [refused.error.message],
      ["The call was declined, and did not run."],
    ]);
  });
});

describe("capResult", () => {
  it("gives back a result within the limit", () => {
    const result = { content: [words(long)], structuredContent: { content: long } };
    expect(capResult(result, 900)).toBe(result);
  });

  it("cuts text, resources and structuredContent, and keeps the rest", () => {
    const resource = (text) => ({ type: "resource", resource: { uri: "file:///a", text } });
    const hidden = forAudience(long, "user");
    const content = [resource(long), image(PNG), hidden, words(long)];
    expect(capResult({ content, structuredContent: { n: 1 }, isError: true, _meta: { a: 1 } }, 57)).toEqual({
      content: [resource("Row 0\nRo\n[… 1371 of 1387 characters left out …]\n"), image(PNG), hidden, words('{"n":1}')],
      isError: true,
      _meta: { a: 1 },
    });
  });
});
