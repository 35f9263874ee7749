// Each request reaches its owner, and each question the host.
import { setTimeout as delay } from "node:timers/promises";
import { pathToFileURL } from "node:url";
import { gunzipSync } from "node:zlib";
import { describe, expect, it, vi } from "vitest";
import { changeCredentials } from "../../cli/remote/credentials.js";
import { scratchFile, scratchFolder, stdioClient, toolwire } from "../cli/support.js";
import { scratchHome } from "../hosts/support.js";
import { deferred, echoed, tool } from "../mcp/support.js";
import { inProject } from "../support/project.js";
import { fixtureServer, gateway, hello, MODERN, PATIENCE, plainServer, puppet, rawHost, textOf } from "./support.js";

const installed = (name, ...args) => ({
  command: process.execPath,
  args: [inProject(`node_modules/@modelcontextprotocol/server-${name}/dist/index.js`), ...args],
});

/** A host that answers each question with the question's own words. */
const answering = (root = "file:///project") => ({
  capabilities: { elicitation: {}, sampling: {}, roots: {} },
  prepare(client) {
    client.setRequestHandler("elicitation/create", ({ params }) =>
      params.requestedSchema.properties.echo
        ? { action: "accept", content: { echo: params.message } }
        : { action: "decline" },
    );
    client.setRequestHandler("sampling/createMessage", ({ params }) => ({
      model: "none",
      role: "assistant",
      content: { type: "text", text: params.systemPrompt + JSON.stringify(params.messages).slice(1, -1) },
    }));
    client.setRequestHandler("roots/list", () => ({ roots: [{ uri: root }] }));
  },
});

describe.each([
  ["an older", {}],
  ["a modern", MODERN],
])("to %s host", (_, revision) => {
  const servers = { old: fixtureServer("asking", "old", "legacy"), now: fixtureServer("asking", "now", "modern") };

  it("servers of both revisions put their questions, many at once, and run each call once", async () => {
    const { client, call } = await gateway(servers, [], { ...revision, ...answering() });
    const asked = ["old", "now"].flatMap((name) => ["x", "y", "z"].map((topic) => [name, topic]));
    const results = await Promise.all(asked.map(([name, topic]) => call(`${name}__ask`, { topic })));
    expect(results.map(echoed)).toEqual(asked.map((words) => [words.join(" "), words.join(" "), "file:///project"]));
    expect([echoed(await call("old__runs")), echoed(await call("now__runs"))]).toEqual([3, 3]);
    expect(client.getInstructions()).toMatch(/old__\n\nAsk old\.\n.*now__\n\nAsk now\.$/s);
  });

  it("they pass on logs, progress, _meta and the updates that it has subscribed to", async () => {
    const { client, heard } = await gateway(servers, [], revision);
    const { resources } = await client.listResources();
    const isModern = revision === MODERN;
    const of = (method, key) =>
      heard.filter((each) => each.method === `notifications/${method}`).map(({ params }) => params[key]);
    if (!isModern) await client.setLoggingLevel("error");
    const _meta = { traceparent: "00-1-2-01", ...(isModern && { "io.modelcontextprotocol/logLevel": "error" }) };
    const progress = [];
    client.setNotificationHandler("notifications/progress", ({ params }) => void progress.push(params.progressToken));
    for (const { name, uri } of resources) {
      expect((await client.readResource({ uri })).contents).toEqual([{ uri, text: name }]);
      const stream = await (isModern
        ? client.listen({ resourceSubscriptions: [uri] })
        : client.subscribeResource({ uri }));
      for (const each of ["old", "now"]) {
        const result = await client.callTool({ name: `${each}__touch`, _meta: { ..._meta, progressToken: each } });
        expect([echoed(result), result._meta["example.com/from"]]).toEqual(["00-1-2-01", each]);
      }
      await vi.waitFor(() => expect(of("resources/updated", "uri")).toContain(uri), PATIENCE);
      await (isModern ? stream.close() : client.unsubscribeResource({ uri }));
    }
    expect(of("resources/updated", "uri")).toEqual(["notes://today", "toolwire://server/now/notes://today"]);
    expect(of("message", "data")).toEqual(["old", "now", "old", "now"].map((name) => `${name} has failed`));
    expect(progress).toEqual(["old", "now", "old", "now"]);
  });

  it("the everything server, twice, shows all that it shows directly, and the two are never crossed", async () => {
    const { command, args } = installed("everything");
    const direct = await stdioClient([command, ...args], answering());
    vi.stubEnv("GATEWAY_KEY", "it is secret");
    const entries = ["a", "b"].map((name) => [name, { command, args, env: { WHO: `it is ${name}` } }]);
    const { client } = await gateway(Object.fromEntries(entries), [], { ...revision, ...answering() });

    /** `own` takes one server's half of a list. What it gives is compared without prefixes, and the time of day. */
    async function exercise(host, prefix, own) {
      const call = (name, input = {}) => host.callTool({ name: prefix + name, arguments: input });
      const [resources, templates] = [
        own((await host.listResources()).resources),
        own((await host.listResourceTemplates()).resourceTemplates),
      ];
      const links = (await call("get-resource-links", { count: 2 })).content;
      const uris = [resources[0].uri, templates[0].uriTemplate.replace("{resourceId}", "7"), links[2].uri];
      const complete = (ref, name, value) => host.complete({ ref, argument: { name, value } });
      const seen = {
        tools: own((await host.listTools()).tools).map(({ execution, outputSchema, ...rest }) => ({
          ...rest,
          execution: revision === MODERN || execution,
          outputSchema: outputSchema?.properties,
        })),
        prompts: own((await host.listPrompts()).prompts),
        lists: [resources, templates, links],
        read: await Promise.all(
          uris.map(async (uri) =>
            (await host.readResource({ uri })).contents.map((each) => ({ ...each, isAsked: each.uri === uri })),
          ),
        ),
        prompt: (await host.getPrompt({ name: `${prefix}args-prompt`, arguments: { city: "Oslo" } })).messages,
        completions: [
          (await complete({ type: "ref/prompt", name: `${prefix}completable-prompt` }, "department", "E")).completion,
          (await complete({ type: "ref/resource", uri: templates[0].uriTemplate }, "resourceId", "3")).completion,
        ],
        structured: (await call("get-structured-content", { location: "Chicago" })).structuredContent,
        results: await Promise.all(
          [
            ["get-tiny-image"],
            ["trigger-sampling-request", { prompt: "hi" }],
            ["trigger-elicitation-request"],
            ["get-roots-list"],
          ].map(async ([name, input]) => (await call(name, input)).content),
        ),
      };
      return JSON.parse(JSON.stringify(seen).replace(/\b[ab]__|toolwire:\/\/server\/b\/|\d+:\d\d:\d\d.[AP]M/g, ""));
    }
    const expected = await exercise(direct, "", (list) => list);
    expect(expected.tools.map(({ name }) => name)).toContain("trigger-sampling-request");
    expect(await exercise(client, "a__", (list) => list.slice(0, list.length / 2))).toEqual(expected);
    expect(await exercise(client, "b__", (list) => list.slice(list.length / 2))).toEqual(expected);
    expect(client.getInstructions().split(direct.getInstructions())).toHaveLength(3);

    // Each makes a resource under the same URI.
    const made = [];
    for (const name of ["b", "a"]) {
      const environment = textOf(await client.callTool({ name: `${name}__get-env` }));
      expect(environment.match(/it is \w+/g)).toEqual([`it is ${name}`]);
      const input = { name: "same.gz", data: `data:text/plain,${name}`, outputType: "resourceLink" };
      made.push((await client.callTool({ name: `${name}__gzip-file-as-resource`, arguments: input })).content[0].uri);
    }
    const blobs = await Promise.all(made.map(async (uri) => (await client.readResource({ uri })).contents[0].blob));
    expect(blobs.map((blob) => String(gunzipSync(Buffer.from(blob, "base64"))))).toEqual(["b", "a"]);
  });

  it("a search says so where the tools that it loads may not be offered", async () => {
    const { names, call, log } = await gateway({ s: await plainServer([tool("get_weather")]) }, ["--search"], revision);
    await names();
    expect(textOf(await call("tool_search", { query: "weather" }))).toMatch(/s__get_weather.*--search-pair/s);
    expect(log()).toMatch(revision === MODERN ? /revision.*--search-pair/ : /not listed.*--search-pair/);
  });
});

describe("the gateway", () => {
  const config = (mcpServers) => ["--config", scratchFile({ mcpServers })];

  it("keeps two servers' views and tasks apart, and sends a URI that neither has shown to neither", async () => {
    const task = {
      taskId: "1",
      status: "working",
      ttl: null,
      createdAt: "2026-01-01T00:00:00Z",
      lastUpdatedAt: "2026-01-01T00:00:00Z",
    };
    const [a, b] = ["a", "b"].map((name) =>
      puppet({
        answers: {
          initialize: hello({ tools: {}, resources: {}, tasks: { list: {} }, extensions: { [name]: {} } }),
          "tools/list": {
            tools: [
              {
                ...tool("show"),
                execution: { taskSupport: "required" },
                _meta: { ui: { resourceUri: "ui://view", visibility: ["app"] } },
              },
            ],
          },
          "tools/call": { task },
          "tasks/list": { tasks: [task] },
          "tasks/get": { ...task, statusMessage: name },
          "resources/read": { contents: [{ uri: "ui://view", text: name }] },
        },
      }),
    );
    const { greet, ask } = rawHost(["serve", ...config({ a: a.entry, b: b.entry })]);
    expect((await greet()).capabilities).toMatchObject({ tasks: { list: {} }, extensions: { a: {}, b: {} } });
    const [{ tools }, { tasks }] = [(await ask("tools/list")).result, (await ask("tasks/list")).result];
    for (const [at, name] of ["a", "b"].entries()) {
      const uri = tools[at]._meta.ui.resourceUri;
      expect([uri.slice(0, 5), (await ask("resources/read", { uri })).result.contents]).toEqual([
        "ui://",
        [{ uri, text: name }],
      ]);
      const { taskId } = (await ask("tools/call", { name: `${name}__show`, task: {} })).result.task;
      expect((await ask("tasks/get", { taskId })).result).toEqual({ ...tasks[at], statusMessage: name });
    }
    expect(JSON.parse(b.got("tasks/get")[0]).params).toEqual({ taskId: "1" });
    expect((await ask("resources/read", { uri: "secret://x" })).error).toMatchObject({
      code: -32602,
      data: { uri: "secret://x" },
    });
    expect([a.got("resources/read").length, b.got("resources/read").length]).toEqual([1, 1]);
  });

  it("lets two everything servers ask the host for tasks, and tells each only of its own", async () => {
    const times = { ttl: null, createdAt: "2026-01-01T00:00:00Z", lastUpdatedAt: "2026-01-01T00:00:00Z" };
    const other = puppet();
    const servers = { a: installed("everything"), b: installed("everything"), other: other.entry };
    const { greet, ask, tell, write, heard } = rawHost(["serve", ...config(servers)]);
    await greet({ sampling: {}, tasks: { requests: { sampling: { createMessage: {} } } } });
    const answer = async (method, resultFor) => {
      const { id, params } = await vi.waitUntil(() => heard.find((each) => each.method === method), PATIENCE);
      heard.length = 0;
      void write(JSON.stringify({ jsonrpc: "2.0", id, result: resultFor(params) }));
    };
    for (const name of ["a", "b"]) {
      const tool = `${name}__trigger-sampling-request-async`;
      await vi.waitFor(async () => expect((await ask("tools/list")).line).toContain(tool), PATIENCE);
      const call = ask("tools/call", { name: tool, arguments: { prompt: "hi" } });
      const task = { taskId: `for-${name}`, status: "working", ...times };
      await answer("sampling/createMessage", () => ({ task }));
      await answer("tasks/get", ({ taskId }) => ({ ...task, status: taskId === task.taskId ? "completed" : "failed" }));
      tell("notifications/tasks/status", { ...task, status: "completed" });
      await answer("tasks/result", ({ taskId }) => ({ content: { type: "text", text: `Done ${taskId}` } }));
      expect(textOf((await call).result)).toContain(`Done for-${name}`);
    }
    expect(other.got("notifications/tasks/status")).toEqual([]);
  });

  it("subscribes again, and sets the level of logging, when it starts a server again", async () => {
    const initialize = hello({ tools: {}, logging: {}, resources: { subscribe: true } });
    const { entry, got } = puppet({ answers: { initialize, "resources/subscribe": {}, "logging/setLevel": {} } });
    const { client, call } = await gateway({ s: entry });
    await client.subscribeResource({ uri: "x://1" });
    await client.setLoggingLevel("error");
    await call("s__act", { next: "exits" });
    await call("s__act");
    await vi.waitFor(
      () => expect([got("resources/subscribe").length, got("logging/setLevel").length]).toEqual([2, 2]),
      PATIENCE,
    );
  });

  it("takes the host's first root for the workspace, and skips the server where there is none", async () => {
    const folder = scratchFolder();
    const servers = { files: installed("filesystem", "$".concat("{workspaceFolder}")), other: puppet().entry };
    const rooted = await gateway(servers, [], answering(pathToFileURL(folder).href));
    expect(textOf(await rooted.call("files__list_allowed_directories"))).toContain(folder);
    const rootless = await gateway(servers);
    expect([await rootless.names(), rootless.log()]).toEqual([
      ["other__act"],
      expect.stringMatching(/files .*skipped: .*workspaceFolder/),
    ]);
  });

  it("has a status for each server", async () => {
    scratchHome();
    const { code, out } = await toolwire([
      "status",
      ...config({
        good: puppet().entry,
        off: { ...puppet().entry, disabled: true },
        dies: puppet({ exitsOn: "initialize" }).entry,
        locked: await plainServer([], () => new Response(null, { status: 401 })),
      }),
    ]);
    expect([code, out.split("\n")]).toEqual([
      1,
      [
        "good: started, 1 tool",
        "  act",
        expect.stringMatching(/^off: skipped \(.*line 1\): .*disabled/),
        expect.stringMatching(/^dies: failed .*cannot start: the process exited with code 3\.$/),
        expect.stringMatching(/^locked: failed .*toolwire login http/),
        "",
      ],
    ]);
    const mute = await toolwire([
      "status",
      "--wait",
      "0.2",
      ...config({ mute: puppet({ ignores: ["initialize"] }).entry }),
    ]);
    expect([mute.code, mute.out]).toEqual([1, expect.stringContaining("no tools after 0.2 s")]);
    expect((await toolwire(["status", ...config({ good: puppet().entry })])).code).toBe(0);
  });

  it("announces and serves a server's tools once the user has signed in", async () => {
    scratchHome();
    const refuse = (_, { headers }) =>
      headers.get("authorization") !== "Bearer granted" && new Response(null, { status: 401 });
    const locked = await plainServer([tool("get")], refuse);
    const { names, call, announced } = await gateway({ locked });
    expect(await names()).toEqual([]);
    await changeCredentials(locked.url, async () => ({ tokens: { access_token: "granted", token_type: "Bearer" } }));
    await vi.waitFor(() => expect(announced).toContain("notifications/tools/list_changed"), PATIENCE);
    expect([await names(), echoed(await call("locked__get", { a: 1 }))]).toEqual([["locked__get"], { a: 1 }]);
  });

  it("waits for the tools if the host lists just after a sign-in", async () => {
    scratchHome();
    const listing = deferred();
    const locked = await plainServer([tool("get")], async ({ method }, { headers }) => {
      if (!headers.has("authorization")) return new Response(null, { status: 401 });
      if (method !== "tools/list") return undefined;
      listing.resolve();
      await delay(500);
    });
    const { names } = await gateway({ locked });
    await names();
    await changeCredentials(locked.url, async () => ({ tokens: { access_token: "granted", token_type: "Bearer" } }));
    await listing.promise;
    expect(await names()).toEqual(["locked__get"]);
  });

  it("hides no part of the command that signs in, unless a variable has filled in its path", async () => {
    scratchHome();
    const { url } = await plainServer([], () => new Response(null, { status: 401 }));
    vi.stubEnv("ADDRESS", url);
    vi.stubEnv("KEY", "hunter");
    const { client } = await gateway({
      whole: { url: "$".concat("{ADDRESS}") },
      keyed: { url: new URL("/", url).href.concat("$", "{KEY}/mcp") },
      other: { ...puppet().entry, env: { HOST: "127.0.0.1" } },
    });
    expect(client.getInstructions().match(/(?<=toolwire login )\S+/g)).toEqual([url, "URL"]);
  });

  it("gives a prompt to its owner where one server's name starts with another's", async () => {
    const having = (name) =>
      puppet({
        answers: {
          initialize: hello({ prompts: {} }),
          "prompts/list": { prompts: [{ name }] },
          "prompts/get": { description: name, messages: [] },
        },
      }).entry;
    const { client } = await gateway({ a: having("b__c"), a__b: having("d") });
    const prompts = await Promise.all(["a__b__c", "a__b__d"].map((name) => client.getPrompt({ name })));
    expect(prompts.map(({ description }) => description)).toEqual(["b__c", "d"]);
  });

  it.each(["initialize", "tools/list"])("tells the model which command signs in, if %s needs it", async (first) => {
    scratchHome();
    const refuse = ({ method }) => method === first && new Response(null, { status: 401 });
    const { client, call } = await gateway({ locked: await plainServer([], refuse) }, ["--search-pair"]);
    const texts = [
      client.getInstructions(),
      textOf(await call("tool_search", { query: "any" })),
      textOf(await call("tool_call", { name: "locked__get" })),
    ];
    expect(texts).toEqual(Array(3).fill(expect.stringContaining("toolwire login http")));
  });
});
