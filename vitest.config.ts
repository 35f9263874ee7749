import { fileURLToPath } from "node:url";
import { defineConfig } from "vitest/config";
import tsconfig from "./tsconfig.json" with { type: "json" };

// Tests import the package by its own name, and get the source.
const alias = Object.entries(tsconfig.compilerOptions.paths).map(([name, [path]]) => ({
  find: new RegExp(`^${name}$`),
  replacement: fileURLToPath(new URL(path, import.meta.url)),
}));

/** Folders whose tests need other programs installed. Each is a suite of its own, run by `npm run test:<folder>`. */
const NEED_PROGRAMS = ["runtimes"];

const SLOW = "test/**/*.slow.test.ts";
const apart = NEED_PROGRAMS.map((name) => ({ name, include: [`test/${name}/**/*.test.ts`] }));
const exclude = apart.flatMap(({ include }) => include);

/** Every test file is in exactly one. */
const suites = [
  { name: "quick", include: ["test/**/*.test.ts"], exclude: [SLOW, ...exclude] },
  { name: "slow", include: [SLOW], exclude },
  ...apart,
];

export default defineConfig({
  resolve: { alias },
  test: {
    testTimeout: 120_000,
    hookTimeout: 120_000,
    projects: suites.map((test) => ({ extends: true, test })),
  },
});
