import { createHash } from "node:crypto";
import { afterEach, describe, expect, it, vi } from "vitest";
import { conversation, idIn, readAll, talkTo, words } from "./support.js";

const log = Array.from({ length: 400 }, (_, at) => `${at % 7 ? "info" : "ERROR"} job-${at} took (${at}.0) ms 😀`).join(
  "\n",
);
const rows = Array.from({ length: 2000 }, (_, id) => ({ id, title: `Title${id}`, state: id % 500 ? "open" : "stuck" }));
const small = { limits: { resultCharacters: 1000 } };

/** A conversation in which `text` has been cut, and a way to read it. */
async function stored(text, options = small) {
  const talk = conversation([text], options);
  const cut = await talk.get();
  const id = idIn(cut);
  return { ...talk, cut, id, read: (args) => talk.read({ id, ...args }) };
}

afterEach(() => vi.useRealTimers());

describe("a cut result", () => {
  it("has 50,000 characters, and says where the rest starts", async () => {
    const text = log.repeat(10);
    const { cut, id, read } = await stored(text, {});
    expect(50_000 - cut.length).toBeLessThan(10);
    expect(createHash("sha256").update(text).digest("hex").slice(0, 32)).toBe(id);
    const [head] = cut.split("\n[… ");
    const page = await read({ offset: Number(/"offset":(\d+)/.exec(cut)[1]) });
    expect(head + page.slice(0, 100)).toBe(text.slice(0, head.length + 100));
  });

  it("is the only kind that is stored", async () => {
    const store = new Map();
    const { turn } = conversation(["short", [log, "The end"]], { ...small, readResult: { store } });
    const [short, cut] = await turn(["get", { index: 0 }], ["get", { index: 1 }]);
    expect(short).toBe("short");
    expect([...store]).toEqual([[`toolwire:result:${idIn(cut)}`, `${log}\nThe end`]]);
  });
});

describe("pages", () => {
  it.each([
    ["lines", log],
    ["pairs of surrogates", `a${"😀".repeat(3000)}`],
    ["a long blank", `a${" ".repeat(5000)}b`],
    ["JSON", JSON.stringify(rows.slice(0, 200))],
  ])("give all of %s, each within the limit", async (_, text) => {
    const { read } = await stored(text);
    const within = async (args) => {
      const page = await read(args);
      expect(page.length).toBeLessThanOrEqual(1000);
      return page;
    };
    expect(await readAll(within, {})).toBe(text);
  });

  it("fit a small cap on the turn", async () => {
    const { read } = await stored(log, { limits: { turnCharacters: 300 } });
    expect(await readAll(read, {})).toBe(log);
  });

  it("that are too many for one turn are cut, and what is missing can be read", async () => {
    const { turn, read, id } = await stored(log, { limits: { turnCharacters: 1500 } });
    const replies = await turn(...[0, 1400, 2800].map((offset) => ["read_result", { id, offset }]));
    expect(replies.join("").length).toBeLessThanOrEqual(1500);
    const [, head, args] = /^([\s\S]*)\n\[… .* read_result\((.*)\)/.exec(replies[0]);
    expect((head + (await read(JSON.parse(args)))).slice(0, 1400)).toBe(log.slice(0, 1400));
  });

  it("take a model's padding for nothing", async () => {
    const { read } = await stored(log);
    expect(await read({ offset: null, query: " ", pointer: "" })).toBe(await read({}));
    expect(await read({ offset: 1e9 })).toBe(`Error: The offset is past the end: there are ${log.length} characters.`);
  });
});

describe("a query", () => {
  const numbered = (text, lines) => lines.map((line) => `${text.indexOf(line)}: ${line}`);

  it("gives the lines with every word, in any case and order, page by page", async () => {
    const { read } = await stored(log);
    const found = [];
    for (let offset = 0; offset >= 0; ) {
      const lines = (await read({ query: "TOOK error", offset })).split("\n");
      offset = lines.at(-1).startsWith("[more") ? Number(/\d+/.exec(lines.pop())) : -1;
      found.push(...lines);
    }
    expect(found).toEqual(numbered(log, log.match(/^ERROR.*/gm)));
  });

  it("is never a pattern", async () => {
    const { read } = await stored(log);
    expect(await read({ query: "(12.0)" })).toBe(numbered(log, ["info job-12 took (12.0) ms 😀"])[0]);
    for (const query of [".*", "job-\\d", "(a+)+$", "["]) expect(await read({ query })).toMatch(/^No line/);
  });

  it("keeps its offsets after letters that grow in lower case", async () => {
    const { read } = await stored(`${"İ".repeat(2000)}\nİzmir ΟΔΟΣ`);
    expect(await read({ query: "izmir οδοσ" })).toBe("2001: İzmir ΟΔΟΣ");
  });

  it("finds a word that JSON spells with escapes", async () => {
    const line = '{"city": "Z\\u00fcrich \\u6771\\u4EAC"}';
    const { read } = await stored(`${log}\n${line}`);
    expect(await read({ query: "zürich 東京" })).toBe(`${log.length + 1}: ${line}`);
  });

  it("gives excerpts of one long line", async () => {
    const { read } = await stored(JSON.stringify(rows), { limits: { resultCharacters: 3000 } });
    expect(await read({ query: "stuck title1500" })).toContain(JSON.stringify(rows[1500]));
    expect(await read({ query: "title1999 title777" })).toMatch(/^\d+: .*Title777.*\n\d+: .*Title1999/);
  });
});

describe("a pointer", () => {
  const json = `{"big":12345678901234567890,"a/b":{"~":[null,1.50]},"log":${JSON.stringify(log)},"rows":${JSON.stringify(rows)}}`;

  it.each([
    ["/rows/1234", JSON.stringify(rows[1234])],
    ["/big", "12345678901234567890"],
    ["/a~1b/~0", "[null,1.50]"],
    ["/rows/7/title", "Title7"],
  ])("%s gives its part as it is spelled, also beside other text", async (pointer, part) => {
    for (const text of [json, ["Found these:", json, "[1]"]])
      expect(await (await stored(text)).read({ pointer })).toBe(part);
  });

  it("leads to a text that can be paged and searched", async () => {
    const { read } = await stored(json);
    expect(await readAll(read, { pointer: "/log" })).toBe(log);
    expect(await read({ pointer: "/log", query: "job-399" })).toMatch(/^\d+: ERROR job-399 took \(399.0\) ms 😀$/);
  });

  it.each(["/rows/2000", "/rows/length", "/constructor", "/big/0", "rows"])("%s is an error", async (pointer) => {
    expect(await (await stored(json)).read({ pointer })).toContain(
      `Error: The result has no JSON at the pointer "${pointer}"`,
    );
  });
});

describe("a store", () => {
  const using = (store) => ({ ...small, readResult: { store } });
  const fail = () => {
    throw new Error("redis://user:secret@db");
  };

  it("is one fork's alone by default, and shared where it is given", async () => {
    const readInFork = async ({ toolset, id }) => talkTo(toolset.fork(), []).read({ id });
    expect(await readInFork(await stored(log))).toMatch(/^Error: No result with this id/);
    expect(await readInFork(await stored(log, using(new Map())))).toMatch(/^ERROR job-0/);
  });

  it.each(["session:1", "../session:1", "*", "", "0".repeat(33)])("is not asked for the id %j", async (id) => {
    const get = vi.fn(() => "secret");
    expect(await conversation([], using({ get, set() {} })).read({ id })).toMatch(/^Error: /);
    expect(get).not.toHaveBeenCalled();
  });

  it.each([fail, async () => fail()])("that fails gives a plain cut and an error reply", async (failing) => {
    const { cut, read } = await stored(log, using({ get: failing, set: failing }));
    expect(cut).toBe(await conversation([log], { ...small, readResult: false }).get());
    expect(await read({ id: "0".repeat(32) })).toBe("Error: The store of results did not answer. Try again.");
  });

  it("that never answers does not hold up the turn", async () => {
    vi.useFakeTimers();
    const cut = conversation([log], using({ get() {}, set: () => new Promise(() => {}) })).get();
    await vi.advanceTimersByTimeAsync(10_000);
    expect(await cut).toMatch(/characters left out …]/);
  });

  it("may be slow or fail behind `reply`, which cannot wait", async () => {
    const texts = new Map();
    const slowly = (key, text) => new Promise(setImmediate).then(() => texts.set(key, text));
    for (const [set, reply] of [
      [async () => fail(), /^Error: No result/],
      [slowly, /^ERROR job-0/],
    ]) {
      const { toolset, read } = conversation([], using({ get: (key) => texts.get(key), set }));
      const [{ content }] = toolset.reply([
        { call: toolset.decode({ name: "get" }), result: { content: [words(log)] } },
      ]);
      expect(await read({ id: idIn(content[0].content[0].text) })).toMatch(reply);
    }
  });
});
