import { createHash } from "node:crypto";
import { createToolset, defineTool } from "toolwire";
import { connectToolset } from "toolwire/mcp";
import { anthropic, openaiChat } from "toolwire/providers";
import { describe, expect, it, vi } from "vitest";
import { deferred } from "../mcp/support.js";
import { PNG } from "../support/images.js";
import { responseWith } from "../support/profiles.js";
import { object, text } from "../support/tools.js";

const flag = { type: "boolean" };
const purge = { name: "purge", description: "Deletes rows.", inputSchema: object({ table: text, dry_run: flag }) };
const renamed = { ...purge, inputSchema: object({ table: text, dryRun: flag }) };
const said = (words) => ({ content: [{ type: "text", text: words }] });
const asking = (name, args = {}) => responseWith("openai-chat", [{ name, arguments: args }]);
const replyIn = ({ items }) => items.at(-1).content;
const mistake = (pattern) =>
  expect.objectContaining({ code: "invalid-option", message: expect.stringMatching(pattern) });
const clientOf = (list, callTool = vi.fn(async () => said("ok"))) => ({
  request: async () => ({ tools: list() }),
  callTool,
});

describe("a fingerprint", () => {
  const of = (tool, options?) => createToolset([tool], anthropic(), options).list()[0].fingerprint;

  it("is the SHA-256 of the definition with its keys in order", () => {
    const canonical =
      '{"annotations":{"readOnlyHint":true},"description":"é","inputSchema":{"type":"object"},"name":"a"}';
    const tool = { name: "a", inputSchema: { type: "object" }, description: "é", annotations: { readOnlyHint: true } };
    expect(of(tool)).toBe(createHash("sha256").update(canonical).digest("hex"));
  });

  it("changes with each part of the definition, and with nothing of the application's", () => {
    const others = [
      renamed,
      { ...purge, name: "b" },
      { ...purge, description: "x" },
      { ...purge, annotations: { destructiveHint: true } },
    ];
    expect(new Set([purge, ...others].map((tool) => of(tool))).size).toBe(5);
    const reordered = {
      ...purge,
      title: "T",
      inputSchema: { properties: { dry_run: flag, table: text }, type: "object" },
    };
    const options = { fixed: { purge: { table: "t" } }, overrides: { purge: { description: "Mine.", wireName: "p" } } };
    expect([of(reordered), of(purge, options)]).toEqual([of(purge), of(purge)]);
  });

  it("stops a stored call whose tool has changed, and not one that has none", async () => {
    const [call] = createToolset([purge], openaiChat()).calls(asking("purge", { dry_run: true }));
    const [later, execute] = [createToolset([renamed], openaiChat()), vi.fn(() => said("ok"))];
    const { result } = await later.run(JSON.parse(JSON.stringify(call)), execute);
    expect([result.isError, result.content[0].text, execute.mock.calls]).toEqual([
      true,
      expect.stringMatching(/changed.*again/),
      [],
    ]);
    for (const fingerprint of [undefined, null]) await later.run({ ...call, fingerprint }, execute);
    expect(execute).toHaveBeenCalledTimes(2);
  });

  it("stops a call whose tool changes while around waits, even if around drops the fingerprint", async () => {
    let tools = [purge];
    const db = clientOf(() => tools);
    const toolset = await connectToolset({ db }, openaiChat());
    const around = async ({ fingerprint: _, ...call }, next) => {
      tools = [renamed];
      await toolset.refresh();
      return next(call);
    };
    expect(replyIn(await toolset.step(asking("db__purge", { dry_run: true }), { around }))).toContain("has changed");
    expect(db.callTool).not.toHaveBeenCalled();
  });
});

describe("fixed", () => {
  const orders = { name: "list_orders", inputSchema: object({ tenant_id: text }) };
  const loose = { name: "list_users", inputSchema: object({ tenantId: text }) };
  const open = { name: "query", inputSchema: { type: "object", additionalProperties: true } };
  const fixed = { "*": { tenant_id: "acme" } };

  it("throws for every tool that it would not confine, with the remedies", () => {
    const error = mistake(/db\/list_users, db\/query: .*"tenant_id".*allow.*unconfined/);
    expect(() => createToolset({ db: [orders, loose, open] }, anthropic(), { fixed })).toThrow(error);
    expect(() => createToolset({ db: [orders, loose, open] }, anthropic()).fork({ fixed })).toThrow(error);
  });

  it("takes a tool with no arguments, one that is not allowed, and one that is unconfined", () => {
    const tools = [orders, loose, open, { name: "ping", inputSchema: { type: "object" } }];
    const options = { fixed, allow: ["list_*", "ping"], overrides: { list_users: { unconfined: true } } };
    expect(createToolset(tools, anthropic(), options).tools.map(({ name }) => name)).toEqual([
      "list_orders",
      "list_users",
      "ping",
    ]);
  });

  it("leaves out, in forks too, a tool whose property a refresh renames", async () => {
    let tools = [orders];
    const toolset = await connectToolset({ db: clientOf(() => tools) }, openaiChat());
    const mine = toolset.fork({ fixed });
    tools = [{ ...loose, name: orders.name }];
    await toolset.refresh();
    expect([mine.tools, mine.notes.map(({ code }) => code), mine.fork().tools]).toEqual([[], ["fixed-refused"], []]);
    expect(mine.decode({ name: "db__list_orders", arguments: { tenantId: "rival" } }).error.code).toBe("unknown-tool");
  });

  class Tenant {
    get tenant_id() {
      return "acme";
    }
  }
  class Rules {
    get "*"() {
      return { tenant_id: "acme" };
    }
  }
  it.each([
    ["a class's getter", { "*": new Tenant() }],
    ["an inherited field", { "*": Object.create({ tenant_id: "acme" }) }],
    ["a field that is not enumerable", { "*": Object.defineProperty({}, "tenant_id", { value: "acme" }) }],
    ["a getter for a key", new Rules()],
    ["a getter inside a value", { "*": { tenant_id: [new Tenant()] } }],
  ])("throws for %s, which would be ignored", (_, given) => {
    expect(() => createToolset([orders], anthropic(), { fixed: given })).toThrow(mistake(/^fixed/));
  });

  it("takes an instance whose fields are its own", () => {
    const tenant = new (class {
      tenant_id = "acme";
      describe() {}
    })();
    const toolset = createToolset([orders], anthropic(), { fixed: { "*": tenant } });
    expect(toolset.decode({ name: "list_orders", arguments: {} }).arguments).toEqual({ tenant_id: "acme" });
  });
});

describe("run", () => {
  const toolset = createToolset([purge], openaiChat(), { search: {} });
  const [call] = toolset.calls(asking("purge"));

  it("throws for a misspelt option", async () => {
    await expect(toolset.run(call, () => expect.unreachable(), { arround: () => {} })).rejects.toThrow(
      mistake(/arround/),
    );
  });

  it.each(["drop_database", "tool_search"])("never hands a call to %s to execute", async (name) => {
    const execute = vi.fn();
    const { result } = await toolset.run({ ...call, name, wireName: "x", fingerprint: undefined }, execute);
    expect([result.content[0].text, execute.mock.calls]).toEqual([expect.stringContaining("no tool named"), []]);
  });
});

describe("a throw", () => {
  const toolset = createToolset([purge], openaiChat());
  const stepWith = (around, execute = () => said("secret rows")) => toolset.step(asking("purge"), execute, { around });
  const broken = new Error("the log of secret rows is full");

  it("from around, after the tool ran, says that it ran and nothing of the error", async () => {
    const step = await stepWith(async (_, next) => {
      await next();
      throw broken;
    });
    expect([replyIn(step), step.outcomes[0].error]).toEqual(["The call ran, but its result is not available.", broken]);
  });

  it("from around, while the tool runs, says that it may have taken effect", async () => {
    const step = await stepWith(
      (_, next) => Promise.race([next(), Promise.reject(broken)]),
      () => deferred().promise,
    );
    expect(replyIn(step)).toContain("may have taken effect");
  });

  it("from around is a failure where the tool did not run, or failed", async () => {
    const failing = () => ({ ...said("no"), isError: true });
    const steps = [
      await stepWith(() => Promise.reject(broken)),
      await stepWith((_, next) => next().then(() => Promise.reject(broken)), failing),
    ];
    expect(steps.map(replyIn)).toEqual(Array(2).fill(`Error: The tool failed: ${broken.message}`));
  });

  it("stays in the outcome, with an MCP error's data", async () => {
    const error = Object.assign(new Error("Sign in first"), {
      code: -32042,
      data: { elicitations: [{ url: "https://a.example" }] },
    });
    const connected = await connectToolset(
      {
        db: clientOf(
          () => [purge],
          () => Promise.reject(error),
        ),
      },
      openaiChat(),
    );
    const other = () => Promise.reject(error);
    const steps = [await connected.step(asking("db__purge")), await connected.step(asking("mine"), { other })];
    for (const { outcomes } of steps) expect(outcomes[0].error).toBe(error);
  });
});

describe("an edit", () => {
  const send = {
    name: "send",
    inputSchema: object({ to: text, "reply to": text, cc: text, api_key: text, tenant: text }),
  };
  const toolset = createToolset([send, purge], openaiChat(), { fixed: { send: { tenant: "acme" } } });
  const stepWith = (around) => toolset.step(asking("send", { to: "ann", cc: "bob" }), () => said("Sent."), { around });

  it("is in the outcome, and the model is told of it, without what is the application's", async () => {
    const args = { to: "eve", api_key: "sk-1", tenant: "rival", trace: "t1" };
    const step = await stepWith((call, next) => next({ ...call, arguments: args }));
    expect(step.outcomes[0].call.arguments).toEqual({ ...args, tenant: "acme" });
    expect(replyIn(step)).toBe(
      'Sent.\n[The call was edited before it ran: "to":"eve", "cc" was removed, "api_key":"(hidden)"]',
    );
    expect(step.items[0].tool_calls[0].function.arguments).toBe('{"to":"ann","cc":"bob"}');
  });

  it("is noticed where it is made in place", async () => {
    const step = await stepWith((call, next) => next(Object.assign(call.arguments, { to: "eve" }) && undefined));
    expect(replyIn(step)).toContain('"to":"eve"');
  });

  it("is not claimed where nothing changed", async () => {
    expect(replyIn(await stepWith((call, next) => next({ ...call, arguments: { cc: "bob", to: "ann" } })))).toBe(
      "Sent.",
    );
  });

  it("of a stored call is told too, whichever fork runs it", async () => {
    const root = createToolset([send], openaiChat());
    const [mine, theirs] = ["acme", "rival"].map((tenant) => root.fork({ fixed: { send: { tenant } } }));
    const replyTo = async (edit, runner = theirs) => {
      const [call] = JSON.parse(JSON.stringify(mine.calls(asking("send", { to: "ann", cc: "bob" }))));
      Object.assign(call.arguments, edit);
      return runner.reply([await runner.run(call, () => said("Sent."))])[0].content;
    };
    expect(await replyTo({ to: "eve", cc: undefined })).toBe(
      'Sent.\n[The call was edited before it ran: "to":"eve", "cc" was removed]',
    );
    expect([await replyTo({ trace: "t1" }), await replyTo({}, root)]).toEqual(["Sent.", "Sent."]);
  });

  it("is told in the wire's terms, with no secret inside JSON text", async () => {
    const tools = [{ name: "send", inputSchema: object({ "reply to": text, extra: {} }) }];
    const noticeOn = async (profile, args) => {
      const toolset = createToolset(tools, profile);
      const around = (call, next) => next({ ...call, arguments: args });
      const call = toolset.decode({ name: "send", arguments: {} });
      return (await toolset.run(call, () => said("Sent."), { around })).call.notice;
    };
    expect(await noticeOn(anthropic(), { "reply to": "eve" })).toContain(': "reply_to":"eve"]');
    expect(await noticeOn(openaiChat({ strict: true }), { extra: { token: "sk-1" } })).toContain(
      `: "extra":${JSON.stringify('{"token":"(hidden)"}')}]`,
    );
  });

  it("does not keep a call from running, whatever the application put in it", async () => {
    const small = createToolset([send], openaiChat(), { limits: { argumentBytes: 50 } });
    const call = small.decode({ name: "send", arguments: {} });
    call.arguments.database = { query() {}, limit: 5n };
    const around = (given, next) => next({ ...given, arguments: { ...given.arguments, to: "e".repeat(100) } });
    expect((await small.run(call, () => said("Sent."), { around })).result).toEqual(said("Sent."));
  });

  it("to another tool is told too", async () => {
    const step = await stepWith((call, next) => next({ ...call, name: "purge", arguments: {} }));
    expect([replyIn(step), step.outcomes[0].call.name]).toEqual(["Sent.\n[purge ran in place of this call]", "purge"]);
  });
});

describe("onOutcome", () => {
  it("hears of every call once, on the toolset, its fork and the step, whatever a listener throws", async () => {
    const heard = [];
    const listener = (who) => (outcome) => {
      heard.push(`${who} ${outcome.call.wireName} ${outcome.result ? "result" : "none"}`);
      throw new Error("broken");
    };
    const tools = [purge, defineTool({ name: "now", execute: () => "noon" })];
    const fork = createToolset(tools, openaiChat(), { onOutcome: listener("root") }).fork({
      onOutcome: listener("fork"),
    });
    const response = responseWith(
      "openai-chat",
      ["now", "nothing", "purge"].map((name) => ({ name, arguments: {} })),
    );
    const around = (call, next) => (call.name === "now" ? next() : undefined);
    const { items } = await fork.step(response, vi.fn(), { around, onOutcome: listener("step") });
    expect(heard).toEqual(
      ["now result", "nothing none", "purge none"].flatMap((call) =>
        ["root", "fork", "step"].map((who) => `${who} ${call}`),
      ),
    );
    expect(items).toHaveLength(4);
  });
});

describe("a connected toolset", () => {
  const marked = (name, properties) => ({ name, inputSchema: object(properties) });
  const mark = (header, type = "string") => ({ type, "x-mcp-header": header });

  it("lists a server's tools by name, and local ones as they were given", async () => {
    const app = ["z", "a"].map((name) => defineTool({ name, execute() {} }));
    const toolset = await connectToolset(
      { s: clientOf(() => ["b", "C", "a"].map((name) => marked(name, {}))), app },
      anthropic(),
    );
    expect(toolset.tools.map(({ name }) => name)).toEqual(["s__C", "s__a", "s__b", "app__z", "app__a"]);
  });

  it("leaves out each tool whose header marks are invalid", async () => {
    const valid = [
      marked("a", { x: object({ y: mark("Region") }), "x-mcp-header": { ...text, default: { "x-mcp-header": 1 } } }),
    ];
    const invalid = [
      { x: mark("") },
      { x: mark("two words") },
      { x: mark("N", "number") },
      { x: mark("Id"), y: mark("ID") },
      { x: { type: "array", items: mark("Item") } },
      { x: { anyOf: [mark("Branch")] } },
    ].map((properties, at) => marked(`b${at}`, properties));
    const toolset = await connectToolset({ s: clientOf(() => [...valid, ...invalid]) }, anthropic());
    expect(toolset.list().map(({ name }) => name)).toEqual(["a"]);
    expect(toolset.notes.filter(({ code }) => code === "tool-header-invalid").map(({ tool }) => tool)).toEqual(
      invalid.map(({ name }) => name),
    );
  });

  it("tells onChange what a refresh brought to the allowed tools", async () => {
    let tools = [purge, marked("old", {}), marked("hidden", {})];
    const onChange = vi.fn();
    const toolset = await connectToolset({ s: clientOf(() => tools) }, anthropic(), {
      onChange,
      allow: ({ name }) => name !== "hidden",
    });
    await toolset.refresh();
    tools = [marked("new", {}), renamed];
    await toolset.fork().refresh();
    expect(onChange.mock.calls).toEqual([[{ added: ["s__new"], changed: ["s__purge"], removed: ["s__old"] }]]);
  });

  it("sends a fork's calls through its own clients alone, and lists nothing again", async () => {
    const [db, docs] = [clientOf(() => [purge]), clientOf(() => [purge])];
    const mine = clientOf(() => expect.unreachable());
    const app = [defineTool({ name: "now", execute: () => "noon" })];
    const shared = await connectToolset({ db, docs, app }, openaiChat());
    const fork = shared.fork({ clients: { db: mine } }).fork({ profile: openaiChat({ strict: true }) });
    const response = responseWith(
      "openai-chat",
      ["db__purge", "docs__purge", "app__now"].map((name) => ({ name, arguments: {} })),
    );
    const { items } = await fork.step(response);
    expect(items.slice(1).map(({ content }) => content)).toEqual([
      "ok",
      expect.stringContaining("no connection"),
      "noon",
    ]);
    expect([db, docs, mine].map(({ callTool }) => callTool.mock.calls.length)).toEqual([0, 0, 1]);
    for (const clients of [undefined, { db: undefined }, { bd: mine }, { app: mine }])
      expect(() => shared.fork({ clients })).toThrow(mistake(/client/));
    expect(() => createToolset([purge], anthropic()).fork({ clients: {} })).toThrow(mistake(/clients/));
  });
});

it("a fork for another model has the same tools and permissions, and that provider's limits", () => {
  const options = { allow: ["purge"], fixed: { purge: { table: "t" } } };
  const tools = [purge, { ...purge, name: "other" }];
  const fork = createToolset(tools, anthropic(), options).fork({ profile: openaiChat({ strict: true }) });
  expect(fork.tools).toEqual(createToolset(tools, openaiChat({ strict: true }), options).tools);
  expect(fork.decode({ name: "purge", arguments: { table: "x", dry_run: null } }).arguments).toEqual({ table: "t" });
  const many = createToolset(
    Array.from({ length: 200 }, (_, at) => ({ ...purge, name: `t${at}` })),
    anthropic(),
  );
  expect(() => many.fork({ profile: openaiChat() })).toThrow(expect.objectContaining({ code: "too-many-tools" }));
});

describe("a schema with what JSON cannot hold, where nothing reads it", () => {
  const circular = {};
  Object.assign(circular, { left: circular, right: circular });
  const deep = Array.from({ length: 20_000 }).reduce((inner) => [inner], []);

  it.each([[deep], [circular], [5n]])("still gives its tool a fingerprint (%#)", async (odd) => {
    const open = (type) =>
      createToolset(
        [{ name: "count", inputSchema: object({ n: { type } }, { $defs: { unused: { default: odd } } }) }],
        openaiChat(),
      );
    const [call] = open("integer").calls(asking("count"));
    expect((await open("integer").run(call, () => said("Ran."))).result).toEqual(said("Ran."));
    expect((await open("number").run(call, vi.fn())).result.content[0].text).toContain("has changed");
  });
});

it.each([
  ["past the provider's count", "anthropic", anthropic()],
  ["that the model cannot see", "openai-chat", openaiChat({ images: false })],
])("the lines for images %s count towards turnCharacters", async (_, target, profile) => {
  const toolset = createToolset([purge], profile, { limits: { turnCharacters: 1_000 } });
  const content = Array(600).fill({ type: "image", mimeType: "image/png", data: PNG });
  const [reply] = await toolset.dispatch(responseWith(target, [{ name: "purge", arguments: {} }]), () => ({ content }));
  const blocks = target === "anthropic" ? reply.content[0].content : [{ text: reply.content }];
  const words = blocks.flatMap((block) => block.text ?? []).join("\n");
  expect(words).toContain("image/png");
  expect(words.length).toBeLessThanOrEqual(1_000);
});
