// llama.cpp turns schemas into a grammar. Where it cannot, it refuses the request, or goes on without one in silence.
import { createToolset } from "toolwire";
import { openaiChat, openaiResponses } from "toolwire/providers";
import { describe, expect, it } from "vitest";
import { validatorFor } from "../support/oracle.js";
import { nodesIn } from "../support/rules/walk.js";
import { ask, QUESTION, servers } from "./support/clients.js";
import { END_TOKEN } from "./support/model.js";
import { demandingTools, TOOL_LISTS } from "./support/tool-lists.js";

const url = servers?.["llama.cpp"];
const host = "llama.cpp";

/** The model is made to end at once, which only a grammar that requires a call can prevent. */
const END_AT_ONCE = { tokens: 1, tool_choice: "required", logit_bias: [[END_TOKEN, 100]] };

const HAS_GRAMMAR = {
  chat: ({ choices }) => choices[0].finish_reason === "length",
  responses: ({ output_text }) => output_text !== "",
};

/** The tools at fault, each with its fault. One is enough to spoil a request, so a spoilt one is halved. */
async function faultsIn(api, tools): Promise<string[]> {
  const fault = await ask[api](url, tools, [QUESTION], END_AT_ONCE).then(
    (response) => (HAS_GRAMMAR[api](response) ? undefined : "no grammar"),
    (error) => (error.status === 400 ? "refused" : Promise.reject(error)),
  );
  if (!fault) return [];
  if (tools.length === 1) return [`${(tools[0].function ?? tools[0]).name}: ${fault}`];
  const half = tools.length >> 1;
  const faults = [...(await faultsIn(api, tools.slice(0, half))), ...(await faultsIn(api, tools.slice(half)))];
  return faults.length > 0 ? faults : [`${tools.length} tools together: ${fault}`];
}

async function faultsWith(api, profile, lists) {
  const faults = [];
  for (const list of lists) {
    const { tools } = createToolset(list, profile);
    expect(tools).toHaveLength(list.length);
    faults.push(...(await faultsIn(api, tools)));
  }
  return faults;
}

describe.skipIf(!servers)("llama.cpp", () => {
  for (const { source, lists, isMissing } of TOOL_LISTS) {
    it.skipIf(isMissing).each([
      ["Chat", "chat", openaiChat({ host })],
      ["strict Responses", "responses", openaiResponses({ host, strict: true })],
    ])(`takes all ${source} on %s, and keeps its grammar`, async (_, api, profile) => {
      expect(await faultsWith(api, profile, lists())).toEqual([]);
    });
  }

  it.each([
    ["chat", openaiChat()],
    ["responses", openaiResponses()],
  ])("without the host, refuses some and loses the grammar over others on %s", async (api, profile) => {
    const tools = demandingTools().filter(({ name }) => /^(digits|unanchored|long_text|day)$/.test(name));
    expect(await faultsWith(api, profile, [tools])).toEqual([
      "digits: no grammar",
      "unanchored: refused",
      "long_text: no grammar",
    ]);
  });

  it("makes the model write only strings that match the server's pattern, where one is sent", async () => {
    const judged = [];
    for (const tool of demandingTools()) {
      const { tools } = createToolset([tool], openaiChat({ host }));
      if (!nodesIn(tools[0].function.parameters).some((node) => "pattern" in node)) continue;
      const isValid = await validatorFor(tool.inputSchema);
      for (const seed of [1, 2, 3]) {
        const { choices } = await ask.chat(url, tools, [QUESTION], { seed, parallel_tool_calls: false });
        const written = JSON.parse(choices[0].message.tool_calls[0].function.arguments);
        expect(isValid(written), `${tool.name}: ${written.value}`).toBe(true);
      }
      judged.push(tool.name);
    }
    expect(judged).toEqual(expect.arrayContaining(["digits", "word", "escaped_hyphen", "escaped_dot", "plain_group"]));
  });
});
