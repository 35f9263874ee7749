// The official suite, as a remote server of the proxy and of the gateway. It needs Node 22 or later, as `node24` on the path.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { describe, it, vi } from "vitest";
import { TOOLWIRE } from "../cli/support.js";
import { inProject } from "../support/project.js";
import baseline from "./client-baseline.json" with { type: "json" };

const SUITE = inProject("node_modules/@modelcontextprotocol/conformance");
const HOST = [process.execPath, inProject("test/conformance/client-host.mjs"), ...TOOLWIRE];

// By itself the suite starts all scenarios at once, which a small machine cannot serve in time.
vi.setConfig({ maxConcurrency: 2 });

function requiredIn(revision: string) {
  const [, section] = /^client:\n((?: .*\n)+)/m.exec(
    readFileSync(join(SUITE, "requirements", `${revision}.yaml`), "utf8"),
  );
  return section.match(/(?<=- )\S+/g);
}

async function runScenario(revision: string, road: string, scenario: string) {
  const folder = mkdtempSync(join(tmpdir(), "toolwire-"));
  try {
    const command = [...HOST, road].map((word) => `"${word}"`).join(" ");
    const flags = ["--command", command, "--scenario", scenario, "--spec-version", revision, "--timeout", "120000"];
    const suite = spawn("node24", [join(SUITE, "dist/index.js"), "client", ...flags, "-o", folder]);
    const [out, err, [code]] = await Promise.all([text(suite.stdout), text(suite.stderr), once(suite, "close")]);
    const file = readdirSync(folder, { recursive: true }).find((name) => name.endsWith("checks.json"));
    return { code, log: out + err, checks: file ? JSON.parse(readFileSync(join(folder, file), "utf8")) : [] };
  } finally {
    rmSync(folder, { recursive: true });
  }
}

describe.each([
  ["2025-11-25", 18],
  ["2026-07-28", 32],
])("the required client scenarios of %s", (revision, count) => {
  const required = requiredIn(revision);
  it("are all found", ({ expect }) => expect(required).toHaveLength(count));

  describe.each(["proxy", "serve"])("through %s", (road) => {
    it.concurrent.for(required)("%s", async (scenario, { expect }) => {
      let run = await runScenario(revision, road, scenario);
      // This one times the client to a fifth of a second, which a busy machine can miss.
      for (let tries = 0; scenario === "sse-retry" && run.code !== 0 && tries < 3; tries++)
        run = await runScenario(revision, road, scenario);
      const { code, log, checks } = run;
      const faults = checks.filter(({ status }) => status === "FAILURE" || status === "WARNING").map(({ id }) => id);
      // An exception is written as "serve auth/name": { "checks": [ids], "reason": "why" }.
      const { checks: excepted = [], reason } = baseline[revision][`${road} ${scenario}`] ?? {};
      if (excepted.length > 0) expect(reason).toBeTruthy();
      expect(faults, log).toEqual(excepted);
      expect(
        checks.some(({ status }) => status === "SUCCESS"),
        log,
      ).toBe(true);
      if (excepted.length === 0) expect(code, log).toBe(0);
    });
  });
});
