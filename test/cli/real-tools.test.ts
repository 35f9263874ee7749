import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { dataFolder, hasData } from "../support/shared-data.js";
import { toLines, toolwire } from "./support.js";

describe.skipIf(!hasData)("gh-aw's create_pull_request", () => {
  const source = ["--tools", join(dataFolder, "servers/gh-aw-safe-outputs.json")];

  it("loses a blank stack_position at the shell", async () => {
    const flags = ["--title", "T", "--body", "B", "--stack_position", "", "--draft", "false"];
    const { out } = await toolwire(["call", ...source, "--dry-run", "create_pull_request", ...flags]);
    expect(out).toBe('{"name":"create_pull_request","arguments":{"title":"T","body":"B","draft":false}}\n');
  });

  it("loses its blanks on replay", async () => {
    const stored = {
      name: "create_pull_request",
      arguments: { title: "T", body: "B", stack_position: "", stack_root: "" },
    };
    const { code, out } = await toolwire(["replay", "-", ...source], { input: toLines([stored]) });
    expect([code, JSON.parse(out).arguments]).toEqual([0, { title: "T", body: "B" }]);
  });
});
