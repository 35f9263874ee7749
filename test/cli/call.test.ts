import { describe, expect, it } from "vitest";
import { tool } from "../mcp/support.js";
import { deepArgumentsText, echoServer, fixture, scratchFile, TOOLS_FILE, toolwire } from "./support.js";

const dryRun = (...flags) =>
  toolwire(["call", "--tools", TOOLS_FILE, "--dry-run", "create_ticket", "--title", "T", ...flags]);

describe("toolwire call", () => {
  it.each([
    [["--points", "-5", "--weight=1e3"], { points: -5, weight: 1000 }],
    [["--points", "0", "--draft", "false"], { points: 0, draft: false }],
    [["--points", "", "--draft", " ", "--labels", ""], {}],
    [["--draft", "--parent", "42"], { draft: true, parent: "42" }],
    [["--position", "2"], { position: 2 }],
    [["--position", "0042"], { position: "0042" }],
    [["--position", "9007199254740993"], { position: "9007199254740993" }],
    [["--rank", "2", "--priority", "HIGH"], { position: 2, priority: "high" }],
    [["--labels", "[bug]"], { labels: ["[bug]"] }],
    [["--labels", '["a","b"]'], { labels: ["a", "b"] }],
    [
      ["--labels", "1", "--watchers", "1", "--labels", "b", "--watchers", "2"],
      { labels: ["1", "b"], watchers: [1, 2] },
    ],
    [["--parent", "- a\n- b=c"], { parent: "- a\n- b=c" }],
    [["--parent=--help"], { parent: "--help" }],
    [["--arguments", '{"url":"https://example.com/"}'], { url: "https://example.com/" }],
    [["--parent", "", "--overrides", fixture("overrides.json")], { parent: "" }],
  ])("reads %j", async (flags, expected) => {
    const { code, out } = await dryRun(...flags);
    expect([code, JSON.parse(out)]).toEqual([0, { name: "create_ticket", arguments: { title: "T", ...expected } }]);
  });

  it.each(
    [
      [["--points", "many"], 1, "/points: expected"],
      [["--points", "9007199254740993"], 1, "too large a number"],
      [["--watchers", "1", "--watchers", ""], 1, "/watchers/1"],
      [["--arguments", deepArgumentsText(50_000)], 1, "too-large"],
      [["--pionts", "1"], 2, 'no flag "--pionts". It has --title'],
      [["--parent"], 2, "--parent needs a value"],
      [["--title", "again"], 2, "given 2 times"],
      [["--arguments", '{"title":"again"}'], 2, "both as a flag and in --arguments"],
      [["--arguments", "{"], 2, "--arguments: it is not valid JSON"],
      [["--url", "https://example.com/"], 2, "goes in --arguments"],
    ].map(([flags, code, cause]) => ({ flags, code, cause })),
  )("exits $code with $cause", async ({ flags, code, cause }) => {
    expect(await dryRun(...flags)).toEqual({ code, out: "", err: expect.stringContaining(cause) });
  });

  it("refuses a fraction that would be rounded", async () => {
    expect((await dryRun("--weight", "0.12345678901234567890123")).err).toContain("to arrive exactly");
  });

  it("decodes what a model wrote for a provider", async () => {
    const wire = ["--arguments", '{"id":1,"assignee":{"set_null":true},"estimate":null}'];
    const argv = ["call", "--dry-run", "update_ticket", "--provider", "openai-chat", "--strict", "--tools", TOOLS_FILE];
    expect((await toolwire([...argv, ...wire])).out).toBe(
      '{"name":"update_ticket","arguments":{"id":1,"assignee":null}}\n',
    );
    expect(await toolwire([...argv, "--id", "1"])).toMatchObject({
      code: 2,
      err: expect.stringContaining('not in "--id"'),
    });
  });

  it("leaves a tool its own provider, model and host", async () => {
    const text = { type: "string" };
    const file = scratchFile(tool("t", { provider: text, model: text, host: text }));
    const { out } = await toolwire([
      "call",
      "--dry-run",
      "t",
      "--provider",
      "gemini",
      "--model",
      "m",
      "--host",
      "h",
      "--tools",
      file,
    ]);
    expect(JSON.parse(out).arguments).toEqual({ provider: "gemini", model: "m", host: "h" });
  });

  it("shows a tool's flags", async () => {
    const { out } = await toolwire(["call", "create_ticket", "--help", "--tools", TOOLS_FILE]);
    expect(out).toMatch(/--title .*required.*\n +One line\./);
    expect(out).toMatch(/--labels .*repeat/);
    expect(out).toContain('"url" in --arguments');
  });

  it("takes __proto__ as a flag, and the flags of every branch of a root union", async () => {
    const branches = [{ ["__proto__"]: { type: "integer" } }, { b: { type: "boolean" } }];
    const anyOf = branches.map((properties) => ({ properties }));
    const file = scratchFile(tool("t", {}, { anyOf }));
    const { out } = await toolwire(["call", "--tools", file, "--dry-run", "t", "--__proto__", "1", "--b"]);
    expect(out).toBe('{"name":"t","arguments":{"__proto__":1,"b":true}}\n');
  });

  it("calls a server, prints the result, and exits 1 if the tool failed", async () => {
    const send = (title) =>
      toolwire(["call", "create_ticket", "--title", title, "--points", "", "--", ...echoServer()]);
    const { code, out } = await send("T");
    expect([code, JSON.parse(out).content[0].text]).toEqual([0, '{"title":"T"}']);
    expect((await send("fail")).code).toBe(1);
  });

  it("says when a result may have been rounded", async () => {
    expect((await toolwire(["call", "huge", "--", ...echoServer(scratchFile([tool("huge")]))])).err).toContain(
      "rounded",
    );
  });
});

it("calls a tool whose outputSchema the SDK cannot compile", async () => {
  const tools = [{ name: "get", inputSchema: { type: "object" }, outputSchema: { type: "object", $ref: "#/nowhere" } }];
  const { code, out } = await toolwire(["call", "get", "--", ...echoServer(scratchFile(tools))]);
  expect([code, out]).toEqual([0, expect.stringContaining("{}")]);
});
