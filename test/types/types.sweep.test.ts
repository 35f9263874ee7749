// The type tests and the docs' code share one program, since most of the time goes to the SDKs' types.
import { beforeAll, describe, expect, it } from "vitest";
import { compile, sourcesIn } from "../support/compile.js";
import { codeBlocksIn, readPages } from "../support/markdown.js";
import { bySuite } from "../support/sweep.js";

const typeTests = { "every file in test/types": sourcesIn("test/types") };
const docs = { "every TypeScript block in the docs": codeBlocksIn(readPages()) };

// Compiled with the others, so that a run which checks nothing cannot pass.
const canary = `import { createToolset } from "toolwire";
createToolset([], "anthropic");
// @ts-expect-error
export const fine: number = 1;`;

const PLAIN = {
  title: "strict",
  // As a reader has it. A snippet may well end with a value that it does not use.
  options: { noUnusedLocals: false, noUnusedParameters: false, noUncheckedIndexedAccess: false },
  groups: { ...typeTests, ...docs },
};
const EXACT = {
  title: "strict with exactOptionalPropertyTypes and noUncheckedIndexedAccess",
  options: { exactOptionalPropertyTypes: true },
  groups: typeTests,
};
const RUNS = bySuite({
  quick: [{ compiler: "native", ...PLAIN }],
  slow: [PLAIN, EXACT].map((run) => ({ compiler: "project", ...run })),
});

describe.each(RUNS)("the $compiler compiler, under $title,", ({ compiler, options, groups }) => {
  let errors = [];
  beforeAll(() => {
    errors = compile(Object.assign({ "canary.ts": canary }, ...Object.values(groups)), compiler, options);
  }, 600_000);

  it.each(Object.keys(groups))("takes %s", (name) => {
    expect(Object.keys(groups[name])).not.toEqual([]);
    // MCP SDK v1 documents `sessionIdGenerator: undefined`, which its own types refuse when optional properties are exact.
    const isOurs = ({ message }) => !message.includes("property 'sessionIdGenerator'");
    expect(errors.filter((error) => error.file in groups[name] && isOurs(error))).toEqual([]);
  });

  it("finds the mistakes that are put there for it", () => {
    expect(errors.filter(({ file }) => Object.values(groups).every((sources) => !(file in sources)))).toEqual([
      { file: "canary.ts", line: 2, message: expect.stringContaining("not assignable") },
      { file: "canary.ts", line: 3, message: expect.stringContaining("Unused '@ts-expect-error'") },
    ]);
  });
});
