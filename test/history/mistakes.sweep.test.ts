import { createToolset } from "toolwire";
import { moveHistory } from "toolwire/history";
import { geminiInteractions, geminiLive, openaiRealtime } from "toolwire/providers";
import { expect, it } from "vitest";
import { createRandom } from "../support/random.js";
import { bySuite } from "../support/sweep.js";
import { generate } from "./generate.js";
import { calls, results, spell, user } from "./spell.js";
import { move, PLAIN, repair, toolsetOf } from "./support.js";

const failure = (code, pattern) =>
  expect.objectContaining({ name: "ToolwireError", code, message: expect.stringMatching(pattern) });
const [FIRST, END] = bySuite({ quick: [0, 15], slow: [15, 1000] });
const STEPS = [user("Go."), calls({ id: "a", name: "get_weather", args: {} }), results({ id: "a", text: "Warm." })];

it.each(PLAIN)("what is no history of $label throws, and names the index", ({ label, api }) => {
  const [first] = spell(api, STEPS);
  const framework = { role: "assistant", content: [{ type: "tool-call", toolCallId: "a", input: {} }] };
  for (const entry of [null, "Hi", [], {}, { role: "robot", content: "Hi" }, { role: "user", content: 4 }, framework]) {
    expect(() => move([first, entry], label, "Chat")).toThrow(failure("invalid-history", /at index 1 is not/));
  }
  expect(() => move({ messages: [] }, label, "Chat")).toThrow(failure("invalid-history", /must be an array/));
  for (const other of PLAIN.filter((side) => side.api !== api)) {
    expect(() => move(spell(other.api, STEPS), label, "Chat")).toThrow(
      failure("invalid-history", /at index [01] .* Give the toolset of the API/),
    );
  }
});

it.each([geminiInteractions, geminiLive, openaiRealtime])(
  "an API that keeps its history on the server throws",
  (profile) => {
    const [kept, chat] = [createToolset([], profile()), toolsetOf("Chat")];
    expect(() => moveHistory([], { from: kept, to: chat })).toThrow(failure("invalid-option", /cannot be moved/));
    expect(() => moveHistory([], { from: chat, to: kept })).toThrow(failure("invalid-option", /cannot be moved/));
  },
);

it("anything but two toolsets throws", () => {
  const from = toolsetOf("Chat");
  for (const [toolsets, cause] of [
    [undefined, /object|from/],
    [{ from }, /toolset/],
    [{ from, to: PLAIN[0].profile }, /toolset/],
    [{ from, to: from, model: "a" }, /no field "model"/],
  ]) {
    expect(() => moveHistory([], toolsets)).toThrow(failure("invalid-option", cause));
  }
});

it.each(PLAIN)("a history of $label with any one value spoiled moves, or throws invalid-history", (side) => {
  const { pick } = createRandom(7);
  const placesIn = (value) =>
    typeof value === "object" && value && !ArrayBuffer.isView(value)
      ? Object.keys(value).flatMap((key) => [[value, key], ...placesIn(value[key])])
      : [];
  const outcomes = new Set();
  for (let seed = FIRST; seed < END; seed++) {
    const given = structuredClone(spell(side.api, generate(seed, side).flat()));
    const [holder, key] = pick(placesIn(given)) ?? [[], 0];
    holder[key] = pick([null, undefined, 4, true, "", "constructor", [], [null], {}]);
    try {
      move(given, side.label, pick(PLAIN).label);
      repair(given, side.label);
      outcomes.add("moved");
    } catch (error) {
      outcomes.add(error.code ?? `seed ${seed}: ${error.stack}`);
    }
  }
  expect([...outcomes].sort()).toEqual(["invalid-history", "moved"]);
});
