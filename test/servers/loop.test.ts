// Whole loops, in which the server is sent back whatever its model wrote.
import { createToolset } from "toolwire";
import { openaiChat } from "toolwire/providers";
import { describe, expect, it } from "vitest";
import { ask, QUESTION, servers } from "./support/clients.js";
import { converse } from "./support/conversation.js";
import { TRACKER } from "./support/tracker.js";

describe.skipIf(!servers)("a loop with step", () => {
  it.each([
    ["chat", "incomplete"],
    ["messages", "incomplete"],
    // It calls every response complete, so only the broken JSON tells of the cut.
    ["responses", "invalid-json"],
  ])("survives a random model on llama.cpp's %s API, and runs no invalid call", async (api, cutOff) => {
    // In the opening tag, in the name, at several places in the arguments, and not at all.
    const cuts = [1, 12, 40, 45, 50, 55, 60, 65, 250, 250, 250, 250];
    await converse("llama.cpp", api, ["label.issue", "invalid-arguments", cutOff], { cuts });
  });

  it.each(["ollama", "chat", "responses", "messages"])(
    "survives a random model on Ollama's %s API, and runs no invalid call",
    async (api) => {
      // Ollama swallows a call that is cut off, or is to an unknown tool, and the turn is empty.
      const { ran } = await converse("ollama", api, ["list_issues", "blank-dropped", "invalid-arguments", "done"]);
      const good = [{ team: "T01", limit: 10 }, { team: "T02" }, { team: "T04" }];
      for (const call of ran) expect(good).toContainEqual(call.arguments);
    },
  );

  it.each(["llama.cpp", "ollama"])(
    "is needed: %s refuses a history that holds a cut-off call as it came",
    async (host) => {
      const { tools } = createToolset(TRACKER, openaiChat({ host }));
      const call = { id: "a", type: "function", function: { name: "list_issues", arguments: '{"team":"T' } };
      const history = [
        QUESTION,
        { role: "assistant", content: "", tool_calls: [call] },
        { role: "tool", tool_call_id: "a", content: "Cut off." },
      ];
      await expect(ask.chat(servers[host], tools, history)).rejects.toThrow(/arguments/);
    },
  );
});
