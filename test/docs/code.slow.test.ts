import { expect, it } from "vitest";
import { compile } from "../support/compile.js";
import { codeBlocksIn } from "../support/markdown.js";

const errorsOn = (...lines: string[]) =>
  compile(codeBlocksIn([{ path: "made-up.md", text: lines.join("\n") }]), "native", { noUnusedLocals: false }).map(
    ({ file, line, message }) => `${file}:${line}: ${message}`,
  );

it("an error in a block names its page and line, and blocks are kept apart", () => {
  const errors = errorsOn(
    "```ts",
    "const earlier = 1;",
    "```",
    "- In a list:",
    "  ```ts",
    '  import { createToolset } from "toolwire";',
    '  createToolset([], "anthropic");',
    "  ```",
    "```typescript",
    "earlier;",
    "const loose = (value) => value;",
    "```",
    "````md",
    "```ts",
    "only shown, not compiled",
    "```",
    "````",
  );
  expect(errors).toEqual([
    expect.stringMatching(/^made-up.md.5.ts:7: Argument of type 'string' is not assignable/),
    "made-up.md.9.ts:10: Cannot find name 'earlier'.",
    "made-up.md.9.ts:11: Parameter 'value' implicitly has an 'any' type.",
  ]);
  expect(errorsOn("```ts", "const unfinished = ;", "```")).toEqual(["made-up.md.1.ts:2: Expression expected."]);
});
