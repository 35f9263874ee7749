import { execFile } from "node:child_process";
import { mkdtempSync, readdirSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify, stripVTControlCharacters } from "node:util";
import { beforeAll, describe, expect, it } from "vitest";
import { stdioClient } from "../cli/support.js";
import { echoed } from "../mcp/support.js";
import { inProject, root } from "../support/project.js";

/** Runs an example with no key in its environment, and checks that it ends well and leaves no folder behind. */
async function run(example: string, { preload = "", input = undefined } = {}): Promise<string> {
  const temporary = mkdtempSync(join(tmpdir(), "toolwire-test-"));
  try {
    const imports = ["--import", "tsx", "--import", `data:text/javascript,${encodeURIComponent(preload)}`];
    const running = promisify(execFile)(process.execPath, [...imports, `examples/${example}.ts`], {
      cwd: root,
      env: { PATH: process.env.PATH, TMPDIR: temporary },
      timeout: 100_000,
    });
    // Otherwise stdin stays open, so an example that waited for it would never end.
    if (input !== undefined) running.child.stdin.end(input);
    const { stdout, stderr } = await running;
    expect(stderr).toBe("");
    expect(readdirSync(temporary).filter((name) => name.startsWith("toolwire"))).toEqual([]);
    return stdout;
  } finally {
    rmSync(temporary, { recursive: true, force: true });
  }
}

function expectInOrder(output: string, ...parts: string[]): void {
  let rest = output.replace(/ +/g, " ");
  for (const part of parts) {
    expect(rest).toContain(part);
    rest = rest.slice(rest.indexOf(part) + part.length);
  }
}

const STAND_IN = "A scripted stand-in at http://127.0.0.1:";

it.each(["openai-responses", "anthropic", "gemini"])("%s retries a refusal and drops padding", async (example) => {
  expectInOrder(
    await run(example),
    STAND_IN,
    "refused ",
    "/sortBy",
    'call files__list_directory_with_sizes {"path":"."}',
    "/sortBy was null: null-dropped",
    "[FILE] changelog.md",
    'call files__read_text_file {"path":"changelog.md","tail":2}',
    '/head was "": blank-dropped',
    '/tail was "2": json-parsed',
    "result - 2.0: Offline sync",
    "The latest release is 2.0, which added offline sync.\n",
  );
});

it("support-agent keeps to its customer and its tools, asks before a write, and answers in its format", async () => {
  const output = await run("support-agent", { preload: "process.stdin.isTTY = true", input: "y\n" });
  expectInOrder(
    output,
    '/Customer was "c-2": fixed-removed',
    'result [{"customer":"c-1","item":"kettle","daysAgo":12}]',
    'refused There is no tool named "files__write_file"',
    "result Returns are free for 30 days.",
    "Run create_entities? [y/N]",
    '"entityType": "return"',
    'answer {"reply":"Yes, the kettle can go back for free.","needsPerson":false}',
  );
  expect(output).not.toContain("telescope");
});

it("fallback goes on with GPT where Claude failed, with the old call in GPT's spelling", async () => {
  expectInOrder(
    await run("fallback"),
    STAND_IN,
    'tool got {"id":7,"assignee":null}',
    "Claude failed",
    String.raw`\"assignee\":{\"set_null\":true}`,
    '"output":"Issue 7 is saved."',
    'tool got {"id":8,"assignee":null}',
    "GPT Issues 7 and 8 have no assignee now.",
  );
});

describe("openai-chat", () => {
  const preload = "process.stdin.isTTY = true";

  it("reads unasked, asks before a valid write, and declines it when there is no terminal", async () => {
    const output = await run("openai-chat");
    expectInOrder(
      output,
      STAND_IN,
      "/head was null: null-dropped",
      "result - [x] Tag 2.0",
      "refused ",
      "/edits/0/newText",
      "Run edit_file? [y/N] no: there is no terminal",
      "todo.md - [x] Tag 2.0\n - [ ] Announce 2.0",
    );
    expect(output.match(/\[y\/N\]/g)).toHaveLength(1);
  });

  it.each([
    ["writes after a yes on a terminal", { preload, input: "y\n" }, "[x]"],
    ["declines after a bare Enter", { preload, input: "\n" }, "[ ]"],
    ["declines when the terminal's input ends", { preload, input: "" }, "[ ]"],
    ["takes no yes from a pipe", { input: "y\n" }, "[ ]"],
  ])("%s", async (_title, options, box) => {
    expectInOrder(await run("openai-chat", options), "Run edit_file?", `todo.md - [x] Tag 2.0\n - ${box} Announce 2.0`);
  });
});

it("search finds and calls a tool on each of three servers, and keeps its tools", async () => {
  const output = await run("search");
  expectInOrder(
    output,
    STAND_IN,
    "sent first 1 (",
    "files__read_text_file(path: string",
    "result - 2.0: Offline sync",
    "tracker__list_issues(release?: string",
    'call tracker__list_issues {"release":"2.0"}',
    "APP-3 Upgrade guide",
    "everything__get-sum(a: number, b: number)",
    "refused ",
    "result The sum of 3 and 4 is 7.",
    "sent last 1 (",
  );
  expect(/^sent last +(.+)/m.exec(output)[1]).toBe(/^sent first +(.+)/m.exec(output)[1]);
});

it("ai-sdk searches, is refused, and retries", async () => {
  const stdout = await run("ai-sdk");
  expect(stdout).toMatch(/tool_search.*model reads .*\/limit.*server gets {2}list_issues \{"release":"2\.0"\}\n/s);
  expect(stdout).toContain("4 steps. Loaded: tracker__list_issues");
});

it("guarded-server drops a blank and refuses a wrong value", async () => {
  const client = await stdioClient([process.execPath, "--import", "tsx", inProject("examples/guarded-server.ts")]);
  const open = (stack_position) =>
    client.callTool({ name: "create_pull_request", arguments: { title: "T", stack_position } });
  expect((await open("")).content[0].text).toBe('Queued {"title":"T"}');
  expect(echoed(await open("first"))).toContain("/stack_position: must be a positive integer");
});

describe("the demo", () => {
  let output: string;
  beforeAll(async () => {
    output = await run("demo/main");
  });

  /** One scene's two columns, each as `label: text` lines with the wrapping undone. */
  function scene(number: number): string[] {
    const lines = output.split("\n\n")[number].split("\n");
    const rows = lines
      .filter((line) => line.includes("│"))
      .map((line) => [line.slice(0, 14), ...line.slice(14).split("│")]);
    return [1, 2].map((side) =>
      rows
        .map((row) => `${row[0].trim() && `\n${row[0].trim()}:`} ${row[side].trim()}`.trimEnd())
        .join("")
        .concat("\n"),
    );
  }

  it("says that the model is scripted, and fits two screens with no colour in a pipe", () => {
    const lines = output.trimEnd().split("\n");
    expect(output).toContain("The model's calls are scripted.");
    expect(lines.filter((line) => line.length > 100)).toEqual([]);
    expect(lines.length).toBeLessThanOrEqual(64);
    expect(output).not.toContain("\x1b");
  });

  it("adds colour on a terminal, and nothing else", async () => {
    const coloured = await run("demo/main", {
      preload: "Object.assign(process.stdout, { isTTY: true, hasColors: () => true })",
    });
    expect(coloured).toContain("\x1b[31mNo issues found.");
    expect(stripVTControlCharacters(coloured).replace(/ +$/gm, "")).toBe(output);
  });

  it("shows a padded null becoming a filter", () => {
    const [without, withToolwire] = scene(1);
    expectInOrder(without, "priority: integer\n", "assignee: null, priority: 0\ncame back: No issues found.\n");
    expectInOrder(
      withToolwire,
      "priority: integer | null\n",
      'server got: release: "2.0"\n',
      "APP-1",
      "APP-2",
      "APP-3",
    );
  });

  it("shows a padded blank being accepted, then lost", () => {
    const [without, withToolwire] = scene(2);
    expectInOrder(without, 'server got: title: "Fix sync", stack_position: ""\n', "Success", "later: Never opened");
    expectInOrder(withToolwire, 'stack_position: ""\nserver got: title: "Fix sync"\n', "later: Opened");
  });

  it("shows a wrong value going back to the model", () => {
    const [without, withToolwire] = scene(3);
    expectInOrder(without, "came back: Success", "later: Never opened");
    expectInOrder(withToolwire, "server got: (no call)", "positive integer", "stack_position: 1", "later: Opened");
  });

  it("shows a null clearing a field", () => {
    const [without, withToolwire] = scene(4);
    expectInOrder(without, 'server got: id: "APP-1"\n', "(@backend)");
    expectInOrder(withToolwire, 'server got: id: "APP-1", assignee: null\n', "(unassigned)");
  });
});

it("approval-service resumes each user's turn once, in another process, through that user's own client", async () => {
  expectInOrder(
    await run("approval-service/main"),
    'user-1 asks: 202 {"calls":[{"name":"delete_note","arguments":{"name":"draft"}}]}',
    "The first process has ended.",
    "user-2 approves another user's call: 404",
    "user-1 approves: 200",
    "user-1 approves again: 404",
    "user-2 declines: 200",
    "user-1 has: plan\n",
    "user-2 has: draft, plan\n",
  );
});

it("tracing gives a span to a call that ran, one that threw and one that was refused", async () => {
  const spans = (await run("tracing")).trim().split("\n");
  const read = spans
    .map((line) => /^execute_tool get_time (\w+) (.*)/.exec(line))
    .map(([, status, json]) => [status, JSON.parse(json)]);
  const common = {
    "gen_ai.operation.name": "execute_tool",
    "gen_ai.tool.name": "get_time",
    "gen_ai.tool.call.id": expect.any(String),
    "gen_ai.tool.type": "function",
  };
  expect(read).toEqual([
    ["UNSET", common],
    ["ERROR", { ...common, "error.type": "RangeError" }],
    ["ERROR", { ...common, "error.type": "invalid-arguments" }],
  ]);
});
