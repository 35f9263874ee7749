import { getEventListeners } from "node:events";
import { createToolset } from "toolwire";
import { connectToolset } from "toolwire/mcp";
import { anthropic } from "toolwire/providers";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { responseWith } from "../support/profiles.js";
import { numbered, searchIn, tool, wireNames } from "./support.js";

const tools = [tool("forecast", "Rain and wind."), tool("send", "Posts a letter."), tool("pay", "Settles a bill.")];

/** A model with one dimension for each topic. There are five, so that a vector does not split into fours. */
const TOPICS = [/rain|umbrella/i, /letter|stamp/i, /job/i, /nothing/i, /bill|debt/i];
const byTopic = async (texts) => texts.map((text) => TOPICS.map((topic) => Number(topic.test(text))));

const open = (embed, list = tools, search = {}) =>
  createToolset(list, anthropic(), { search: { embed, native: false, ...search } });
const failuresOf = (toolset) =>
  toolset.notes.filter(({ code }) => code === "embed-failed").map(({ message }) => message);
/** A tool's text has a full stop after its name, and no query here has one. */
const isTool = (text) => text.includes(".");
const toolsSentTo = (embed) => embed.mock.calls.flatMap(([texts]) => texts).filter(isTool);

const clientOf = (list) => ({ request: async () => ({ tools: structuredClone(list()) }), callTool: vi.fn() });

/** Holds back the first batch of tools until `release` is called. */
function slowModel() {
  const gates = [];
  const embed = vi.fn(async (texts) => {
    if (texts.some(isTool) && gates.length === 0) await new Promise((resolve) => gates.push(resolve));
    return byTopic(texts);
  });
  const isHolding = () => vi.waitFor(() => expect(gates).toHaveLength(1), { interval: 1 });
  return { embed, isHolding, release: () => gates[0]() };
}

describe("search.embed", () => {
  it("finds a tool that has no word of the query, for find and the model but not for search", async () => {
    const toolset = open(byTopic);
    expect([toolset.search("umbrella"), wireNames(await toolset.find("umbrella")), toolset.loaded]).toEqual([
      [],
      ["forecast"],
      [],
    ]);
    expect(await searchIn(toolset, { query: "debt" })).toContain("pay(");
    expect([toolset.loaded, toolset.notes]).toEqual([["pay"], []]);
  });

  it.each([
    [0.5, ["send", "forecast"]],
    [2, ["forecast", "send"]],
  ])("counts as much as an embedWeight of %d says", async (embedWeight, order) => {
    expect(wireNames(await open(byTopic, tools, { embedWeight }).find("send umbrella"))).toEqual(order);
  });

  it("never outranks a tool's own name", async () => {
    const mail = [tool("stamp", "Marks the time."), tool("post", "A letter with a stamp.")];
    const embed = async (texts) => texts.map((text) => (text.includes("time") ? [0, 1] : [1, 0]));
    expect(wireNames(await open(embed, { mail }, { embedWeight: 100 }).find("stamp"))).toEqual([
      "mail__stamp",
      "mail__post",
    ]);
  });

  it("compares directions, whatever the vectors' size and kind", async () => {
    const vectorOf = (text) => (text.includes("Rain") ? [900, 900] : text.includes("bill") ? [0, 0] : [0.01, 0]);
    const toolset = open(async (texts) => texts.map((text) => Float32Array.from(vectorOf(text))));
    expect(wireNames(await toolset.find("zzz"))).toEqual(["send", "forecast"]);
  });

  it("reads a tool's names, title, keywords and description, short and well formed", async () => {
    const embed = vi.fn(byTopic);
    const web = [{ ...tool("getPage_v2", "Theirs."), title: "Reader" }, tool("long", `\ud800${"x".repeat(5_000)}`)];
    const overrides = { getPage_v2: { description: "Reads\na page.", keywords: ["html", "crawl"] } };
    await createToolset({ web }, anthropic(), { overrides, search: { embed } }).find("page");
    expect(toolsSentTo(embed)).toEqual([
      "web get page v 2. Reader. html, crawl. Reads a page.",
      expect.stringMatching(/^web long\. \ufffdx{988}…$/),
    ]);
  });

  it("is not asked before a search, nor about an empty query, wire names or no tools", async () => {
    const embed = vi.fn(byTopic);
    const toolset = open(embed);
    await Promise.all([toolset.find(" "), toolset.find("pay, send"), open(embed, []).find("rain")]);
    expect(embed).not.toHaveBeenCalled();
  });

  it.each([{ embed: "model" }, { embedWeight: 0 }, { embedWeight: Number.NaN }, { embedWeight: "2" }])(
    "refuses %o",
    (search) => {
      expect(() => open(byTopic, tools, search)).toThrow(`search.${Object.keys(search)[0]} must be`);
    },
  );
});

describe("each tool is embedded once", () => {
  it("in batches, for concurrent searches in all forks", async () => {
    const embed = vi.fn(byTopic);
    const shared = open(embed, numbered(200));
    const found = await Promise.all(["a job", "the job", "my job"].map((query) => shared.fork().find(query)));
    await shared.find("a job again");
    expect(found.map(({ length }) => length)).toEqual([5, 5, 5]);
    expect(embed.mock.calls.map(([texts]) => texts.length)).toEqual([1, 1, 1, 96, 96, 8, 1]);
    expect(new Set(toolsSentTo(embed)).size).toBe(200);
  });

  it("across refreshes, unless its text has changed", async () => {
    const embed = vi.fn(byTopic);
    let listed = tools;
    const toolset = await connectToolset({ s: clientOf(() => listed) }, anthropic(), {
      search: { embed, native: false },
    });
    await toolset.find("umbrella");
    embed.mockClear();
    listed = [tools[0], tool("send", "Pays a bill."), tool("mail", "A letter.")];
    await toolset.refresh();
    await toolset.refresh();
    expect(wireNames(await toolset.fork().find("debt"))).toEqual(["s__send"]);
    expect(toolsSentTo(embed)).toEqual(["s mail. A letter.", "s send. Pays a bill."]);
  });

  it("and is loaded, though the tools are refreshed while the search waits", async () => {
    const { embed, isHolding, release } = slowModel();
    let listed = tools;
    const toolset = await connectToolset({ s: clientOf(() => listed) }, anthropic(), {
      search: { embed, native: false },
    });
    const searching = toolset.run(toolset.decode({ name: "tool_search", arguments: { query: "umbrella debt" } }));
    await isHolding();
    listed = tools.slice(0, 2);
    await toolset.refresh();
    const meanwhile = toolset.find("umbrella");
    release();
    expect((await searching).result.content[0].text).toMatch(/^These tools are loaded.*\n\ns__forecast.*\n.*wind\.$/);
    expect([toolset.loaded, wireNames(await meanwhile)]).toEqual([["s__forecast"], ["s__forecast"]]);
    expect(toolsSentTo(embed)).toHaveLength(3);
  });

  it("and only when a conversation is allowed to find it", async () => {
    const embed = vi.fn(byTopic);
    const shared = open(embed);
    const payer = shared.fork({ allow: ["pay"] });
    expect(wireNames(await payer.find("umbrella debt"))).toEqual(["pay"]);
    expect(toolsSentTo(embed)).toEqual(["pay. Settles a bill."]);
    expect(wireNames(await shared.find("umbrella debt"))).toEqual(["forecast", "pay"]);
    expect([wireNames(await payer.find("umbrella debt")), toolsSentTo(embed).length]).toEqual([["pay"], 3]);
  });

  it("though a later batch fails", async () => {
    const embed = vi
      .fn(byTopic)
      .mockImplementationOnce(byTopic)
      .mockImplementationOnce(byTopic)
      .mockRejectedValueOnce(new Error("429"));
    const toolset = open(embed, numbered(100));
    await toolset.find("a job");
    await toolset.find("a job");
    expect(embed.mock.calls.map(([texts]) => texts.length)).toEqual([1, 96, 4, 1, 4]);
  });

  it("though the search that asked for it is aborted", async () => {
    const { embed, isHolding, release } = slowModel();
    const [toolset, controller] = [open(embed), new AbortController()];
    const aborted = toolset.find("umbrella", { signal: controller.signal });
    await isHolding();
    controller.abort();
    expect(await aborted).toEqual([]);
    const next = toolset.find("umbrella");
    await new Promise(setImmediate);
    release();
    expect([wireNames(await next), toolsSentTo(embed).length]).toEqual([["forecast"], 3]);
  });

  it("though a query's vector has the wrong length", async () => {
    const embed = vi.fn(byTopic);
    const toolset = open(embed);
    await toolset.find("debt");
    embed.mockResolvedValueOnce([[1, 0]]);
    expect([await toolset.find("debt"), wireNames(await toolset.find("debt"))]).toEqual([[], ["pay"]]);
    expect([failuresOf(toolset), toolsSentTo(embed).length]).toEqual([[expect.stringContaining("5 and 2")], 3]);
  });
});

describe("a search answers by words, with a note, if the model", () => {
  const each = (vector) => async (texts) => texts.map(() => vector);
  const faults = [
    ["throws", () => expect.unreachable("no key"), "no key"],
    ["rejects", () => Promise.reject("quota"), "quota"],
    ["returns no list", async () => ({ data: [] }), "no list of vectors"],
    ["returns too few", async () => [], "a list of 0, not"],
    ["returns too many", (texts) => byTopic([...texts, ""]), "a list of"],
    ["returns another length", each([1, 2]), "different lengths"],
    ["returns empty vectors", each([]), "empty"],
    ["returns NaN", each([1, 0, 0, 0, Number.NaN]), "no finite number"],
    ["returns strings", each(["1", "0", "0", "0", "0"]), "no finite number"],
  ];

  describe.each(["query", "tools"])("for the %s", (part) => {
    it.each(faults)("%s, and the next search tries again", async (_, fault, reason) => {
      let isBroken = true;
      const shared = open((texts) => (isBroken && texts.some(isTool) === (part === "tools") ? fault : byTopic)(texts));
      const toolset = shared.fork();
      expect(await searchIn(toolset, { query: "wind" })).toContain("forecast(");
      await toolset.find("wind");
      expect([failuresOf(toolset), failuresOf(shared)]).toEqual([[expect.stringContaining(reason)], []]);
      isBroken = false;
      expect(wireNames(await toolset.find("debt"))).toEqual(["pay"]);
    });
  });

  it("hangs past the call's signal", async () => {
    const controller = new AbortController();
    const toolset = open(() => new Promise(() => setImmediate(() => controller.abort())));
    const response = responseWith("anthropic", [{ name: "tool_search", arguments: { query: "wind" } }]);
    expect(JSON.stringify(await toolset.dispatch(response, vi.fn(), { signal: controller.signal }))).toContain(
      "forecast(",
    );
    expect(failuresOf(toolset)).toEqual([expect.stringContaining("aborted")]);
  });

  it("hangs for a minute with no signal, and the next search tries again", async () => {
    vi.useFakeTimers();
    onTestFinished(() => void vi.useRealTimers());
    const toolset = open(slowModel().embed);
    const found = toolset.find("wind");
    await vi.advanceTimersByTimeAsync(60_000);
    expect([wireNames(await found), failuresOf(toolset)]).toEqual([
      ["forecast"],
      [expect.stringContaining("60 seconds")],
    ]);
    expect([wireNames(await toolset.find("debt")), vi.getTimerCount()]).toEqual([["pay"], 0]);
  });
});

it("a search leaves no listener on its signal, and asks nothing once that has aborted", async () => {
  const [embed, { signal }] = [vi.fn(byTopic), new AbortController()];
  expect(wireNames(await open(embed).find("wind", { signal: AbortSignal.abort() }))).toEqual(["forecast"]);
  expect(embed).not.toHaveBeenCalled();
  await open(embed).find("wind", { signal });
  expect(getEventListeners(signal, "abort")).toEqual([]);
});

it("many searches at once share one listener, since Node warns past ten, and all hear the abort", async () => {
  const { embed, isHolding, release } = slowModel();
  const [toolset, controller] = [open(embed), new AbortController()];
  const searches = Array.from({ length: 12 }, () => toolset.find("wind", { signal: controller.signal }));
  await isHolding();
  expect(getEventListeners(controller.signal, "abort")).toHaveLength(1);
  controller.abort();
  expect((await Promise.all(searches)).map(wireNames)).toEqual(Array(12).fill(["forecast"]));
  release();
});
