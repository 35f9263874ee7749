import { createToolset } from "toolwire";
import { anthropic, bedrockConverse, gemini, openaiChat, openaiResponses } from "toolwire/providers";
import { describe, expect, it, vi } from "vitest";
import { apis, readItems } from "../providers/apis.js";
import { definitionsIn, everyProfile, fieldsOf, responseWith } from "../support/profiles.js";
import { violations } from "../support/rules/index.js";
import { integer, text } from "../support/tools.js";
import { numbered, tool } from "./support.js";

const servers = {
  mail: [
    tool(
      "send_email",
      "Sends an email.",
      { to: text, cc: { type: ["string", "null"] }, from: text },
      { required: ["to"] },
    ),
  ],
  weather: [tool("get_forecast", "Rain and wind.", { days: integer }), tool("get_radar", "A map of storms.")],
};
const searching = (query) => ({ name: "tool_search", arguments: { query, limit: 1 } });
const through = (name, args, rest = {}) => ({ name: "tool_call", arguments: { name, arguments: args, ...rest } });
const namesIn = (toolset) => definitionsIn(toolset.tools).map((definition) => fieldsOf(definition).name);
const ok = () => ({ content: [{ type: "text", text: "ok" }] });

describe.each([
  ["Claude on Anthropic", "anthropic", anthropic(), /"tool_reference","tool_name":"weather__get_forecast"/],
  ["GPT on Responses", "openai-responses", openaiResponses(), /get_forecast\(days.*"additional_tools"/],
  ["GPT on Azure", "openai-responses", openaiResponses({ host: "azure" }), /"additional_tools"/],
  ["Claude on Chat", "openai-chat", openaiChat({ family: "claude" }), /through tool_call.*inputSchema/],
  ["Claude on Responses", "openai-responses", openaiResponses({ family: "claude" }), /through tool_call/],
  ["Claude on Converse", "bedrock-converse", bedrockConverse({ family: "claude" }), /through tool_call/],
])("the default search for %s", (_, target, profile, reply) => {
  it("changes no tool, whatever is found or called", async () => {
    const toolset = createToolset(servers, profile, { search: {} });
    const [before, execute] = [JSON.stringify(toolset.tools), vi.fn(ok)];
    const calls = [searching("rain"), { name: "mail__send_email", arguments: { to: "ann" } }];
    const { items } = await toolset.step(responseWith(target, calls), execute);
    expect(JSON.stringify(items)).toMatch(reply);
    expect([JSON.stringify(toolset.tools), toolset.loaded, execute.mock.calls.length]).toEqual([before, [], 1]);
  });

  it("lists what the application loads, and sends the same bytes when resumed", () => {
    const toolset = createToolset(servers, profile, { search: {} });
    expect(toolset.load(["get_radar"])).toEqual(["weather__get_radar"]);
    const listed = definitionsIn(toolset.tools).filter(({ defer_loading }) => !defer_loading);
    expect(fieldsOf(listed.at(-1)).name).toBe("weather__get_radar");
    expect(JSON.stringify(createToolset(servers, profile, { search: { loaded: toolset.loaded } }).tools)).toBe(
      JSON.stringify(toolset.tools),
    );
  });
});

it.each([
  ["openai-chat", openaiChat()],
  ["gemini", gemini()],
  ["openai-responses", openaiResponses({ host: "groq" })],
  ["anthropic", anthropic({ family: "kimi" })],
])("the default search appends where that costs only the cache, on %s", async (target, profile) => {
  const toolset = createToolset(servers, profile, { search: {} });
  await toolset.step(responseWith(target, [searching("rain")]), ok);
  expect(namesIn(toolset)).toEqual(["tool_search", "weather__get_forecast"]);
});

it("one item after all the replies adds each found tool once, and none that is pinned", async () => {
  const toolset = createToolset(servers, openaiResponses(), { search: { pinned: ["get_radar"] } });
  const { items } = await toolset.step(
    responseWith("openai-responses", ["rain", "storms", "rain", "email"].map(searching)),
    ok,
  );
  const all = createToolset(servers, openaiResponses()).tools;
  expect(items.slice(4).map(({ type }) => type)).toEqual([
    ...Array(4).fill("function_call_output"),
    "additional_tools",
  ]);
  expect(items.at(-1)).toEqual({ type: "additional_tools", role: "developer", tools: [all[1], all[0]] });
});

it("a server's result cannot add a tool", async () => {
  const toolset = createToolset(servers, openaiResponses(), { search: {} });
  const execute = () => ({ ...ok(), _meta: { "toolwire/found": ["mail__send_email"] } });
  expect(
    (await toolset.step(responseWith("openai-responses", [{ name: "weather__get_radar", arguments: {} }]), execute))
      .items,
  ).toHaveLength(2);
});

it("Claude gets the pair where a request has no room to defer every tool", () => {
  const heavy = numbered(50).map((one) => ({ ...one, description: "word ".repeat(20_000) }));
  expect(namesIn(createToolset(heavy, anthropic(), { search: {} }))).toEqual(["tool_search", "tool_call"]);
  expect(() => createToolset(heavy, anthropic())).toThrow(expect.objectContaining({ code: "too-many-tools" }));
});

describe("the pair", () => {
  const open = (profile = openaiChat(), options = {}) =>
    createToolset(servers, profile, { search: { pair: true }, ...options });

  it.each(everyProfile)(
    "is accepted, and passes on what each tool's own wire form means, on $label",
    ({ profile, target, family }) => {
      const toolset = open(profile, { readResult: true });
      expect(violations(target, toolset.tools, family)).toEqual([]);
      const meant = { server: "mail", name: "send_email", arguments: { to: "ann", cc: "5" } };
      const call = toolset.decode(toolset.encode({ name: "tool_call", arguments: toolset.encode(meant) }));
      expect(call).toMatchObject({ ok: true, ...meant, wireName: "mail__send_email", via: "tool_call" });
    },
  );

  it.each(apis)("is answered under its own name on $label", async ({ profile, target }) => {
    const response = responseWith(target, [through("weather__get_radar", {}), through("nothing", {})]);
    const execute = vi.fn(ok);
    const { items, outcomes } = await open(profile).step(response, execute);
    expect([execute.mock.calls[0][0].name, outcomes[0].call.wireName]).toEqual(["get_radar", "weather__get_radar"]);
    expect(readItems(items).replies.map(({ name = "tool_call" }) => name)).toEqual(["tool_call", "tool_call"]);
  });

  it("shows each hit's signature, description and wire schema, without what is fixed", async () => {
    const toolset = open(anthropic(), { fixed: { send_email: { from: "me" } } });
    const { result } = await toolset.run(toolset.decode(searching("email")), ok);
    const [, signature, definition] = result.content[0].text.split(/\n+/);
    expect(signature).toBe("mail__send_email(to: string, cc?: string | null)");
    const inputSchema = {
      type: "object",
      properties: { to: text, cc: { type: ["string", "null"] } },
      required: ["to"],
    };
    expect(JSON.parse(definition)).toEqual({ description: "Sends an email.", inputSchema });
  });

  it("holds the inner call to allow, fixed and its own schema", () => {
    const toolset = open(openaiChat(), { allow: ["mail/*"], fixed: { "*": { from: "me" } } });
    expect(toolset.decode(through("mail__send_email", '{"to":"ann","from":"boss"}')).arguments).toEqual({
      to: "ann",
      from: "me",
    });
    expect(toolset.decode(through("weather__get_radar", {})).error.code).toBe("unknown-tool");
    expect(toolset.decode(through("mail__send_email", {})).error.issues.map(({ path }) => path)).toEqual(["/to"]);
  });

  it("refuses an argument beside arguments, and a call to itself", () => {
    expect(
      open()
        .decode(through("weather__get_forecast", {}, { days: 3 }))
        .error.issues.map(({ path }) => path),
    ).toEqual(["/days"]);
    expect(open().decode(through("tool_call", through("weather__get_radar", {}).arguments)).error.message).toContain(
      "cannot call itself",
    );
  });

  it("gives way to a server's tools of the same names", () => {
    const toolset = createToolset([tool("tool_call", "Theirs."), tool("read_result", "Theirs.")], openaiChat(), {
      search: { pair: true },
      readResult: true,
    });
    expect(namesIn(toolset)).toEqual(["tool_search", "tool_call_2", "read_result_2"]);
    expect(toolset.decode({ name: "read_result", arguments: {} }).readResult).toBeUndefined();
  });
});

it("a cut result names read_result as this toolset lists it", async () => {
  const toolset = createToolset([tool("read_result", "Theirs.")], openaiChat(), { readResult: true });
  const execute = () => ({ content: [{ type: "text", text: "x".repeat(60_000) }] });
  const { items } = await toolset.step(responseWith("openai-chat", [{ name: "read_result", arguments: {} }]), execute);
  expect(items[1].content).toContain('read_result_2({"id"');
});
