import { readFileSync } from "node:fs";
import { join } from "node:path";
import { normalizeArguments } from "toolwire";
import { guardTransport } from "toolwire/mcp";
import { describe, expect, it } from "vitest";
import { echo, echoed, SDKS, scriptedServer } from "../mcp/support.js";
import { dataFolder, hasData } from "../support/shared-data.js";
import { share } from "../support/sweep.js";
import { commandClient, echoServer, linesOf, scratchFile, TOOLS_FILE, toLines, toolwire } from "./support.js";

const REFUSED = "refused";
const PLACEHOLDERS = [null, "", " ", "\t\n"];
const PATTERNED = ["text", "aw_abc", "https://github.com/orgs/a/projects/1"];

function sampleOf(schema) {
  if (schema.enum) return schema.enum[0];
  const type = [schema.type].flat()[0];
  if (type === "object") return requiredOf(schema);
  if (type === "array") return [sampleOf(schema.items)];
  if (type !== "string") return type === "boolean" ? true : 1;
  return (PATTERNED.find((text) => new RegExp(schema.pattern ?? "").test(text)) ?? "text").padEnd(
    schema.minLength ?? 0,
    "x",
  );
}

const requiredOf = ({ required = [], properties }) =>
  Object.fromEntries(required.map((key) => [key, sampleOf(properties[key])]));

const rowsFor = (tools) =>
  tools.flatMap((tool) => {
    const base = requiredOf(tool.inputSchema);
    const optional = Object.keys(tool.inputSchema.properties ?? {}).filter((key) => !(key in base));
    return optional.flatMap((key) =>
      PLACEHOLDERS.map((placeholder) => {
        const call = { name: tool.name, arguments: { ...base, [key]: placeholder } };
        return { tool, base, key, placeholder, call };
      }),
    );
  });

async function through(client, rows) {
  const results = [];
  for (const { call } of rows) results.push(await client.callTool(call));
  return results.map((result) => (result.isError ? REFUSED : echoed(result)));
}

const SOURCES = [
  { label: "the fixture", file: TOOLS_FILE, isThere: true },
  { label: "gh-aw", file: join(dataFolder, "servers/gh-aw-safe-outputs.json"), isThere: hasData },
  { label: "gh-aw in May 2026", file: join(dataFolder, "servers/gh-aw-safe-outputs-2026-05.json"), isThere: hasData },
];

describe.each(share(SOURCES, 1))("every placeholder on every optional field of $label", ({ file, isThere }) => {
  it.skipIf(!isThere)("meets the same rule in the library, the guard and each command", async () => {
    const written = JSON.parse(readFileSync(file, "utf8"));
    const tools = written.tools ?? written;
    const rows = rowsFor(tools);
    const library = rows.map(({ tool, call }) => normalizeArguments(tool, call.arguments).arguments ?? REFUSED);
    expect(library.filter((result) => result !== REFUSED).length).toBeGreaterThan(rows.length / 2);

    const script = { list: () => ({ tools }), call: (params) => echo(params.arguments), wrap: guardTransport };
    for (const sdk of SDKS) expect(await through((await scriptedServer(sdk, script)).client, rows)).toEqual(library);

    const proxy = await commandClient(["proxy", "--", ...echoServer(scratchFile(tools))]);
    expect(await through(proxy, rows)).toEqual(library);

    const input = toLines(rows.map(({ call }, id) => ({ id, ...call })));
    const replayed = linesOf((await toolwire(["replay", "-", "--tools", file], { input })).out).map((line) =>
      JSON.parse(line),
    );
    expect(rows.map((_, at) => replayed.find(({ id }) => id === at)?.arguments ?? REFUSED)).toEqual(library);

    for (const [at, { tool, base, key, placeholder, call }] of rows.entries()) {
      if (placeholder === null) continue;
      // `--url` is the command's own flag.
      const flags =
        key === "url"
          ? ["--arguments", JSON.stringify(call.arguments)]
          : ["--arguments", JSON.stringify(base), `--${key}`, placeholder];
      const { code, out } = await toolwire(["call", "--tools", file, "--dry-run", tool.name, ...flags]);
      expect([call, code === 1 ? REFUSED : JSON.parse(out).arguments]).toEqual([call, library[at]]);
    }
  });
});
