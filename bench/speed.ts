import { transformJSONSchema } from "@anthropic-ai/sdk/lib/transform-json-schema";
import { Ajv } from "ajv";
import { Ajv2020 } from "ajv/dist/2020.js";
import type { McpTool, Profile } from "toolwire";
import { createRandom } from "../test/support/random.js";
import { sampleArguments } from "../test/support/sample.js";
import { readJson } from "../test/support/shared-data.js";
import { createToolset, providers } from "./library.js";
import { fresh, type Servers, servers } from "./real-tools.js";
import { heapUsed, row, sideBySide } from "./timing.js";

const loose = providers.openaiResponses();
const strict = providers.openaiResponses({ strict: true });
const rows: Record<string, Record<string, string>> = {};

const converting = (tools: Servers, profile: Profile) => () => {
  const input = fresh(tools);
  return () => createToolset(input, profile).tools;
};

function isTransformable(tool: McpTool): boolean {
  try {
    return Boolean(transformJSONSchema(tool.inputSchema));
  } catch {
    return false;
  }
}

const liveMcpBench = { live: readJson("search", "livemcpbench", "tools.json") };
for (const [source, all] of Object.entries<Servers>({ "the servers": servers, LiveMCPBench: liveMcpBench })) {
  const taken = Object.fromEntries(Object.entries(all).map(([name, tools]) => [name, tools.filter(isTransformable)]));
  const times = sideBySide({
    loose: converting(taken, loose),
    strict: converting(taken, strict),
    peer() {
      const input = Object.values(fresh(taken)).flat();
      return () => input.map((tool) => transformJSONSchema(tool.inputSchema));
    },
  });
  const label = `convert ${Object.values(taken).flat().length} tools of ${source}`;
  rows[`${label}, OpenAI / transformJSONSchema`] = row(times.loose, times.peer, "ms");
  rows[`${label}, OpenAI strict`] = row(times.strict, times.peer, "ms");
}

/** Stock Ajv, with none of toolwire's reading or keywords. */
function compileWithAjv(schema: McpTool["inputSchema"]) {
  const Validator = String(Object(schema).$schema).includes("draft-0") ? Ajv : Ajv2020;
  const lenient = { strict: false, validateFormats: false, validateSchema: false, meta: false, logger: false } as const;
  const options = { ownProperties: true, inlineRefs: false, messages: false, code: { optimize: false } };
  return new Validator({ ...lenient, ...options }).compile(schema);
}

const toolset = createToolset(servers, loose);
const random = createRandom(1);
const calls = Object.entries(servers).flatMap(([server, tools]) =>
  tools.flatMap((tool) => {
    const samples = Array.from({ length: 40 }, () =>
      toolset.encode({ server, name: tool.name, arguments: sampleArguments(tool.inputSchema, random).value }),
    );
    const valid = samples.find((sample) => {
      const call = toolset.decode(sample);
      return call.ok && call.changes.length === 0;
    });
    return valid
      ? [{ name: valid.name, arguments: JSON.stringify(valid.arguments), validate: compileWithAjv(tool.inputSchema) }]
      : [];
  }),
);
/** A null or a blank has to be judged, even where it turns out to be meant. */
const holdsPlaceholder = (value: unknown): boolean =>
  typeof value === "object" ? value === null || Object.values(value).some(holdsPlaceholder) : `${value}`.trim() === "";
const clean = calls.filter((call) => !holdsPlaceholder(JSON.parse(call.arguments)));
for (const [label, some] of Object.entries({ "calls with no null or blank": clean, "valid calls": calls })) {
  const repeated = Array.from({ length: 20 }, () => some).flat();
  const { ours, peer } = sideBySide({
    ours: () => () => repeated.filter((call) => toolset.decode(call).ok),
    peer: () => () => repeated.filter((call) => call.validate(JSON.parse(call.arguments))),
  });
  const perCall = (ms: number): number => (1_000 * ms) / repeated.length;
  rows[`decode ${some.length} ${label} / JSON.parse + Ajv`] = row(perCall(ours), perCall(peer), "µs");
}

const tenfold = Object.fromEntries(
  Object.entries(servers).flatMap(([name, tools]) =>
    Array.from({ length: 10 }, (_, copy) => [`${name}${copy}`, tools]),
  ),
);
const scaling = sideBySide({ usual: converting(servers, loose), tenfold: converting(tenfold, loose) });
rows["ten times the tools, time"] = row(scaling.tenfold, scaling.usual, "ms");

function megabytesHeldBy(prepare: () => () => unknown): number {
  const work = prepare();
  const before = heapUsed();
  const held = [work, work()];
  const megabytes = (heapUsed() - before) / 2 ** 20;
  held.length = 0;
  return megabytes;
}
const holding = (tools: Servers) => () => {
  const input = fresh(tools);
  return () => createToolset(input, loose);
};
rows["ten times the tools, heap"] = row(megabytesHeldBy(holding(tenfold)), megabytesHeldBy(holding(servers)), "MB");

const item = { type: "object", properties: { id: { type: "integer" }, note: { type: "string" } }, required: ["id"] };
const batch = createToolset(
  [{ name: "add_rows", inputSchema: { type: "object", properties: { rows: { type: "array", items: item } } } }],
  loose,
);
const padded = (length: number) => () => {
  const text = JSON.stringify({ rows: Array.from({ length }, (_, id) => ({ id, note: id % 2 ? null : `row ${id}` })) });
  return () => batch.decode({ name: "add_rows", arguments: text });
};
const sizes = sideBySide({ usual: padded(10_000), tenfold: padded(100_000) });
rows["ten times the arguments (padded), time"] = row(sizes.tenfold, sizes.usual, "ms");
rows["ten times the arguments (padded), heap"] = row(
  megabytesHeldBy(padded(100_000)),
  megabytesHeldBy(padded(10_000)),
  "MB",
);

const branch = (op: string) => ({
  type: "object",
  properties: { op: { const: op }, next: { $ref: "#/$defs/node" }, weight: { type: "integer" } },
  required: ["op"],
});
const chain = { ...branch("root"), $defs: { node: { anyOf: ["and", "or", "not"].map(branch) } } };
const recursive = createToolset([{ name: "update_rule", inputSchema: chain }], loose);
const nested = (depth: number) => () => {
  const text = `{"op":"root"${',"next":{"op":"not","weight":null'.repeat(depth)}${"}".repeat(depth)}}`;
  return () => Array.from({ length: 20 }, () => recursive.decode({ name: "update_rule", arguments: text }));
};
const depths = sideBySide({ usual: nested(10), tenfold: nested(100) });
rows["ten times the depth of a recursive union (padded), time"] = row(depths.tenfold / 20, depths.usual / 20, "ms");

console.table(rows);
