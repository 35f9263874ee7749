import { expect, it } from "vitest";
import { combineDialects, undisputed } from "../../src/wire/dialect.js";

it("two dialects combine into what both accept, in either order", () => {
  const first = {
    optional: "required",
    keywords: ["title", "pattern"],
    maxDepth: 9,
    highest: { minItems: 1, maxItems: 9 },
    recursion: "none",
    lacksConst: true,
    refusedAtRoot: ["not"],
  };
  const second = {
    optional: "nullable",
    keywords: ["pattern"],
    maxDepth: 30,
    highest: { minItems: 5, maxLength: 7 },
    recursion: "escapable",
    lacksConst: false,
    refusedAtRoot: ["not"],
    maxTools: 128,
  };
  const both = {
    optional: "required",
    keywords: ["pattern"],
    maxDepth: 9,
    highest: { minItems: 1, maxItems: 9, maxLength: 7 },
    recursion: "none",
    lacksConst: true,
    refusedAtRoot: ["not"],
    maxTools: 128,
  };
  expect([combineDialects(first, second), combineDialects(second, first)]).toEqual([both, both]);
});

it("a rule stays in dispute only if no other dialect is sure of it", () => {
  const unsure = {
    maxTools: 64,
    maxDepth: 5,
    lacksConst: true,
    disputed: { maxTools: undefined, maxDepth: 9, lacksConst: undefined },
  };
  const combined = combineDialects(combineDialects(unsure, { lacksConst: true }), { maxDepth: 20 });
  expect(combined).toMatchObject({ maxTools: 64, maxDepth: 5, lacksConst: true });
  expect(undisputed(combined)).toEqual({ maxDepth: 9, lacksConst: true });
});
