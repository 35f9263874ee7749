import { createToolset } from "toolwire";
import { repairHistory } from "toolwire/history";
import { bedrockConverse, openaiChat } from "toolwire/providers";
import { expect, it } from "vitest";
import { apis } from "../providers/apis.js";
import { tools } from "../providers/step-support.js";
import { PDF, PNG } from "../support/images.js";
import { responseWith } from "../support/profiles.js";
import { createRandom } from "../support/random.js";

const withHistory = apis.filter(({ lacks }) => !lacks.history);
const variant = (target, label, profile) => ({ ...withHistory.find((api) => api.target === target), label, profile });
const CASES = [
  ...withHistory,
  ...["mistral", "kimi", "deepseek", "qwen", "claude", "gemini"].map((family) =>
    variant("openai-chat", family, openaiChat({ family })),
  ),
  variant("openai-chat", "Groq", openaiChat({ host: "groq" })),
  ...["mistral", "nova", "llama"].map((family) =>
    variant("bedrock-converse", `Converse ${family}`, bedrockConverse({ family })),
  ),
];

const NAMES = ["get_page", "get_page", "save_page", "functions.get_page", "no such<|tool|>", "x".repeat(99)];
const ARGUMENTS = [
  { page: 1 },
  { page: "x" },
  { page: "\ud83d" },
  {},
  "null",
  "",
  '{"page": 1',
  "[1]",
  '{}{"page": 2}',
  undefined,
];
const TEXTS = [undefined, "", " ", "Well.", "Half \ud83d", '<tool_call>{"name": "get_page"}</tool_call>'];
const CONTENTS = [
  [],
  [{ type: "text", text: " " }],
  [{ type: "text", text: "Half \ud83d" }],
  [{ type: "image", mimeType: "image/png", data: PNG }],
  [{ type: "resource", resource: { uri: "file:///a.pdf", mimeType: "application/pdf", blob: PDF } }],
];

function userSays(target, text) {
  if (target === "gemini") return { role: "user", parts: [{ text }] };
  if (target === "gemini-interactions") return { type: "user_input", content: [{ type: "text", text }] };
  return { role: "user", content: target === "bedrock-converse" ? [{ text }] : text };
}

it.each(CASES)("a repair leaves alone whatever step gives on $label", async ({ profile, target, reasons }) => {
  const toolset = createToolset(tools, profile);
  const { pick, below, chance } = createRandom(20);
  let answered = 0;
  for (let round = 0; round < 12; round++) {
    const history = [userSays(target, "Go.")];
    for (let turn = 0; turn < 3; turn++) {
      const ids = [undefined, `a${turn}`, `a${turn}`, `abcDEF12${turn}`, `call|${"x".repeat(70)}${turn}`];
      const calls = Array.from({ length: below(4) }, () => ({
        id: pick(ids),
        name: pick(NAMES),
        arguments: pick(ARGUMENTS),
      }));
      const reason = chance(0.3) ? pick(Object.values(reasons).flat()) : undefined;
      // Ids that must be made derive from what tells one response from another.
      const own = `turn ${turn}`;
      const response = { ...responseWith(target, calls, reason, pick(TEXTS)), id: own, $metadata: { requestId: own } };
      const step = await toolset.step(response, () => ({ content: pick(CONTENTS), isError: chance(0.2) }));
      history.push(...step.items, ...(step.status === "continue" ? [] : [userSays(target, "And?")]));
      answered += step.outcomes.length;
    }
    const repaired = repairHistory(history, toolset);
    expect(repaired, `round ${round}`).toEqual({ history, notes: [] });
    expect(repaired.history.every((entry, at) => entry === history[at])).toBe(true);
  }
  expect(answered).toBeGreaterThan(30);
});
