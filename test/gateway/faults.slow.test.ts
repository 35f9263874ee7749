// Servers that misbehave, behind the gateway and behind the proxy.
import { setTimeout as delay } from "node:timers/promises";
import { describe, expect, it, vi } from "vitest";
import { commandClient, deepArgumentsText, linesOf, scratchFile, toLines, toolwire } from "../cli/support.js";
import { tool } from "../mcp/support.js";
import { ENVELOPE, gateway, hello, MODERN, PATIENCE, plainServer, puppet, ROADS, rawHost, textOf } from "./support.js";

const BIG = "9007199254740993";
const answer = (result) => `{"jsonrpc":"2.0","id":$ID,"result":${result}}`;
const OK = answer('{"content":[{"type":"text","text":"ok"}]}');
const CHANGED = '{"jsonrpc":"2.0","method":"notifications/tools/list_changed"}';

describe.each(Object.keys(ROADS))("toolwire %s", (road) => {
  async function raw(script?) {
    const { entry, got } = puppet(script);
    const { argv, prefix } = ROADS[road](entry);
    const host = rawHost(argv);
    await host.greet();
    return { ...host, got, prefix, act: (args) => host.ask("tools/call", { name: `${prefix}act`, arguments: args }) };
  }

  /** The SDK's client is the judge of what a host takes. */
  async function withSdk(sdk, tools) {
    const { argv, prefix } = ROADS[road](puppet({ answers: { "tools/list": { tools } } }).entry);
    const client = await commandClient(argv, { sdk });
    const listed = (await client.listTools()).tools;
    return { listed, call: (name, args) => client.callTool({ name: prefix + name, arguments: args }) };
  }

  it("finds an answer that is only untidy", async () => {
    const { act } = await raw();
    const untidy = [
      `Working...${OK}`,
      `[${OK}]`,
      `[7,${CHANGED},${OK}]`,
      `\ufeff${OK}`,
      OK.replace("$ID", '"$ID"'),
      OK.replace('"jsonrpc":"2.0",', ""),
      OK.replace('"result"', '"error":null,"took":3,"result"'),
      `${OK}\n${OK.replace("ok", "again")}`,
      `sending ${OK.slice(0, 45)}\n${OK}`,
      `got {"jsonrpc":"2.0","id":$ID,"method":"tools/call"}\n${OK}`,
      `$FILL\n${OK}`,
      `\u001b[0m${OK}done`,
      `{"level":"info"}${CHANGED}${OK}`,
      JSON.stringify(JSON.parse(OK.replace("$ID", "0")), null, 2).replace('"id": 0', '"id": $ID'),
    ];
    for (const write of untidy) {
      const { line, id } = await act({ write, times: 3e6 });
      expect([JSON.parse(line), typeof id], write).toEqual([JSON.parse(OK.replace("$ID", id)), "number"]);
    }
  });

  it("tells the model of an answer that cannot be read, and fails no other call", async () => {
    const { act, write, lastId } = await raw();
    const broken = [
      answer('{"content":[],"structuredContent":{"mean":NaN}}'),
      '{"result":{"content":[{"type":"text","text":"one\ntwo"}]},"jsonrpc":"2.0","id":$ID}',
      OK.slice(0, -4),
      '{"id":$ID,"result":{"mean":NaN}}',
      answer("null"),
      answer('{"method":"GET","mean":NaN}'),
      answer("{'content': [], 'isError': False}").replaceAll('"', "'"),
      answer('{"content":[{"type":"text","text":"$FILL"}]}'),
      '{"jsonrpc":"2.0","id":$ID,"error":{"code":"bad"}}',
    ];
    let isAnswered = false;
    void act({ write: "" }).then(() => (isAnswered = true));
    const requestId = lastId();
    for (const { result } of await Promise.all(broken.map((text) => act({ write: text, times: 70e6 }))))
      expect([result.isError, textOf(result)]).toEqual([true, expect.stringContaining("may have done what was asked")]);
    expect(isAnswered).toBe(false);
    void write(JSON.stringify({ jsonrpc: "2.0", method: "notifications/cancelled", params: { requestId } }));
    const nameless = await act({
      write: '{"jsonrpc":"2.0","id":null,"error":{"code":-32700,"message":"Parse error"}}',
    });
    expect([nameless.result.isError, textOf((await act({})).result)]).toEqual([true, "ok"]);
  });

  it("takes an answer with no id for the one open call's, unless it may be for a notification", async () => {
    const { act, tell } = await raw();
    const write = '{"jsonrpc":"2.0","id":null,"error":{"code":-32603,"message":"Oops"}}';
    await act({});
    expect(textOf((await act({ write })).result)).toContain("may have done what was asked");
    tell("notifications/roots/list_changed");
    expect(await Promise.race([act({ write }), delay(1_500, "open")])).toBe("open");
    tell("notifications/cancelled", { requestId: 4 });
  });

  it("answers the calls that are open when the host's input ends", async () => {
    const { argv, prefix } = ROADS[road](puppet().entry);
    const requests = [
      { id: 1, method: "initialize", params: { protocolVersion: "2025-11-25", capabilities: {} } },
      { id: 2, method: "tools/call", params: { name: `${prefix}act` } },
    ];
    const { out } = await toolwire(argv, { input: toLines(requests.map((each) => ({ jsonrpc: "2.0", ...each }))) });
    expect(linesOf(out)).toContain(OK.replace("$ID", "2"));
  });

  it.each([200, 400])("hides the token that a remote server repeats in an error, under status %d", async (status) => {
    vi.stubEnv("TOKEN", "hunter2");
    const refuse = ({ id, method }, { headers }) => {
      const error = { code: 7, message: `Not ${headers.get("authorization")}`, data: { sent: ["hunter2", 1] } };
      const body = JSON.stringify({ jsonrpc: "2.0", id, error }).replace("hunter", "\\u0068unter");
      return method === "tools/call" && new Response(body, { status, headers: { "content-type": "application/json" } });
    };
    const { url } = await plainServer([tool("get")], refuse);
    const { argv, prefix } = ROADS[road]({ url, headers: { authorization: "Bearer $".concat("{TOKEN}") } });
    const client = await commandClient(road === "proxy" ? [...argv, "--bearer-env", "TOKEN"] : argv);
    await expect(client.callTool({ name: `${prefix}get` })).rejects.toMatchObject({
      message: expect.stringMatching(/Not \*\*\*$/),
      data: { sent: ["***", 1] },
    });
    const called = await toolwire(["call", "--url", url, "--bearer-env", "TOKEN", "get"]);
    expect(called.out + called.err).toContain("Not ***");
  });

  it("keeps every digit, any depth, and an error's code and data", async () => {
    const schema = '{"type":"object","properties":{"n":{"type":"integer","maximum":9223372036854775807}}}';
    const { act, ask, write, got, prefix } = await raw({
      answers: { "tools/list": `{"tools":[{"name":"act","inputSchema":${schema}}]}` },
    });
    expect((await ask("tools/list")).line).toContain(schema);
    const results = [`{"n":[${BIG},1.0]}`, deepArgumentsText(20_000)].map(
      (value) => `{"content":[],"structuredContent":${value},"_meta":{"n":${BIG}}}`,
    );
    for (const result of results) expect((await act({ write: answer(result) })).line).toContain(result);
    const error = `"error":{"code":-32042,"message":"Sign in","data":{"n":${BIG}}}`;
    expect((await act({ write: `{"jsonrpc":"2.0","id":$ID,${error}}` })).line).toContain(error);
    const rest = `"arguments":{"x":0.1234567890123456789},"_meta":{"progressToken":${BIG}}`;
    const { line } = await write(
      `{"jsonrpc":"2.0","id":${BIG},"method":"tools/call","params":{"name":"${prefix}act",${rest}}}`,
      Number(BIG),
    );
    expect([line, got("tools/call").at(-1)]).toEqual([
      expect.stringContaining(`"id":${BIG},`),
      expect.stringContaining(rest),
    ]);
  });

  it("answers when the server dies under a call", async () => {
    const { result } = await (await raw()).act({ next: "exits" });
    expect([result.isError, textOf(result)]).toEqual([
      true,
      expect.stringMatching(/exited with code 3.*may have done/),
    ]);
  });

  it("answers when the server has closed its input", async () => {
    const { act } = await raw();
    await act({ next: "closes its input" });
    // Only the gateway can start it again.
    expect(textOf((await act({})).result)).toMatch(road === "serve" ? /^ok$/ : /before it answered/);
  });

  it("keeps only the ends of an endless line of the log", async () => {
    const { act, log } = await raw();
    await act({ write: "first $FILL last", fill: "42%\r", times: 5e6, to: "stderr", next: "answers" });
    await vi.waitFor(() => expect(log()).toMatch(/first 42%.*a line of 20000011 bytes.* last\n/), PATIENCE);
    expect(log().length).toBeLessThan(20_000);
  });

  it("slows a loop of changes to the list", async () => {
    const { ask, heard, got } = await raw({ after: { "tools/list": CHANGED } });
    await ask("tools/list");
    const began = Date.now();
    for (let seen = 0; Date.now() - began < 1_500; await delay(1))
      for (; seen < heard.length; seen++) await ask("tools/list");
    // Each pause is twice as long as the last, from a tenth of a second.
    expect(got("tools/list").length).toBeLessThan(5 + (Date.now() - began) / 100);
  });

  it("slows changes to a list that each have a trace of their own", async () => {
    const { act, heard } = await raw();
    const traced = (traceparent) =>
      JSON.stringify({
        jsonrpc: "2.0",
        method: "notifications/prompts/list_changed",
        params: { _meta: { traceparent } },
      });
    await act({ write: Array.from({ length: 200 }, (_, at) => traced(at)).join("\n"), next: "answers" });
    await vi.waitFor(() => expect(heard.at(-1).params._meta.traceparent).toBe(199), PATIENCE);
    expect(heard.length).toBeLessThan(10);
  });

  it.each(["v1", "v2"])("cuts a result that would end the connection of a %s host", async (sdk) => {
    const { call } = await withSdk(sdk, [tool("plain"), { ...tool("typed"), outputSchema: { type: "object" } }]);
    const give = (name, result, fill = "é\\n") => call(name, { write: answer(result), fill, times: 13e6 / 4 });
    const text = '{"type":"text","text":"start $FILL end"}';
    const cut = await give("typed", `{"content":[${text}],"structuredContent":{"n":1}}`);
    expect([cut.isError, cut.structuredContent]).toEqual([undefined, { n: 1 }]);
    expect(/^start .*left out.* end$/s.test(textOf(cut))).toBe(true);
    const image = await give(
      "plain",
      '{"content":[{"type":"image","mimeType":"image/png","data":"$FILL"},{"type":"text","text":"A cat."}]}',
      "AAAA",
    );
    expect(textOf(image)).toMatch(/image.*too large.*\nA cat\.$/);
    const typed = textOf(await give("typed", '{"content":[],"structuredContent":{"text":"$FILL"}}'));
    expect([typed.includes("cut from"), typed.slice(-200)]).toEqual([true, expect.stringContaining("The tool ran")]);
    expect(textOf(await give("plain", '{"content":[],"_meta":{"a":"$FILL"}}'))).toContain("result is lost");
    const log = '{"jsonrpc":"2.0","method":"notifications/message","params":{"level":"info","data":"$FILL"}}';
    expect(textOf(await call("plain", { write: log, times: 13e6, next: "answers" }))).toBe("ok");
    const error = '{"jsonrpc":"2.0","id":$ID,"error":{"code":1,"message":"$FILL"}}';
    await expect(call("plain", { write: error, times: 13e6 })).rejects.toThrow("10 MB");
  });

  it.each(["v1", "v2"])("gives a %s host a result that breaks its outputSchema", async (sdk) => {
    const properties = {
      n: { type: "integer" },
      set: { type: "array", uniqueItems: true },
      at: { type: "string", format: "date" },
      s: { type: "string", pattern: "^(\\w+\\s?)+$" },
    };
    const { call, listed } = await withSdk(sdk, [
      {
        ...tool("get"),
        outputSchema: { $schema: "http://json-schema.org/draft-04/schema#", type: "object", properties },
      },
      { ...tool("dangling"), outputSchema: { type: "object", properties: { a: { $ref: "#/gone" } } } },
    ]);
    expect(listed.map(({ outputSchema }) => outputSchema)).toEqual([{ type: "object", properties }, undefined]);
    const give = (rest) => call("get", { write: answer(`{"content":[{"type":"text","text":"Done."}]${rest}}`) });
    expect(await give(',"structuredContent":{"n":1}')).toEqual({
      content: [{ type: "text", text: "Done." }],
      structuredContent: { n: 1 },
    });
    for (const value of [
      `{"n":"1","id":${BIG}}`,
      '{"at":"soon"}',
      '{"set":[{"a":1,"b":2},{"b":2,"a":1}]}',
      `{"s":"${"a".repeat(60)}!"}`,
    ])
      expect(textOf(await give(`,"structuredContent":${value}`)).split("\n")).toEqual([
        "Done.",
        value,
        expect.stringContaining("The tool ran"),
      ]);
    expect(textOf(await give(""))).toMatch(/^Done\.\nThe tool ran.*no structuredContent/);
  });

  it("is not held up by an outputSchema whose references multiply", async () => {
    const many = (count, make) => Object.fromEntries(Array.from({ length: count }, (_, at) => [`d${at}`, make(at)]));
    const to = (name) => ({ $ref: `#/$defs/${name}` });
    const $defs = {
      ...many(60, (at) => (at < 59 ? { allOf: [to(`d${at + 1}`), to(`d${at + 1}`)] } : { type: "integer" })),
      wide: { properties: many(300, () => ({ type: "string" })) },
    };
    const outputSchema = { type: "object", properties: { ...many(300, () => to("wide")), n: to("d0") }, $defs };
    const { ask, act } = await raw({ answers: { "tools/list": { tools: [{ ...tool("act"), outputSchema }] } } });
    await ask("tools/list");
    const give = async (value) => (await act({ write: answer(`{"content":[],"structuredContent":${value}}`) })).result;
    expect(textOf(await give('{"n":1}'))).toMatch(/^\{"n":1\}\nThe tool ran.*takes too long/);
    expect(await give('{"d1":{}}')).toEqual({ content: [], structuredContent: { d1: {} } });
  });

  it("fails only the call that a remote server refuses", async () => {
    const refuse = ({ params }) => params?.arguments?.bad && new Response("Oops", { status: 500 });
    const { argv, prefix } = ROADS[road](await plainServer([tool("get")], refuse));
    const client = await commandClient(argv);
    const results = await Promise.all(
      [{ bad: true }, { a: 1 }].map((args) => client.callTool({ name: `${prefix}get`, arguments: args })),
    );
    expect(results.map(textOf)).toEqual([expect.stringContaining("HTTP 500"), '{"a":1}']);
  });
});

describe("behind the gateway", () => {
  it("a modern server that never answers subscriptions/listen is served", async () => {
    const found = {
      resultType: "complete",
      supportedVersions: ["2026-07-28"],
      capabilities: { tools: { listChanged: true } },
    };
    const { entry } = puppet({ answers: { "server/discover": found }, ignores: ["subscriptions/listen"] });
    const { names, call } = await gateway({ s: entry }, [], MODERN);
    expect([await names(), textOf(await call("s__act"))]).toEqual([["s__act"], "ok"]);
  });

  it.each([{ exitsOn: "server/discover" }, { ignores: ["server/discover"] }])(
    "an older server with %j is served to a modern host",
    async (script) => {
      const { call } = await gateway({ s: puppet(script).entry }, [], MODERN);
      expect(textOf(await call("s__act"))).toBe("ok");
    },
  );

  it("a server that dies on each list after a restart is not started without end", async () => {
    const { entry, got } = puppet({ later: { exitsOn: "tools/list" } });
    const { names, call } = await gateway({ s: entry });
    await call("s__act", { next: "exits" });
    await call("s__act");
    expect(await names()).toEqual(["s__act"]);
    await delay(2_000);
    // The first run, and one each for the call, its list and the host's.
    expect(got("initialize").length).toBeLessThanOrEqual(4);
  });

  it("a malformed or missing list costs only its own entries", async () => {
    const initialize = hello({ prompts: {} });
    const { client, log } = await gateway({
      bad: puppet({
        answers: {
          initialize,
          "prompts/list": { prompts: [{ name: "a", arguments: 7 }, null, { name: "b" }], nextCursor: "same" },
        },
      }).entry,
      dead: puppet({ answers: { initialize }, exitsOn: "prompts/list" }).entry,
      good: puppet({ answers: { initialize, "prompts/list": { prompts: [{ name: "c" }] } } }).entry,
    });
    expect((await client.listPrompts()).prompts).toEqual([{ name: "bad__b" }, { name: "good__c" }]);
    expect(log()).toMatch(/dead: prompts\/list.*exited with code 3/);
  });

  it("a capability or an entry that no host could take costs only itself", async () => {
    const deep = deepArgumentsText(10_000);
    const answers = {
      initialize: JSON.stringify(
        hello({ prompts: {}, resources: { subscribe: "yes" }, experimental: { a: 0 } }),
      ).replace(":0", `:${deep}`),
      "prompts/list": `{"prompts":[{"name":"deep","_meta":${deep}},{"name":"sound"}]}`,
    };
    // The two would be too long for one command line.
    const entries = Object.entries(answers).map(([method, result], at) => [
      `s${at}`,
      puppet({ answers: { initialize: hello({ prompts: {} }), [method]: result } }).entry,
    ]);
    const { client, log } = await gateway(Object.fromEntries(entries), [], { sdk: "v1" });
    expect(client.getServerCapabilities().resources).toEqual({ listChanged: true });
    expect((await client.listPrompts()).prompts).toEqual([{ name: "s1__sound" }]);
    expect(log()).toContain("s1__deep: it is too large or too deep");
  });

  it("a server that first refuses the revision that it names is asked again", async () => {
    let probes = 0;
    const found = { resultType: "complete", supportedVersions: ["2026-07-28"], capabilities: { tools: {} } };
    const error = { code: -32022, message: "Unsupported", data: { supported: ["2026-07-28"] } };
    const intercept = ({ id, method }) => {
      if (method !== "server/discover") return undefined;
      return Response.json(
        { jsonrpc: "2.0", id, ...(++probes > 1 ? { result: found } : { error }) },
        { status: probes > 1 ? 200 : 400 },
      );
    };
    const seen = [];
    const server = await plainServer([tool("get")], (message) => seen.push(message.method) && intercept(message));
    expect(await (await gateway({ s: server })).names()).toEqual(["s__get"]);
    expect(seen.slice(0, 3)).toEqual(["server/discover", "server/discover", "tools/list"]);
  });

  it("a task's progress reaches the host after its call is answered", async () => {
    const progress = { method: "notifications/progress", params: { progressToken: "p", progress: 1 } };
    const { entry } = puppet({
      answers: { "tools/call": { task: { taskId: "1" } }, "tasks/get": {} },
      after: { "tasks/get": JSON.stringify({ jsonrpc: "2.0", ...progress }) },
    });
    const { greet, ask, heard } = rawHost(ROADS.serve(entry).argv);
    await greet();
    const { result } = await ask("tools/call", { name: "s__act", task: {}, _meta: { progressToken: "p" } });
    await ask("tasks/get", result.task);
    await vi.waitFor(() => expect(heard).toMatchObject([progress]), PATIENCE);
  });

  it("a call is cancelled at the server, by the host or by its entry's time limit", async () => {
    const { entry, got } = puppet();
    const config = scratchFile(
      `[mcp_servers.s]\ncommand = ${JSON.stringify(entry.command)}\nargs = ${JSON.stringify(entry.args)}\ntool_timeout_sec = 1`,
      "config.toml",
    );
    const { greet, ask, tell, lastId } = rawHost(["serve", "--config", config]);
    await greet();
    const hang = () => ask("tools/call", { name: "s__act", arguments: { write: "" } });
    expect(textOf((await hang()).result)).toBe("s: act: no answer in 1 s, though it may have done what was asked.");
    void hang();
    await vi.waitFor(() => expect(got("tools/call")).toHaveLength(2), { ...PATIENCE, interval: 5 });
    tell("notifications/cancelled", { requestId: lastId() });
    const [asked, cancelled] = [
      got("tools/call").map((line) => JSON.parse(line).id),
      () => got("notifications/cancelled").map((line) => JSON.parse(line).params.requestId),
    ];
    await vi.waitFor(() => expect(cancelled()).toEqual(asked), PATIENCE);
  });

  it("a key that a server repeats is in no log and no error", async () => {
    const { argv } = ROADS.serve({ ...puppet().entry, env: { KEY: "hunter2" } });
    const { greet, ask, heard, log } = rawHost(argv);
    await greet();
    const write = [
      "Using $FILL",
      '{"jsonrpc":"2.0","method":"notifications/message","params":{"level":"info","data":{"key":"$FILL"}}}',
      '{"jsonrpc":"2.0","id":$ID,"error":{"code":7,"message":"Bad key $FILL","data":["$FILL"]}}',
    ].join("\n");
    const { error } = await ask("tools/call", { name: "s__act", arguments: { write, fill: "hunter2", times: 1 } });
    expect([error, heard[0].params.data]).toEqual([{ code: 7, message: "Bad key ***", data: ["***"] }, { key: "***" }]);
    expect(log()).toContain("[s] Using ***");
  });

  it("a modern host's retry with a state that is unknown does not run the call again", async () => {
    const { entry, got } = puppet();
    const { ask } = rawHost(ROADS.serve(entry).argv);
    const { error } = await ask("tools/call", { name: "s__act", requestState: "stale", _meta: ENVELOPE });
    expect([error.code, got("tools/call")]).toEqual([-32602, []]);
  });
});
