#!/usr/bin/env node
import { Console } from "node:console";
import { run } from "./run/run.js";

process.stdout.on("error", (error: NodeJS.ErrnoException) => {
  // A reader such as `head` has left. This is how SIGPIPE would end the process, had Node not turned it off.
  if (error.code === "EPIPE") process.exit(141);
  process.stderr.write(`toolwire: cannot write the output: ${error.message}\n`);
  process.exit(2);
});
process.stderr.on("error", () => {});
// What an overrides module logs must not end up among the results, or in the proxy's protocol.
globalThis.console = new Console(process.stderr);

const code = await run(process.argv.slice(2), process);
await Promise.all([process.stdout, process.stderr].map((stream) => new Promise((done) => stream.write("", done))));
// An overrides module, or a process that a server started, may hold the event loop open.
process.exit(code);
