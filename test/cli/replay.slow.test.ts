import { expect, it } from "vitest";
import { TOOLS_FILE, toLines, toolwire } from "./support.js";

it("replay names a line of 20 MB, and goes on", async () => {
  const good = { name: "create_ticket", arguments: { title: "Café" } };
  const input = toLines([good, { name: "update_ticket", arguments: { id: 1, assignee: "x".repeat(20e6) } }, good]);
  expect(await toolwire(["replay", "-", "--tools", TOOLS_FILE], { input })).toEqual({
    code: 1,
    out: toLines([good, good]),
    err: expect.stringMatching(/^line 2: .*too-large: The arguments are larger.*\n3 calls, 2 accepted, 1 refused\n$/),
  });
});
