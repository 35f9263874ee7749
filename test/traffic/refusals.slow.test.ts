// Every recorded request that a provider refused, by its cause, and what toolwire would have done in its place.
import { repairHistory } from "toolwire/history";
import { describe, expect, it } from "vitest";
import { refusals } from "../history/judge.js";
import { violations } from "../support/rules/index.js";
import { hasData } from "../support/shared-data.js";
import { keyOf, recordings, targetOf, toolsetFor, toolsetOf } from "./recordings.js";

/** By the provider's message. The first that matches counts. */
const CAUSES = {
  definition: /Schemas? (?:contains|is too)|strict tools|tools\.0|tools\[0\]|"tools"/,
  history: /messages[[.]\d|messages\/\d|input\[\d|content block|s3Uri|tool output|file type|following item/,
  role: /valid role/,
  call: /tool_use_failed/,
  // The rest turn on what toolwire neither writes nor sees. These models take a forced choice with thinking off.
  thinking: /thinking mode/i,
  model: /`tool calling` is not supported|function calling not support|AtlasCloud/,
  storage: /Cannot fetch content|Previous response/,
};

const refused = hasData ? recordings().filter(({ status }) => status !== 200) : [];
const causeOf = ({ error }) => Object.keys(CAUSES).find((cause) => CAUSES[cause].test(JSON.stringify(error)));
const refusedFor = (cause) => refused.filter((line) => causeOf(line) === cause);
const repaired = (line) => repairHistory(line.request[keyOf(line.request)], toolsetOf(line));

describe.skipIf(!hasData)("a recorded request that was refused", () => {
  it("has a known cause", () => {
    const counts = Object.fromEntries(Object.keys(CAUSES).map((cause) => [cause, refusedFor(cause).length]));
    expect(counts).toEqual({ definition: 54, history: 27, role: 1, call: 2, thinking: 10, model: 14, storage: 4 });
    expect(refused).toHaveLength(112);
  });

  it("for a definition is refused by the judge too, and is not what toolwire sends", () => {
    for (const line of refusedFor("definition")) {
      const target = line.api === "chat" ? "openai-chat" : line.api;
      const { tools } = toolsetFor(line);
      expect(violations(target, line.request.tools), line.id).not.toEqual([]);
      // A provider's own tool has no counterpart in a toolset.
      if (tools.length > 0) expect(violations(target, tools), line.id).toEqual([]);
    }
  });

  it("for its history is refused by the judge too, and accepted after a repair", () => {
    for (const line of refusedFor("history")) {
      const { request, id } = line;
      expect(refusals(targetOf(line), request), id).not.toEqual([]);
      expect(refusals(targetOf(line), { ...request, [keyOf(request)]: repaired(line).history }), id).toEqual([]);
    }
  });

  it("for a role that does not exist makes a repair throw", () => {
    for (const line of refusedFor("role")) expect(() => repaired(line)).toThrow("entry at index 0");
  });

  it("for the model's own call is a turn, from which nothing runs and the model tries again", async () => {
    for (const line of refusedFor("call")) {
      const { status, outcomes, items } = await toolsetFor(line).step(line.error, () => ({ content: [] }));
      expect([status, outcomes.filter(({ call }) => call.ok)], line.id).toEqual(["continue", []]);
      const messages = [...line.request.messages, ...items];
      expect(refusals(targetOf(line), { ...line.request, messages }), line.id).toEqual([]);
    }
  });
});
