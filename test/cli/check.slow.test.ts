import { expect, it } from "vitest";
import { tool } from "../mcp/support.js";
import { hasData, readLines, realServers } from "../support/shared-data.js";
import { disagreements, JUDGED_PROVIDERS } from "./check-judge.js";
import { deepSchemaText, scratchFile, toolwire } from "./support.js";

it.skipIf(!hasData).each(JUDGED_PROVIDERS)(
  "check agrees with the judge for %s on each real tool and each tool from a bug report",
  (provider) => {
    const lists = [...Object.values(realServers()), ...readLines("cases.jsonl").map(({ tools }) => tools)];
    expect(disagreements(provider, [...lists.flat().map((entry) => [entry]), ...lists])).toEqual([]);
  },
);

it("check answers for a null entry, 20,000 levels and a long chain of references", async () => {
  const $defs = Object.fromEntries(
    Array.from({ length: 20_000 }, (_, at) => [`t${at}`, { $ref: `#/$defs/t${Math.min(at + 1, 19_999)}` }]),
  );
  const chain = JSON.stringify(tool("chain", {}, { $defs }));
  const deep = deepSchemaText(20_000);
  const file = scratchFile(`[null, {"name":"deep","inputSchema":${deep},"_meta":${deep}}, ${chain}]`);
  const { out } = await toolwire(["check", "--json", "--provider", "gemini", "--tools", file]);
  expect(JSON.parse(out).map((found) => found.tool)).toEqual(["(entry 1)", "deep", "chain"]);
});
