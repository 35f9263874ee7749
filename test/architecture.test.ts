import { readdirSync, readFileSync } from "node:fs";
import { posix } from "node:path";
import ts from "typescript";
import { expect, it } from "vitest";

/** From the bottom up. A file may import from its own folder and from lower layers, never from a neighbour. */
const LAYERS = [
  ...[
    "base",
    "schema",
    "policy",
    "wire",
    "arguments",
    "results",
    "messages",
    "profile",
    "tool",
    "search",
    "catalog",
    "toolset",
  ].map((folder) => [`src/${folder}/`]),
  ["src/index.ts", "src/history/", "src/mcp/", "src/testing/"],
  ["src/bridges/"],
  ["providers/"],
  ["cli/"],
];

/** The packages that the library may import, and where. A bridge may import its framework. */
const PACKAGES = {
  "@noble/hashes/sha2.js": "src/base/",
  "@noble/hashes/utils.js": "src/base/",
  "@streamparser/json": "src/wire/",
  re2js: "src/schema/",
  "image-meta": "src/results/",
  stemmer: "src/search/",
  "strip-json-comments": "src/mcp/",
};

const root = new URL("../", import.meta.url);
const read = (file) => readFileSync(new URL(file, root), "utf8");
const files = ["src", "providers", "cli"].flatMap((folder) =>
  readdirSync(new URL(folder, root), { recursive: true })
    .map((file) => `${folder}/${file.replaceAll("\\", "/")}`)
    .filter((file) => file.endsWith(".ts")),
);
const imports = new Map(
  files.map((file) => [file, ts.preProcessFile(read(file)).importedFiles.map(({ fileName }) => fileName)]),
);
const targetOf = (file, specifier) => posix.join(posix.dirname(file), specifier).replace(/\.js$/, ".ts");

function partOf(file) {
  for (const [level, folders] of LAYERS.entries()) {
    const folder = folders.find((prefix) => file.startsWith(prefix));
    if (folder) return { level, folder };
  }
  throw new Error(`${file} is in no layer`);
}

function isAllowed(file, specifier) {
  const from = partOf(file);
  if (from.folder === "cli/" && !/^\..*\.js$/.test(specifier)) return true;
  if (specifier.startsWith("node:")) return false;
  if (!specifier.startsWith(".")) return ["src/bridges/", "cli/", PACKAGES[specifier]].includes(from.folder);
  const target = targetOf(file, specifier);
  const to = partOf(target);
  return to.folder === from.folder || to.level < from.level;
}

/** One circle of imports, type imports included, or `undefined`. */
function findCircle(graph) {
  const cleared = new Set();
  const visit = (file, path) => {
    if (path.includes(file)) return [...path.slice(path.indexOf(file)), file];
    if (cleared.has(file)) return undefined;
    for (const specifier of graph.get(file) ?? []) {
      const circle = specifier.startsWith(".") && visit(targetOf(file, specifier), [...path, file]);
      if (circle) return circle;
    }
    cleared.add(file);
  };
  return [...graph.keys()].map((file) => visit(file, [])).find(Boolean);
}

it("imports run one way, and the library needs neither Node nor a provider's SDK", () => {
  const edges = [...imports].flatMap(([file, specifiers]) => specifiers.map((specifier) => [file, specifier]));
  expect(edges.length).toBeGreaterThan(300);
  expect(edges.filter(([file, specifier]) => !isAllowed(file, specifier))).toEqual([]);
});

it.each([
  ["src/schema/read.ts", "../policy/kind.js"],
  ["src/wire/lower.ts", "../arguments/parse.js"],
  ["src/toolset/toolset.ts", "../../providers/index.js"],
  ["src/catalog/catalog.ts", "../toolset/offer.js"],
  ["src/mcp/connect.ts", "../testing/audit.js"],
  ["src/policy/kind.ts", "re2js"],
  ["providers/anthropic/messages/definitions.ts", "@anthropic-ai/sdk"],
  ["src/bridges/ai-sdk/index.ts", "node:util"],
])("%s may not import %s", (file, specifier) => expect(isAllowed(file, specifier)).toBe(false));

it("imports form no circle", () => {
  expect(findCircle(imports)).toBeUndefined();
  const circular = new Map(Object.entries({ "a.ts": ["./b.js"], "b.ts": ["./c.js"], "c.ts": ["./b.js"] }));
  expect(findCircle(circular)).toEqual(["b.ts", "c.ts", "b.ts"]);
});
