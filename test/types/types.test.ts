import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { compile, root } from "../support/compile.js";

const folder = join(root, "test/types");
const files = readdirSync(folder, { recursive: true, encoding: "utf8" })
  .filter((name) => /\.[cm]?ts$/.test(name) && !name.endsWith(".test.ts"))
  .map((name) => [join(folder, name), readFileSync(join(folder, name), "utf8")] as const);

// Compiled with the others, so that a run which checks nothing cannot pass.
const canary = `import { createToolset } from "toolwire";
createToolset([], "anthropic");
// @ts-expect-error
export const fine: number = 1;`;

it.each([
  ["strict", { noUncheckedIndexedAccess: false }],
  ["strict with exactOptionalPropertyTypes and noUncheckedIndexedAccess", { exactOptionalPropertyTypes: true }],
])("compiles every file in test/types under %s", { timeout: 300_000 }, (_title, options) => {
  expect(files.length).toBeGreaterThan(0);
  const errors = compile(new Map([...files, [join(folder, "canary.ts"), canary]]), options);
  // MCP SDK v1 documents `sessionIdGenerator: undefined`, which its own types refuse when optional properties are exact.
  expect(errors.filter(({ message }) => !message.includes("property 'sessionIdGenerator'"))).toEqual([
    { file: "test/types/canary.ts", line: 2, message: expect.stringContaining("not assignable") },
    { file: "test/types/canary.ts", line: 3, message: expect.stringContaining("Unused '@ts-expect-error'") },
  ]);
});
