import { createToolset } from "toolwire";
import { anthropic, openaiChat } from "toolwire/providers";
import { describe, expect, it } from "vitest";
import { text } from "../support/tools.js";
import { numbered, searchIn, tool, wireNames } from "./support.js";

const open = (tools, search = {}, profile = anthropic()) =>
  createToolset(tools, profile, { search: { native: false, ...search } });
const runnersUpIn = (reply) => reply.match(/\n\nOther matches\. .*tool_search.*: (.*)$/)?.[1].split(", ");
const codes = (toolset) => toolset.notes.map(({ tool: name, code }) => [name, code]);
const servers = {
  mail: [tool("send", "Sends a letter."), tool("list_folders", "Lists folders."), tool("list_drafts", "Lists drafts.")],
  bank: [tool("pay", "Settles a bill.")],
};

describe("a search's reply", () => {
  it("names the next twenty hits after its cards, and does not load them", async () => {
    const toolset = open(numbered(40));
    const ranking = wireNames(toolset.search("a job", { limit: 40 }));
    expect(runnersUpIn(await searchIn(toolset, { query: "a job" }))).toEqual(ranking.slice(5, 25));
    expect(toolset.loaded).toEqual(ranking.slice(0, 5));
  });

  it("ends with its cards if there are no more hits, or no more room", async () => {
    expect(await searchIn(open(servers), { query: "bill" })).toMatch(/Settles a bill\.$/);
    const full = open(numbered(200), { loaded: numbered(127).map(({ name }) => name) }, openaiChat());
    expect(await searchIn(full, { query: "job 150", limit: 1 })).toMatch(/limit on tools.*\n\njob_150.*\n.*A job\.$/);
  });

  it("says so if there is no tool at all", async () => {
    expect(await searchIn(open([]), { query: "bill" })).toBe("There are no tools to find.");
  });
});

describe("a query of wire names", () => {
  it.each(["job_7 job_3", "job_7, job_3, job_7", '["job_7","job_3"]', "`job_7`\n`job_3`"])(
    "%j loads just those",
    async (query) => {
      const toolset = open(numbered(10));
      expect(wireNames(await toolset.find(query))).toEqual(["job_7", "job_3"]);
      expect(runnersUpIn(await searchIn(toolset, { query }))).toHaveLength(8);
      expect(toolset.loaded).toEqual(["job_7", "job_3"]);
    },
  );

  it.each([
    [undefined, 20],
    [3, 3],
    [50, 20],
  ])("with a limit of %s loads %d, and names the rest first", async (limit, count) => {
    const toolset = open(numbered(60));
    const names = numbered(23)
      .map(({ name }) => name)
      .reverse();
    const reply = await searchIn(toolset, { query: names.join(" "), limit });
    expect(toolset.loaded).toEqual(names.slice(0, count));
    expect(runnersUpIn(reply).slice(0, 23 - count)).toEqual(names.slice(count));
  });

  it.each(["job_7 please", "job_7 tool_search"])("%j is searched as words", async (query) => {
    const found = wireNames(await open(numbered(10)).find(query));
    expect([found[0], found.length, found.includes("tool_search")]).toEqual(["job_7", 5, false]);
  });
});

describe("toolset.load", () => {
  it("takes keys and wire names, and appends in their order", () => {
    const toolset = open(servers, { pinned: ["send"] });
    const loaded = ["bank__pay", "mail__list_folders", "mail__list_drafts"];
    expect(toolset.load(["bank__pay", "mail/list_*", "pay", "send"])).toEqual([...loaded, "mail__send"]);
    expect([toolset.loaded, toolset.notes]).toEqual([loaded, []]);
    expect(toolset.tools.map(({ name }) => name)).toEqual(["tool_search", "mail__send", ...loaded]);
  });

  it("notes a key that matches nothing, and a tool that finds no room", () => {
    const toolset = open(numbered(128), {}, openaiChat());
    expect(toolset.load(["gone", "gone", "*"])).toHaveLength(127);
    expect(codes(toolset)).toEqual([
      ["gone", "option-unmatched"],
      ["job_127", "tool-limit"],
    ]);
  });

  it("has nothing to do without a search, where every tool is on offer", () => {
    const toolset = createToolset(servers, anthropic());
    expect([toolset.load(["pay"]), toolset.loaded, toolset.tools.length]).toEqual([["bank__pay"], [], 4]);
  });

  it("throws for what is no list, and under native loading", () => {
    for (const keys of ["pay", undefined]) expect(() => open(servers).load(keys)).toThrow(/array of strings/);
    expect(() => open(servers, { native: true }).load(["pay"])).toThrow(/search\.pinned/);
  });
});

describe("a tool that is not allowed", () => {
  it.each([undefined, async (texts) => texts.map(() => [1])])(
    "takes no place among hits or runners-up",
    async (embed) => {
      const shared = open(numbered(300), { embed });
      const ranking = wireNames(await shared.find("a job", { limit: 300 }));
      const toolset = shared.fork({ allow: ranking.slice(-7) });
      const reply = await searchIn(toolset, { query: "a job" });
      expect([toolset.loaded, runnersUpIn(reply)]).toEqual([ranking.slice(-7, -2), ranking.slice(-2)]);
    },
  );

  it("is answered like one that does not exist", async () => {
    const answers = async (toolset) => [
      await searchIn(toolset, { query: "bank__pay" }),
      toolset.load(["pay", "bank__pay"]),
      toolset.notes,
    ];
    expect(await answers(open(servers).fork({ allow: ["mail/*"] }))).toEqual(
      await answers(open({ mail: servers.mail })),
    );
  });
});

it("a card leaves out a fixed property, in that fork alone", async () => {
  const shared = open([tool("pay", "", { account: text, memo: text })]);
  const forks = [shared, shared.fork({ fixed: { pay: { account: "mine" } } }), shared];
  expect(forks.map((toolset) => toolset.search("pay")[0].text)).toEqual([
    "pay(account?: string, memo?: string)",
    "pay(memo?: string)",
    "pay(account?: string, memo?: string)",
  ]);
});

it("a reply calls the search tool by the name that the provider knows", async () => {
  const toolset = open(numbered(9), {}, openaiChat({ model: "grok-4" }));
  const { name } = toolset.tools[0].function;
  const { result } = await toolset.run(toolset.decode({ name, arguments: { query: "a job" } }), () =>
    expect.unreachable(),
  );
  expect(name).not.toBe("tool_search");
  expect(result.content[0].text).toContain(`call ${name} with`);
});

describe("an override", () => {
  it("adds keywords, and replaces the description that is searched", () => {
    const overrides = { pay: { keywords: ["IBAN transfers"] }, send: { description: "Dispatches a parcel." } };
    const toolset = createToolset(servers, anthropic(), { overrides, search: {} });
    const found = ["iban", "parcel", "letter"].map((query) => wireNames(toolset.search(query)));
    expect(found).toEqual([["bank__pay"], ["mail__send"], []]);
    expect(toolset.search("iban")[0].text).not.toContain("IBAN");
  });
});

it.each([
  [[7], "must be a string"],
  [["a", { limit: 0 }], "limit must be"],
  [["a", { top: 1 }], "top"],
])("toolset.find rejects %j", async (args, message) => {
  await expect(open(servers).find(...args)).rejects.toThrow(message);
});
