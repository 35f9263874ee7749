// The official suite, as a client of the proxy and of the gateway. It needs Node 22 or later, as `node24` on the path.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { describe, expect, it } from "vitest";
import { scratchFile, scratchFolder, TOOLWIRE } from "../cli/support.js";
import { inProject } from "../support/project.js";
import { onLoopback } from "./loopback.js";
import baseline from "./server-baseline.json" with { type: "json" };

const SUITE = inProject("node_modules/@modelcontextprotocol/conformance");
const [node, server] = [process.execPath, inProject("test/conformance/server.mjs")];
const ROADS = {
  alone: () => [node, server],
  proxy: () => [...TOOLWIRE, "proxy", "--", node, server],
  serve: () => [
    ...TOOLWIRE,
    "serve",
    "--config",
    scratchFile({ mcpServers: { s: { command: node, args: [server] } } }),
  ],
};

function requiredIn(revision: string) {
  const [, section] = /^server:\n((?: .*\n)+)/m.exec(
    readFileSync(join(SUITE, "requirements", `${revision}.yaml`), "utf8"),
  );
  return section.match(/(?<=- )\S+/g);
}

describe.each([
  ["2025-11-25", 30],
  ["2026-07-28", 37],
])("the required server scenarios of %s", (revision, count) => {
  it.each(Object.keys(ROADS))("pass: %s", async (road) => {
    const [url, folder] = [await onLoopback(ROADS[road](), revision, road === "serve" ? "s__" : ""), scratchFolder()];
    const suite = spawn("node24", [
      join(SUITE, "dist/index.js"),
      "server",
      "--url",
      url,
      "--requirements",
      revision,
      "-o",
      folder,
    ]);
    const [log] = await Promise.all([text(suite.stdout), text(suite.stderr), once(suite, "close")]);

    const required = requiredIn(revision);
    const faults = required.flatMap((scenario) => {
      const run = readdirSync(folder).find((name) => new RegExp(`^server-${scenario}-\\d{4}`).test(name));
      expect(run, log).toBeDefined();
      const checks = JSON.parse(readFileSync(join(folder, run, "checks.json"), "utf8"));
      expect(checks.length, scenario).toBeGreaterThan(0);
      return checks
        .filter(({ status }) => status === "FAILURE" || status === "WARNING")
        .map(({ id, errorMessage }) => [`${scenario}: ${id}`, errorMessage]);
    });
    const excepted = Object.entries(baseline[revision]).filter(([, { roads }]) => roads.includes(road));
    expect(required).toHaveLength(count);
    expect(Object.fromEntries(faults)).toEqual(
      Object.fromEntries(excepted.map(([check]) => [check, expect.any(String)])),
    );
  });
});
