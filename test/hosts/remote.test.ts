import { once } from "node:events";
import { beforeEach, describe, expect, it, vi } from "vitest";
import { remoteFrom } from "../../cli/remote/flags.js";
import { answerTo, clientOf, EVENTS, HELLO, JSON_TYPE, listen } from "./mock-server.js";
import { scratchHome } from "./support.js";

beforeEach(() => void scratchHome());
const until = (check) => vi.waitFor(check, { timeout: 60_000, interval: 5 });
const ok = ({ id }, response) => response.writeHead(200, JSON_TYPE).end(answerTo(id, {}));

/** A Streamable HTTP server with sessions. `tools` answer the calls, by name, and `tools.GET` the streams. */
async function streamable(tools = {}, forgotten = 404) {
  const sessions = new Set();
  const server = await listen((request, response) => {
    const { verb, id, method, params, headers } = request;
    if (method === "initialize") {
      const session = `s${server.seen.length}`;
      sessions.add(session);
      return response.writeHead(200, { ...JSON_TYPE, "mcp-session-id": session }).end(answerTo(id, HELLO));
    }
    if (!sessions.has(headers["mcp-session-id"])) return response.writeHead(forgotten).end();
    if (verb !== "POST") return tools[verb] ? tools[verb](request, response) : response.writeHead(405).end();
    return id === undefined ? response.writeHead(202).end() : (tools[params?.name] ?? ok)(request, response);
  });
  const client = clientOf(server.url, { headers: [["X-Key", "hunter2"]] });
  await client.greet();
  const sent = (method) => server.seen.filter((request) => request.method === method);
  return { ...server, ...client, sessions, sent };
}

describe("over Streamable HTTP", () => {
  const nan = (id) => `{"jsonrpc":"2.0","id":${id},"result":{"mean":NaN}}`;
  it.each([
    ["HTTP 400: bad ***", (_, response) => response.writeHead(400).end("bad hunter2")],
    ["HTTP 404", (_, response) => response.writeHead(404).end()],
    ["HTTP 502", (_, response) => response.writeHead(502).end()],
    ["HTTP 202 came with no answer", (_, response) => response.writeHead(202).end()],
    ["ended before the answer", (_, response) => response.destroy()],
    ["not valid MCP", (_, response) => response.writeHead(200, { "content-type": "text/html" }).end("<html>")],
    ["not valid MCP", (_, response) => response.writeHead(200, JSON_TYPE).end("[]")],
    ["not valid MCP", ({ id }, response) => response.writeHead(200, JSON_TYPE).end(answerTo(id + 100, {}))],
    ["not valid MCP", ({ id }, response) => response.writeHead(200, EVENTS).write(`data: ${nan(id)}\n\n`)],
    ["not valid MCP", (_, response) => response.writeHead(200, EVENTS).write("data: {nope\n\n")],
    ["ended before the answer", (_, response) => response.writeHead(200, EVENTS).end("data: ping\n\n")],
    [
      "ended before the answer",
      (_, response) => response.writeHead(200, EVENTS).write("data: {", () => response.destroy()),
    ],
    [
      "ended before the answer",
      (_, response) => response.writeHead(200, JSON_TYPE).write("{", () => response.destroy()),
    ],
    ["ended before the answer", (_, response) => response.writeHead(200, EVENTS).end("retry: 1\nid: 1\ndata:\n\n")],
  ])("a call fails alone, once, with: %s", async (cause, bad) => {
    const { call, sent, heard } = await streamable({ bad, slow() {} });
    const slow = call("slow");
    await until(() => expect(sent("tools/call")).toHaveLength(1));
    expect((await call("bad")).error.message).toContain(cause);
    ok(sent("tools/call")[0], sent("tools/call")[0].response);
    expect((await slow).result).toEqual({});
    expect([sent("tools/call").length, sent("initialize").length, heard]).toEqual([2, 1, []]);
  });

  it.each([200, 400, 500])("a server's own error under status %d keeps its code and data", async (status) => {
    const error = { code: -32042, message: "Visit", data: { a: 1 } };
    const bad = (_, response) =>
      response.writeHead(status, JSON_TYPE).end(JSON.stringify({ jsonrpc: "2.0", id: null, error }));
    expect((await (await streamable({ bad })).call("bad")).error).toEqual(error);
  });

  it.each([404, 400])(
    "a session that is forgotten with %d is renewed once for all its calls, as it was",
    async (status) => {
      const { call, request, sent, sessions } = await streamable({}, status);
      for (const uri of ["a", "b"]) await request("resources/subscribe", { uri });
      await request("resources/unsubscribe", { uri: "a" });
      sessions.clear();
      expect((await Promise.all(["a", "b", "c"].map(call))).map(({ result }) => result)).toEqual([{}, {}, {}]);
      expect([sent("initialize").length, sent("notifications/initialized").length]).toEqual([2, 2]);
      expect(sent("resources/subscribe").map(({ params }) => params.uri)).toEqual(["a", "b", "b"]);
    },
  );

  it("a dropped stream is resumed from its last event, though it drops again", async () => {
    const { call, seen } = await streamable({
      cut: (_, response) => response.writeHead(200, EVENTS).end("retry: 1\nid: e1\ndata:\n\n"),
      GET({ headers }, response) {
        if (!headers["last-event-id"]) return response.writeHead(405).end();
        const isFirst = seen.filter((request) => request.headers["last-event-id"] === "e1").length === 1;
        response.writeHead(200, EVENTS).end(isFirst ? "" : `data: ${answerTo(2, { late: true })}\n\n`);
      },
    });
    expect((await call("cut")).result).toEqual({ late: true });
  });

  it("the server's own stream is opened again", async () => {
    const note = { jsonrpc: "2.0", method: "notifications/tools/list_changed" };
    const GET = (_, response) => response.writeHead(200, EVENTS).end(`retry: 1\ndata: ${JSON.stringify(note)}\n\n`);
    const { heard } = await streamable({ GET });
    await until(() => expect(heard.slice(0, 2)).toEqual([note, note]));
  });

  it("every digit arrives, both ways, and a message on several lines becomes one", async () => {
    const echo = ({ id, body }, response) =>
      response.writeHead(200, JSON_TYPE).end(`{"jsonrpc":"2.0",\r\n"id":${id},\n"result":${body}}`);
    const { line } = await (await streamable({ echo })).request(
      "tools/call",
      '{"name":"echo","n":12345678901234567891}',
    );
    expect(line).toContain('"n":12345678901234567891');
  });

  it("a cancelled call gets no answer, the server hears of it, and the end of the input ends the session", async () => {
    const { call, notify, sent, heard, seen, stop } = await streamable({ slow() {} });
    void call("slow").then((answer) => heard.push(answer));
    await until(() => expect(sent("tools/call")).toHaveLength(1));
    notify("notifications/cancelled", { requestId: 2 });
    await until(() => expect(sent("notifications/cancelled")).toHaveLength(1));
    await stop();
    expect(heard).toEqual([]);
    expect(seen.at(-1)).toMatchObject({ verb: "DELETE", headers: { "mcp-protocol-version": "2025-11-25" } });
  });

  it("a redirect is followed within the origin, and carries no header to another", async () => {
    const other = await listen(ok);
    const away = (_, response) => response.writeHead(307, { location: `${other.url}?key=hunter3` }).end();
    const near = (request, response) =>
      request.path === "/new" ? ok(request, response) : response.writeHead(308, { location: "/new" }).end();
    const { call } = await streamable({ away, near });
    expect((await call("near")).result).toEqual({});
    expect((await call("away")).error.message).toContain(`it redirects to ${other.url}. If`);
    expect(other.seen).toEqual([]);
  });
});

describe("over SSE", () => {
  async function legacy(endpoint = "/messages") {
    const streams = [];
    const server = await listen(({ verb, path, id, method, params }, response) => {
      if (verb === "GET")
        return (
          streams.push(response.writeHead(200, EVENTS)) && response.write(`event: endpoint\ndata: ${endpoint}\n\n`)
        );
      response.writeHead(path === "/messages" ? 202 : 405).end();
      if (path !== "/messages" || id === undefined) return;
      if (params.name === "drop") return streams.at(-1).destroy();
      const answer =
        params.name === "nan" ? `{"result":{"a":NaN},"id":${id}}` : answerTo(id, method === "initialize" ? HELLO : {});
      streams.at(-1).write(`event: message\ndata: ${answer}\n\n`);
    });
    return { ...server, streams };
  }

  it.each([false, true])("a server is found, preferred or not (%s), and outlives its faults", async (prefersSse) => {
    const { url, seen, streams } = await legacy();
    const { greet, call } = clientOf(url, { prefersSse });
    expect([(await greet()).result, seen[0].verb]).toEqual([HELLO, prefersSse ? "GET" : "POST"]);
    expect((await call("nan")).error.message).toContain("not valid MCP");
    expect((await call("drop")).error.message).toContain("ended before the answer");
    expect([(await call("get")).result, streams.length]).toEqual([{}, 2]);
  });

  it("an endpoint at another origin gets nothing", async () => {
    const other = await listen(ok);
    const { greet } = clientOf((await legacy(other.url)).url, { prefersSse: true });
    expect([(await greet()).error.message, other.seen]).toEqual([expect.stringContaining("another origin"), []]);
  });

  it("gives way to Streamable HTTP", async () => {
    const { url } = await streamable();
    expect((await clientOf(url, { prefersSse: true }).greet()).result).toEqual(HELLO);
  });
});

describe("on 2026-07-28", () => {
  const _meta = { "io.modelcontextprotocol/protocolVersion": "2026-07-28" };
  const marked = (header) => ({ type: "string", "x-mcp-header": header });
  const tools = [
    { name: "gét", inputSchema: { properties: { a: marked("A"), in: { properties: { b: marked("B") } } } } },
    { name: "bad", inputSchema: { properties: { a: marked("a b") } } },
  ];
  const modern = () =>
    listen(
      ({ id, params }, response) =>
        params.name === "slow" || response.writeHead(200, JSON_TYPE).end(answerTo(id, { tools })),
    );

  it("headers repeat the method, the name and the marked arguments", async () => {
    const { url, seen } = await modern();
    const { request } = clientOf(url);
    await request("tools/list", { _meta });
    await request("tools/call", { _meta, name: "gét", arguments: { a: "eu", in: { b: " x" } } });
    expect(seen[1].headers).toMatchObject({
      "mcp-protocol-version": "2026-07-28",
      "mcp-method": "tools/call",
      "mcp-name": "=?base64?Z8OpdA==?=",
      "mcp-param-a": "eu",
      "mcp-param-b": "=?base64?IHg=?=",
    });
  });

  it("a tool with an invalid mark is neither listed nor called", async () => {
    const { url, seen } = await modern();
    const { request } = clientOf(url);
    expect((await request("tools/list", { _meta })).result.tools).toEqual([tools[0]]);
    expect((await request("tools/call", { _meta, name: "bad" })).error.message).toContain("x-mcp-header");
    expect(seen).toHaveLength(1);
  });

  it("a call is cancelled by closing its stream", async () => {
    const { url, seen } = await modern();
    const { request, notify, stop } = clientOf(url);
    void request("tools/call", { _meta, name: "slow" });
    await until(() => expect(seen).toHaveLength(1));
    notify("notifications/cancelled", { requestId: 1 });
    await once(seen[0].response, "close");
    await stop();
    expect(seen).toHaveLength(1);
  });
});

describe("the flags", () => {
  it("take each secret from a variable", () => {
    for (const [name, value] of Object.entries({ U: "http://127.0.0.1/?k=1", K: "a=b\n", T: "t" }))
      vi.stubEnv(name, value);
    expect(remoteFrom({ "url-env": "U", "header-env": ["X-Key=K"], "bearer-env": "T" })).toEqual({
      url: "http://127.0.0.1/?k=1",
      headers: [
        ["X-Key", "a=b"],
        ["Authorization", "Bearer t"],
      ],
    });
  });

  it.each([
    { "bearer-env": "hunter2" },
    { "header-env": ["hunter2"] },
    { "header-env": ["A=hunter2"] },
    { header: ["A: hunter2\n"] },
  ])("repeat no value when %j is refused", (flags) =>
    expect(() => remoteFrom({ url: "http://127.0.0.1/", ...flags })).toThrow(/^(?!.*hunter2).*--/),
  );
});
