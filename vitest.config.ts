import { fileURLToPath } from "node:url";
import { defineConfig } from "vitest/config";
import tsconfig from "./tsconfig.json" with { type: "json" };

// Tests import the package by its own name, and get the source.
const alias = Object.entries(tsconfig.compilerOptions.paths).map(([name, [path]]) => ({
  find: new RegExp(`^${name}$`),
  replacement: fileURLToPath(new URL(path, import.meta.url)),
}));

/** Folders whose tests need other programs installed. Each is a suite of its own, run by `npm run test:<folder>`. */
const NEED_PROGRAMS = {
  runtimes: {},
  conformance: { globalSetup: "test/support/bundle-cli.ts" },
  servers: { globalSetup: "test/servers/support/setup.ts" },
};

const SLOW = "test/**/*.slow.test.ts";
/** These divide their inputs between the quick suite and the slow one: see test/support/sweep.ts. */
const SWEEPS = "test/**/*.sweep.test.ts";

const apart = Object.entries(NEED_PROGRAMS).map(([name, settings]) => ({
  name,
  include: [`test/${name}/**/*.test.ts`],
  ...settings,
}));
const exclude = apart.flatMap(({ include }) => include);
const globalSetup = "test/support/bundle-cli.ts";

const suites = [
  {
    name: "quick",
    include: ["test/**/*.test.ts"],
    exclude: [SLOW, ...exclude],
    globalSetup,
    // It uses no network, and every Node process that it starts would first read these certificates.
    env: { NODE_EXTRA_CA_CERTS: "" },
  },
  { name: "slow", include: [SLOW, SWEEPS], exclude, globalSetup },
  ...apart,
];

export default defineConfig({
  resolve: { alias },
  test: {
    // A worker loads the library and the SDKs once for all its files, so a test must undo what it mocks.
    isolate: false,
    unstubEnvs: true,
    // By default one core is left idle, which on two cores is half of them.
    maxWorkers: "100%",
    testTimeout: 300_000,
    hookTimeout: 120_000,
    projects: suites.map((suite) => ({ extends: true, test: { ...suite, provide: { suite: suite.name } } })),
  },
});
