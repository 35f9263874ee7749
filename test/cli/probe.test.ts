// With no server: test/servers/probe.test.ts runs the command on real ones.
import { inspect } from "node:util";
import { anthropic, openaiChat } from "toolwire/providers";
import { afterEach, beforeEach, describe, expect, it, type MockInstance, vi } from "vitest";
import { planFor } from "../../cli/probe/plan.js";
import { probesOf } from "../../cli/probe/probes.js";
import { providerOf } from "../../src/profile/profile.js";
import { everyProfile, profileNamed } from "../support/profiles.js";
import { violations } from "../support/rules/index.js";
import { toolwire } from "./support.js";

const KEY = "sk-a-secret";
const CHAT = ["probe", "--provider", "openai-chat", "--model", "gpt-5"];
const LOCAL = [...CHAT, "--base-url", "http://127.0.0.1:1/account/v1", "--rule", "arraysNeedItems"];

let fetched: MockInstance;
beforeEach(() => {
  fetched = vi.spyOn(globalThis, "fetch").mockRejectedValue(new Error("No request was expected."));
});
afterEach(() => fetched.mockRestore());

/** The plain tool, the raw one and the converted one get these, in turn. */
function answer(...replies) {
  for (const [status, body = {}] of replies) fetched.mockResolvedValueOnce(Response.json(body, { status }));
}

describe("the probes", () => {
  it("follow the dialect's values", () => {
    const probes = probesOf({ highest: { maxLength: 7 }, keys: [/^[^.]*$/], refusedKeywords: ["x-new"] });
    expect(probes.map(({ rule, tools }) => [rule, tools[0].inputSchema.properties])).toEqual([
      ["refusedKeywords", { value: { type: "string", "x-new": true } }],
      ["highest", { value: { type: "string", maxLength: 8 } }],
      ["keys", { "a.b": { type: "string" } }],
    ]);
  });

  it("cover each rule of every profile that a request can break", () => {
    const unbreakable = [
      "closesByDefault",
      "nullInType",
      "unionsAddDepth",
      "avoidsCarriers",
      "openApiSpelling",
      "disputed",
    ];
    const dialects = everyProfile
      .map(({ profile }) => providerOf(profile))
      .flatMap((one) => [one.dialect, one.strictDialect]);
    const rules = dialects.flatMap((dialect) => (typeof dialect === "object" ? Object.entries(dialect) : []));
    const unprobed = [...new Map(rules.map((rule) => [inspect(rule), rule])).values()]
      .filter(([field, value]) => value && value !== "nullable" && !unbreakable.includes(field))
      .filter(([field, value]) => probesOf({ [field]: value }).length === 0);
    expect(unprobed).toEqual([]);
  });

  // The judge knows only what is reported as refused, and a dialect also takes precautions.
  it.each([
    ["openaiChat", []],
    ["anthropic strict", ["allOf", "pattern ^(?<name>a)$", "pattern ^\\p{L}$", "a pattern beside an enum"]],
  ])("of %s break a rule raw and none converted, by the tests' own judge", (label, precautions) => {
    const { profile, target } = profileNamed(label);
    const { plain, probes } = planFor(profile);
    expect(violations(target, plain)).toEqual([]);
    expect(probes.flatMap(({ converted }) => (Array.isArray(converted) ? violations(target, converted) : []))).toEqual(
      [],
    );
    expect(probes.filter(({ raw }) => violations(target, raw).length === 0).map(({ breach }) => breach)).toEqual(
      precautions,
    );
  });

  it("are strict where the profile is, and only where it can be", () => {
    expect(planFor(anthropic({ strict: true }), []).plain[0].strict).toBe(true);
    expect(() => planFor(openaiChat({ family: "glm", strict: true }))).toThrow("There are no strict rules to probe.");
  });
});

describe("toolwire probe", () => {
  it.each([
    [CHAT, "--base-url URL, or --live"],
    [CHAT.slice(0, 3), "--model is missing"],
    [["probe", "--provider", "gemini-live", "--model", "m"], "speaks WebSocket"],
    [[...CHAT, "--base-url", "127.0.0.1:1"], "--base-url must be an http or https URL"],
    [[...CHAT, "--base-url", `http://me:${KEY}@127.0.0.1:1`], "must hold no credentials"],
    [[...LOCAL, "--key-env", KEY], "is not set"],
    [[...LOCAL, "--rule", "maxDepth"], 'no rule "maxDepth". It has refusedAtRoot'],
    [[...LOCAL, "--", "node"], "takes no command"],
  ])("sends nothing on %j", async (argv, message) => {
    const { code, err } = await toolwire(argv);
    expect({ code, err }).toEqual({ code: 2, err: expect.stringContaining(message) });
    expect(err).not.toContain(KEY);
    expect(fetched).not.toHaveBeenCalled();
  });

  it("lists the probes and sends nothing with --dry-run", async () => {
    expect(await toolwire([...LOCAL, "--dry-run"])).toEqual({
      code: 0,
      out: "rule             breach\narraysNeedItems  an array with no items\n",
      err: "1 probe in 3 requests, none sent\n",
    });
    expect(fetched).not.toHaveBeenCalled();
  });

  it("sends a key only from the variable that is named, and prints neither it nor the path", async () => {
    vi.stubEnv("OPENAI_API_KEY", "sk-not-asked-for");
    vi.stubEnv("MY_KEY", KEY);
    answer([200], [400], [200], [200], [400, { error: { message: `No items, ${KEY}` } }], [200]);
    await toolwire(LOCAL);
    const { code, out, err } = await toolwire([...LOCAL, "--key-env", "MY_KEY", "--json"]);
    const keys = fetched.mock.calls.map(([, { headers }]) => headers.authorization);
    expect(keys).toEqual([...Array(3).fill(undefined), ...Array(3).fill(`Bearer ${KEY}`)]);
    expect(String(fetched.mock.calls[0][0])).toBe("http://127.0.0.1:1/account/v1/chat/completions");
    expect(JSON.parse(out).findings[0].raw).toEqual({ verdict: "refused", status: 400, message: "No items, [key]" });
    expect(out + err).not.toMatch(/sk-|account/);
    expect(code).toBe(0);
  });

  it.each([
    [1, "a converted tool is refused", [[200], [400], [400]], /refused +refused/],
    [2, "a request fails", [[200], [429], [200]], /failed +accepted/],
    [
      2,
      "the key is refused",
      [[401, { error: "Not sk-a***t" }]],
      /breaks no rule \(401\): The key is missing or wrong/,
    ],
  ])("exits %i where %s", async (expected, _, replies, text) => {
    answer(...replies);
    const { code, out, err } = await toolwire(LOCAL);
    expect(out + err).toMatch(text);
    expect(code).toBe(expected);
  });
});
