import { getEventListeners } from "node:events";
import { createToolset } from "toolwire";
import { connectToolset } from "toolwire/mcp";
import { openaiChat } from "toolwire/providers";
import { describe, expect, it, vi } from "vitest";
import { deferred, echo, SDKS, scriptedServer, tool } from "../mcp/support.js";
import { responseWith } from "../support/profiles.js";
import { integer, text } from "../support/tools.js";

const pay = tool(
  "create_payment",
  { cents: { ...integer, maximum: 500 }, memo: text },
  { additionalProperties: false },
);
const toolset = createToolset([pay], openaiChat());
const response = responseWith("openai-chat", [{ name: "create_payment", arguments: { cents: 5 } }]);
const send = (call) => echo(call.arguments);
const replyWith = async (options, execute = send) => (await toolset.dispatch(response, execute, options))[0].content;

describe("run checks a call again", () => {
  const runWith = async (args) => (await toolset.run({ ...toolset.calls(response)[0], arguments: args }, send)).result;

  it.each([{ cents: 501 }, { cents: "5" }, { cents: null }])(
    "and refuses the edit %j, which it does not mend",
    async (args) => {
      expect(await runWith(args)).toMatchObject({
        isError: true,
        content: [{ text: expect.stringContaining("/cents") }],
      });
    },
  );

  it("and takes a stored call whose missing server came back as null", async () => {
    const stored = { ...toolset.calls(response)[0], server: null };
    expect((await toolset.fork({ allow: ["*"] }).run(stored, send)).result).toEqual(echo({ cents: 5 }));
  });

  it("and refuses an edited search", async () => {
    const searching = createToolset([pay], openaiChat(), { search: {} });
    const call = searching.decode({ name: "tool_search", arguments: { query: "pay" } });
    const { result } = await searching.run({ ...call, arguments: { query: 5 } }, send);
    expect(result.content[0].text).toContain("/query: expected a string");
  });

  it("and refuses a stored call to a tool that is now for the application only", async () => {
    const later = createToolset([{ ...pay, _meta: { ui: { visibility: ["app"] } } }], openaiChat());
    expect((await later.run(toolset.calls(response)[0], send)).result.content[0].text).toContain("no tool named");
  });

  it("and drops nothing, not even a key that the application added", async () => {
    expect(await runWith({ memo: "", trace: "t1" })).toEqual(echo({ memo: "", trace: "t1" }));
  });
});

describe("around", () => {
  it("may edit a call, which is checked", async () => {
    const editing = (cents) => ({ around: (call, next) => next({ ...call, arguments: { cents } }) });
    expect(await replyWith(editing(9))).toBe('{"cents":9}\n[The call was edited before it ran: "cents":9]');
    expect(await replyWith(editing(900))).toContain("The tool was not run");
  });

  it("declines by returning nothing, unless the call has run", async () => {
    expect(await replyWith({ around() {} })).toContain("declined");
    expect(await replyWith({ around: async (_, next) => void (await next()) })).toBe('{"cents":5}');
  });

  it("sees a throw, and may retry or reword it", async () => {
    const flaky = vi.fn(send).mockRejectedValueOnce(new Error("busy"));
    expect(await replyWith({ around: (_, next) => next().catch(() => next()) }, flaky)).toBe('{"cents":5}');
    const around = (_, next) => next().catch(() => Promise.reject(new Error("try later")));
    expect(await replyWith({ around }, () => Promise.reject(new Error("secret")))).toBe(
      "Error: The tool failed: try later",
    );
  });
});

describe("an abort", () => {
  it("releases the caller from a tool that ignores it", async () => {
    const controller = new AbortController();
    const hang = () => new Promise(() => controller.abort());
    expect(await replyWith({ signal: controller.signal }, hang)).toContain("may have taken effect");
  });

  it("releases the caller from a store that does not answer read_result", async () => {
    const controller = new AbortController();
    const store = { get: () => new Promise((resolve) => setTimeout(resolve, 200, `${controller.abort()}`)), set() {} };
    const reading = createToolset([pay], openaiChat(), { readResult: { store } });
    const call = reading.decode({ name: "read_result", arguments: { id: "a".repeat(32) } });
    const { result } = await reading.run(call, send, { signal: controller.signal });
    expect(result.content[0].text).toContain("cancelled");
  });

  it("must be given as a signal, and not as its controller", async () => {
    await expect(replyWith({ signal: new AbortController() })).rejects.toThrow("signal must be an AbortSignal");
  });

  it("releases many calls through one listener, since Node warns of more than ten", async () => {
    const controller = new AbortController();
    const { signal } = controller;
    const many = responseWith("openai-chat", Array(12).fill({ name: "create_payment", arguments: {} }));
    const replies = toolset.dispatch(many, () => new Promise(() => {}), { signal, concurrency: 12 });
    expect(getEventListeners(signal, "abort")).toHaveLength(1);
    controller.abort();
    expect((await replies).filter(({ content }) => content.includes("may have taken effect"))).toHaveLength(12);
  });

  it("keeps a late approval from running the call", async () => {
    const [controller, approval, done, execute] = [new AbortController(), deferred(), deferred(), vi.fn()];
    const around = (_, next) => {
      controller.abort();
      return approval.promise.then(() => next()).finally(done.resolve);
    };
    expect(await replyWith({ signal: controller.signal, around }, execute)).toContain("cancelled");
    approval.resolve();
    await done.promise;
    expect(execute).not.toHaveBeenCalled();
  });
});

it.each(SDKS)("a connected toolset passes on progress, with its call, from a $sdk client", async (sdk) => {
  const heard = deferred();
  const { client, serverEnd } = await scriptedServer(sdk, {
    list: () => ({ tools: [pay] }),
    async call({ _meta: { progressToken } }) {
      await serverEnd.send({
        jsonrpc: "2.0",
        method: "notifications/progress",
        params: { progressToken, progress: 1, total: 2 },
      });
      return echo(await heard.promise);
    },
  });
  const connected = await connectToolset({ bank: client }, openaiChat(), {
    overrides: { "*": { wireName: "create_payment" } },
  });
  const onProgress = ({ progress, total }, { server }) => heard.resolve([progress, total, server]);
  const { items } = await connected.step(response, { onProgress });
  expect(items.at(-1).content).toBe('[1,2,"bank"]');
});
