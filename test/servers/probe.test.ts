import { describe, expect, it, onTestFinished, vi } from "vitest";
import { toolwire } from "../cli/support.js";
import { servers } from "./support/clients.js";
import { MODEL } from "./support/tracker.js";

/** Runs the command, and checks that it made as many requests as it said it would. */
async function probe(baseUrl, provider, ...flags) {
  const fetched = vi.spyOn(globalThis, "fetch");
  onTestFinished(() => fetched.mockRestore());
  const { code, out, err } = await toolwire([
    "probe",
    "--provider",
    provider,
    "--model",
    MODEL,
    "--base-url",
    baseUrl,
    "--json",
    ...flags,
  ]);
  const report = JSON.parse(out);
  const { length } = report.findings;
  expect(err).toContain(`in ${fetched.mock.calls.length} requests to ${new URL(baseUrl).origin}\n[1/${length}] `);
  expect(err).toContain(`[${length}/${length}] `);
  const verdicts = report.findings.map(({ breach, raw, converted }) => [
    breach,
    `${raw.verdict}, ${converted.verdict}`,
  ]);
  return { code, report, verdicts: Object.fromEntries(verdicts) };
}

describe.skipIf(!servers)("toolwire probe", () => {
  it("finds what llama.cpp refuses and what costs it its grammar, and that converting cures both", async () => {
    const url = servers["llama.cpp"];
    const { code, report, verdicts } = await probe(
      `${url}/v1`,
      "openai-chat",
      "--family",
      "gpt",
      "--host",
      "llama.cpp",
    );
    expect(verdicts).toMatchObject({
      "pattern a": "refused, accepted",
      "pattern ^\\d$": "ignored, accepted",
      "maxLength 2000": "ignored, accepted",
      'name "a.b"': "accepted, accepted",
      "129 tools": "accepted, unsent",
    });
    expect(report.findings.find(({ breach }) => breach === "pattern a").raw.message).toContain("must start with '^'");
    expect(report).toMatchObject({
      server: url,
      profile: { provider: "openai-chat", model: MODEL, host: "llama.cpp" },
    });
    expect(Date.now() - Date.parse(report.date)).toBeLessThan(600_000);
    expect(code).toBe(0);
  });

  it.each([
    ["ollama-chat", "", []],
    ["openai-chat", "/v1", ["--family", "gpt", "--host", "ollama"]],
  ])("finds what Ollama leaves out of the prompt on %s", async (provider, path, flags) => {
    const { code, verdicts } = await probe(servers.ollama + path, provider, ...flags);
    expect(verdicts).toMatchObject({
      minimum: "ignored, accepted",
      oneOf: "ignored, accepted",
      const: "ignored, accepted",
      "an enum with no type": "accepted, accepted",
    });
    expect(code).toBe(0);
  });

  it("speaks the Responses API", async () => {
    const { code, verdicts } = await probe(
      `${servers["llama.cpp"]}/v1`,
      "openai-responses",
      "--rule",
      "refusedPatterns",
    );
    expect(verdicts["pattern ^\\p{L}$"]).toBe("refused, accepted");
    expect(code).toBe(0);
  });

  it("speaks Anthropic's API", async () => {
    const flags = ["--family", "claude", "--strict", "--rule", "refusedPatterns"];
    const { verdicts } = await probe(servers["llama.cpp"], "anthropic", ...flags);
    expect(verdicts).toMatchObject({
      "pattern ^\\p{L}$": "refused, accepted",
      "pattern ^(?=a)a$": "accepted, accepted",
    });
  });

  it("prints a table", async () => {
    const argv = ["probe", "--provider", "ollama-chat", "--model", MODEL, "--base-url", servers.ollama];
    expect((await toolwire([...argv, "--rule", "lacksConst"])).out).toBe(
      "rule        breach  raw      converted  message\nlacksConst  const   ignored  accepted   It is not in the prompt.\n",
    );
  });

  it.each([
    ["a model that is not there", ["--model", "missing"], "", "(404): model 'missing' not found"],
    ["a wrong path", ["--model", MODEL], "/v1", "(404): 404 page not found"],
  ])("gives no verdict on %s", async (_, flags, path, cause) => {
    const result = await toolwire([
      "probe",
      "--provider",
      "ollama-chat",
      "--base-url",
      servers.ollama + path,
      ...flags,
    ]);
    expect(result).toEqual({ code: 2, out: "", err: expect.stringContaining(cause) });
  });
});
