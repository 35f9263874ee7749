// The judge of requests, held against what providers really accepted and refused.
import { describe, expect, it } from "vitest";
import { HISTORY_KEY } from "../history/judge/view.js";
import { refusals } from "../history/judge.js";
import { hasData, readLines } from "../support/shared-data.js";

/** The rule that each refusal is about, by the provider's own words. */
const RULE_OF = [
  [/No tool output found/, "call without result"],
  [/without its required following item/, "reasoning without its item"],
  [/valid role|\.role' does not support/, "role"],
  [
    /either text or image_url|Invalid file data|file type you uploaded|video content block|key \[toolResult]/,
    "media type",
  ],
  [/s3Uri|document\.source\.type/, "media source"],
];
/** Refusals for what a history cannot show: a definition, a choice, the model's own call, or something stored elsewhere. */
const OTHER_KINDS =
  /[Ss]chema|strict tools|tool_choice|tool calling|function calling|tools[[.]|"tools"|tool_use_failed|invalid parameter|Previous response|Cannot fetch/;

describe.skipIf(!hasData)("of the recorded requests, the judge", () => {
  const judged = () =>
    Object.keys(HISTORY_KEY)
      .flatMap((api) => readLines("traffic", `${api}.jsonl`))
      .filter(({ request }) => request)
      .map(({ api, vendor, model, ...line }) => ({
        ...line,
        faults: refusals({ api, vendor, model, isRecording: true }, line.request),
      }));

  it("accepts those that were accepted", () => {
    const accepted = judged().filter(({ status }) => status < 400);
    expect(accepted).toHaveLength(796);
    // Claude took one id in two turns here. Many reports show it refusing that, so the rule stays.
    expect(accepted.flatMap(({ id, faults }) => faults.map((fault) => `${id}: ${fault}`))).toEqual([
      "pydantic-245aa4-3: repeated id",
    ]);
  });

  it("refuses those that were refused for their history, for the same reason, and no others", () => {
    const refused = judged().filter(({ status }) => status >= 400);
    let ofHistories = 0;
    for (const { id, error, faults } of refused) {
      const words = JSON.stringify(error);
      const rule = RULE_OF.find(([pattern]) => pattern.test(words))?.[1];
      if (rule) expect(faults, id).toContain(rule);
      else expect({ words, faults }, id).toEqual({ words: expect.stringMatching(OTHER_KINDS), faults: [] });
      if (rule) ofHistories++;
    }
    expect([ofHistories, refused.length]).toEqual([28, 112]);
  });
});
