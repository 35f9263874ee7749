// What the guard tells and lists on request, and what it does when the server's list fails.
import { guardTransport } from "toolwire/mcp";
import { anthropic, gemini, openaiResponses } from "toolwire/providers";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { deferred, echoed, SDKS, scriptedServer, tool } from "./support.js";

const SAVE = tool("save", { "dry-run": { type: "boolean" }, $top: { type: "integer" } });
const fail = () => Promise.reject(new Error("out of order"));

async function guarded(list, options) {
  const scripted = await scriptedServer(SDKS[1], { list, wrap: (end) => guardTransport(end, options) });
  const errors = [];
  scripted.serverEnd.onerror = (error) => errors.push(error.message);
  const send = async (args, name = "save") => {
    const got = echoed(await scripted.client.callTool({ name, arguments: args }, { timeout: 120_000 }));
    return got.arguments ?? got;
  };
  return { ...scripted, errors, send, methods: () => scripted.seen.slice(2).map(({ method }) => method) };
}

describe("the guard's onCall", () => {
  it("is told of each change and refusal", async () => {
    const calls = [];
    const { send } = await guarded(() => ({ tools: [SAVE] }), { onCall: (call) => calls.push(call) });
    await Promise.all([send({ $top: "" }), send({ $top: "many" })]);
    expect(calls).toEqual([
      { name: "save", ok: true, arguments: {}, changes: [{ path: "/$top", code: "blank-dropped", from: "" }] },
      {
        name: "save",
        ok: false,
        error: expect.objectContaining({ issues: [expect.objectContaining({ path: "/$top" })] }),
      },
    ]);
  });

  it.each([fail, () => JSON.parse("")])("costs no call if it fails", async (onCall) => {
    const { send, errors } = await guarded(() => ({ tools: [SAVE] }), { onCall });
    expect([await send({ $top: "1" }), errors.length]).toEqual([{ $top: 1 }, 1]);
  });
});

describe("the guard with a profile", () => {
  it.each([
    [{}, undefined],
    [{ strict: true }, ["dry-run", "$top"]],
  ])("offers null for OpenAI with %j, and drops it again", async (options, required) => {
    const { client, send, errors } = await guarded(() => ({ tools: [SAVE] }), { profile: openaiResponses(options) });
    const [{ name, inputSchema }] = (await client.listTools()).tools;
    expect([name, inputSchema.properties.$top.type, inputSchema.required]).toEqual([
      "save",
      ["integer", "null"],
      required,
    ]);
    expect([await send({ "dry-run": true, $top: null }), errors]).toEqual([{ "dry-run": true }, []]);
  });

  it("warns once of a name that the provider refuses", async () => {
    const { client, errors } = await guarded(() => ({ tools: [tool("a.b"), SAVE] }), { profile: anthropic() });
    await client.listTools();
    expect((await client.listTools()).tools.map(({ name }) => name)).toEqual(["a.b", "save"]);
    expect(errors).toEqual([expect.stringMatching(/a\.b: .* refuses this name/)]);
  });

  it("throws for what is no profile or no function", () => {
    const [end] = SDKS[1].InMemory.createLinkedPair();
    expect(() => guardTransport(end, { profile: "anthropic" })).toThrow("The profile must be");
    expect(() => guardTransport(end, { onCall: true })).toThrow("onCall must be");
  });
});

describe("the guard, when tools/list fails", () => {
  const onlyOnce = () => vi.fn(fail).mockResolvedValueOnce({ tools: [SAVE] });

  it("keeps its last good list", async () => {
    const { send, serverEnd } = await guarded(onlyOnce(), {});
    await send({});
    await serverEnd.send({ jsonrpc: "2.0", method: "notifications/tools/list_changed" });
    expect([await send({ $top: "" }), await send({ $top: "2" })]).toEqual([{}, { $top: 2 }]);
  });

  it("decodes by the list that the client got", async () => {
    const { client, send } = await guarded(onlyOnce(), { profile: gemini() });
    expect(Object.keys((await client.listTools()).tools[0].inputSchema.properties)).toEqual(["dry_run", "top"]);
    expect(await send({ dry_run: true, top: 1 })).toEqual({ "dry-run": true, $top: 1 });
  });

  it("forwards no call that may be in wire terms", async () => {
    const { send, methods } = await guarded(fail, { profile: gemini() });
    expect([await send({ dry_run: true }), methods()]).toEqual([
      expect.stringContaining("was not run"),
      ["tools/list"],
    ]);
  });

  it("lets all the calls share one wait, and holds up no ping", async () => {
    const { client, send, methods } = await guarded(() => deferred().promise, {});
    vi.useFakeTimers();
    onTestFinished(() => void vi.useRealTimers());
    const sent = Promise.all([1, 2, 3].map((n) => send({ n })));
    await vi.advanceTimersByTimeAsync(1);
    client.ping().catch(() => {});
    await vi.advanceTimersByTimeAsync(1);
    expect(methods()).toEqual(["tools/list", "ping"]);
    await vi.advanceTimersByTimeAsync(30_000);
    expect(methods().slice(2)).toEqual(["tools/call", "tools/call", "tools/call"]);
    expect(await sent).toEqual([{ n: 1 }, { n: 2 }, { n: 3 }]);
  });
});
