import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { createRanker, type Searchable } from "../../src/search/rank.js";
import { termsOf } from "../../src/search/terms.js";
import { hasData, realServers } from "../support/shared-data.js";

const tool = (name: string, rest: Partial<Searchable> = {}): Searchable => ({
  wireName: rest.server === undefined ? name : `${rest.server}__${name}`,
  name,
  properties: [],
  ...rest,
});

function search(tools: Searchable[], query: string) {
  const { named, matching } = createRanker(tools)(query);
  return [...new Set([...named, ...matching])];
}

describe("terms", () => {
  test.each([
    ["get_user-list.json/raw", ["get", "user", "list", "json", "raw"]],
    ["GitHub", ["github", "git", "hub"]],
    ["HTTPPort", ["httpport", "http", "port"]],
    ["listURLs", ["listurl", "list", "url"]],
    ["md5sum", ["md5sum", "md", "5", "sum"]],
    ["What's in the running jobs?", ["run", "job"]],
    ["查询ＰＤＦ文件", ["查", "询", "查询", "pdf", "文", "件", "文件"]],
    ["𠮷野", ["𠮷", "野", "𠮷野"]],
    ["Поиск cafe\u0301", ["поиск", "café"]],
  ])("of %s", (text, terms) => {
    expect(termsOf(text)).toEqual(terms);
  });
});

describe("ranking", () => {
  const tools = [
    tool("listIssues", { server: "linear", properties: ["assigneeId"] }),
    tool("fork", { server: "github", title: "Duplicate", description: "Copies a repository to your account." }),
    tool("forecast", { description: "查询城市的天气预报" }),
    tool("trains", { description: "查询明天的火车票" }),
  ];

  test.each([
    ["a word of the name", "issue", "linear__listIssues"],
    ["the server", "GitHub", "github__fork"],
    ["the title", "duplicate", "github__fork"],
    ["another form of a word in the description", "copying", "github__fork"],
    ["a property's name", "assignee", "linear__listIssues"],
    ["a shortened word", "repo", "github__fork"],
    ["Chinese", "北京天气", "forecast"],
    ["one Chinese character", "票", "trains"],
  ])("finds a tool by %s", (_, query, wireName) => {
    expect(search(tools, query)[0]).toBe(wireName);
  });

  test.each(["", " \n", "?!", "to your", "zebra", "\ud800"])("finds nothing for %j", (query) => {
    expect(search([...tools, tool("", { wireName: "unnamed" })], query)).toEqual([]);
  });

  test("finds nothing among no tools", () => {
    expect(search([], "issue")).toEqual([]);
  });

  test.each([
    ["remove a folder", "delete_directory"],
    ["show a folder", "get_directory"],
    ["make a picture", "create_image"],
  ])("knows other words for the act and the thing in %j", (query, wireName) => {
    const all = ["create", "delete", "get"].flatMap((act) => [tool(`${act}_directory`), tool(`${act}_image`)]);
    expect(search(all, query)[0]).toBe(wireName);
  });

  test("puts the query's own word above a synonym", () => {
    expect(search([tool("delete_label"), tool("remove_label")], "remove")).toEqual(["remove_label", "delete_label"]);
  });

  test("counts a vague word for less than a telling one", () => {
    const rivals = [tool("a", { description: "comprehensive" }), tool("b", { description: "invoices" })];
    expect(search(rivals, "comprehensive invoices")).toEqual(["b", "a"]);
  });

  test("puts a name that the query says in full above one with a word to spare", () => {
    const rivals = [tool("writeFileTags", { description: "Writes a file's tags." }), tool("writeFile")];
    expect(search(rivals, "write a file")).toEqual(["writeFile", "writeFileTags"]);
  });

  test("puts a word in the name above one in the description", () => {
    const rivals = [tool("a_send", { description: "mail" }), tool("b_mail", { description: "send" })];
    expect(search(rivals, "mail")).toEqual(["b_mail", "a_send"]);
  });

  test("puts a whole word above one that only starts alike", () => {
    expect(search([tool("get_comment"), tool("get_commit")], "commits")).toEqual(["get_commit", "get_comment"]);
  });

  test.each(["__proto__", "constructor", "toString", "hasOwnProperty"])("treats %s as any other word", (word) => {
    expect(search(tools, word)).not.toContain("forecast");
    const holders = [tool("other", { description: word, properties: [word] }), tool(word), tool("unrelated")];
    expect(search(holders, word)).toEqual([word, "other"]);
  });

  test.each([
    ["words", Array.from({ length: 200_000 }, (_, count) => count.toString(36)).join(" ")],
    ["one word", "ay".repeat(500_000)],
    ["capitals", "A".repeat(1_000_000)],
    ["Chinese", Array.from({ length: 1_000_000 }, (_, at) => String.fromCharCode(0x4e00 + (at % 20_000))).join("")],
  ])("reads only the start of a megabyte of %s", (_, filler) => {
    const huge = [tool("huge", { description: `needle ${filler} %%% zzzzebra` })];
    expect(search(huge, `needle ${filler}`)).toEqual(["huge"]);
    expect(search(huge, "zzzzebra")).toEqual([]);
  });
});

describe("a request with several steps", () => {
  const tools = [
    ...["", "_comment", "_label", "_link", "_draft", "_template", "_reaction"].map((end) =>
      tool(`create_issue${end}`, { server: "github", description: "Creates it in a GitHub repository." }),
    ),
    tool("post_message", { server: "slack" }),
    tool("write_file", { server: "disk" }),
    tool("html_report", { server: "web" }),
    tool("list_users", { server: "api" }),
    ...Array.from({ length: 60 }, (_, at) => tool(`other${at}`)),
  ];

  test.each([
    "Create an issue in the GitHub repository. Send a message.",
    "create an issue in the GitHub repository and send a message",
    "create an issue in the GitHub repository then send a message",
    "1. create an issue in the GitHub repository\n2. send a message",
  ])("finds a tool for each in %j", (query) => {
    const [first, ...rest] = search(tools, query).slice(0, 4);
    expect(first).toBe("github__create_issue");
    expect(rest).toContain("slack__post_message");
  });

  test("reads a file's path as a file, and a route as its words", () => {
    expect(search(tools, "save it to ~/html/report/a.txt")).toEqual(["disk__write_file"]);
    expect(search(tools, "/rest/users/me")).toEqual(["api__list_users"]);
  });
});

describe("an exact name", () => {
  const tools = [
    tool("search_search", { server: "web", description: "Search the web with a web search." }),
    tool("search", { server: "web", description: "Looks a thing up in pages, images, videos, news and maps." }),
    tool("Search", { server: "files" }),
    tool("about", { server: "files" }),
    tool("files__about", { server: "alias" }),
  ];

  test.each([
    ["search", "web__search"],
    ["Search", "files__Search"],
    [" Search\n", "files__Search"],
    ["web__search", "web__search"],
    ["web/search", "web__search"],
    ["WEB/SEARCH", "web__search"],
    ["about", "files__about"],
    ["About", "files__about"],
    ["files__about", "files__about"],
  ])("%j finds %s first", (query, wireName) => {
    expect(search(tools, query)[0]).toBe(wireName);
  });

  test("is followed by its other spellings, then by the other hits, each once", () => {
    expect(search(tools, "search")).toEqual(["web__search", "files__Search", "web__search_search"]);
  });

  test.skipIf(!hasData)("finds every real tool first", () => {
    const real = Object.entries<{ name: string; description?: string }[]>(realServers()).flatMap(([server, list]) =>
      list.map(({ name, description }) => tool(name, { server, description })),
    );
    const rank = createRanker(real);
    const nameOf = new Map(real.map(({ wireName, name }) => [wireName, name]));
    expect(real.map(({ name }) => nameOf.get(rank(name).named[0]))).toEqual(real.map(({ name }) => name));
  });
});

describe("order", () => {
  test("ties break by wire name", () => {
    const twins = ["west", "East", "north"].map((server) => tool("ping", { server }));
    expect(search(twins, "pings")).toEqual(["East__ping", "north__ping", "west__ping"]);
  });

  test("holds to the end of a long list", () => {
    const many = Array.from({ length: 230 }, (_, at) => tool(`t${at}`, { description: `ping${" x".repeat(at)}` }));
    expect(search(many.toReversed(), "ping")).toEqual(many.map(({ name }) => name));
  });

  test("does not depend on the order of the tools", () => {
    const word = fc.oneof(fc.constantFrom("list", "file", "user", "the", "天气"), fc.string({ unit: "binary" }));
    const text = fc.array(word, { maxLength: 6 }).map((words) => words.join(" "));
    fc.assert(
      fc.property(fc.array(text, { maxLength: 20 }), text, (descriptions, query) => {
        const tools = descriptions.map((description, position) => tool(`tool${position}`, { description }));
        expect(search(tools.toReversed(), query)).toEqual(search(tools, query));
      }),
    );
  });
});
