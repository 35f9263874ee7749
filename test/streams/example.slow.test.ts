import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { expect, it } from "vitest";
import { root } from "../support/project.js";

async function run(preload = "") {
  const imports = ["--import", "tsx", "--import", `data:text/javascript,${encodeURIComponent(preload)}`];
  const options = { cwd: root, env: { PATH: process.env.PATH } };
  const { stdout, stderr } = await promisify(execFile)(process.execPath, [...imports, "examples/stream.ts"], options);
  expect(stderr).toBe("");
  return stdout;
}

it("prints the finished call in the server's terms, and no escape sequence of the model's", async () => {
  const output = await run();
  expect(output).toContain('"fields": {\n    "release": "2.0",');
  expect(output).toContain("I filed it as ENG-42, with the log's line \\u001b[31mconflict");
  expect(output).not.toContain("\u001b");
  expect(output).not.toContain("assignee");
});

it("draws the call as it grows, in a terminal", async () => {
  const output = await run("Object.assign(process.stdout, { isTTY: true, rows: 24 })");
  expect(new Set(output.match(/"title": "[^"]*"/g)).size).toBeGreaterThan(3);
  expect(output).not.toContain("\u001b[31m");
  expect(output).not.toContain("assignee");
});
