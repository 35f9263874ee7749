// A waiting turn and a call, as 0.3 stored them. Never write them again.
import { readFileSync } from "node:fs";
import { createToolset } from "toolwire";
import { bedrockConverse } from "toolwire/providers";
import { expect, it, vi } from "vitest";

const { tools, pending, call } = JSON.parse(readFileSync(new URL("released/stored/0.3.json", import.meta.url), "utf8"));
const toolset = createToolset(tools, bedrockConverse({ family: "claude" }));
const done = () => ({ content: [{ type: "text", text: "Deleted." }] });

it("resumes a turn that 0.3 stored, with its bytes and the result that it had", async () => {
  const execute = vi.fn(done);
  const { items } = await toolset.resume(pending, [true], execute);
  expect(execute.mock.calls).toMatchObject([[{ server: "git", name: "delete_repo", arguments: { repo: "~app" } }, {}]]);
  expect(items[0].content[0].reasoningContent.redactedContent).toStrictEqual(Uint8Array.of(0, 200, 255));
  expect(items[1].content.map(({ toolResult }) => [toolResult.toolUseId, toolResult.content])).toEqual([
    ["call_0", [{ text: "Found." }]],
    ["call_1", [{ text: "Deleted." }]],
  ]);
});

it("runs a call that 0.3 stored, and sees no edit where there is none", async () => {
  expect(await toolset.run(call, done)).toEqual({ call, result: done() });
  const edited = await toolset.run({ ...call, arguments: { repo: "site" } }, done);
  expect(edited.call.notice).toContain('"repo":"site"');
});
