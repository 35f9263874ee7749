// The histories of recorded requests that were accepted, as they are and after what a program may do to them.
import { moveHistory, repairHistory, trimHistory } from "toolwire/history";
import { describe, expect, it } from "vitest";
import { HISTORY_KEY } from "../history/judge/view.js";
import { faultsIn, refusals } from "../history/judge.js";
import { PLAIN } from "../history/support.js";
import { hasData } from "../support/shared-data.js";
import { keyOf, recordings, targetOf, toolsetOf } from "./recordings.js";

/** Accepted histories that a repair changes all the same, by the reason. */
const CHANGED = {
  "a first turn without reasoning looks like one whose reasoning was cut off, so its call loses its item id": [
    "pydantic-3329f3-2",
  ],
  "Groq takes `null` for arguments, which chat templates cannot read": ["rig-e07233-1"],
  "an id is repeated in a later turn, which Anthropic is also reported to refuse": ["pydantic-245aa4-3"],
  "results are out of order, which only Gemini 2.5 is known to take": ["rig-eb3c69-1"],
  "a message is empty, which Vertex refuses": ["pydantic-ea72aa-0"],
};

describe.skipIf(!hasData)("recorded histories", () => {
  const withHistory = () => recordings().filter(({ request }) => keyOf(request));
  const repaired = (line) => repairHistory(line.request[keyOf(line.request)], toolsetOf(line));

  it("that were accepted come through a repair as the very same entries", () => {
    const lines = withHistory().filter(({ status }) => status === 200);
    const changed = lines.filter((line) => {
      const [given, { history }] = [line.request[keyOf(line.request)], repaired(line)];
      return history.length !== given.length || history.some((entry, at) => entry !== given[at]);
    });
    expect(changed.map(({ id }) => id).sort()).toEqual(Object.values(CHANGED).flat().sort());
    expect(changed.length / lines.length).toBeLessThan(0.02);
  });

  it("that were accepted are accepted again after a cut at any entry and a repair, or after a trim", () => {
    const lines = withHistory().filter(({ api, status }) => status === 200 && HISTORY_KEY[api]);
    const faults = lines.flatMap((line) => {
      const { id, request } = line;
      const [given, toolset] = [request[keyOf(request)], toolsetOf(line)];
      const judge = (history) =>
        refusals({ ...targetOf(line), endsWithUser: false }, { ...request, [keyOf(request)]: history });
      const known = judge(given);
      const cuts = given
        .slice(1, 14)
        .flatMap((_, at) => [given.slice(0, at + 1), given.slice(at + 1), given.toSpliced(at, 1)]);
      const mended = [
        ...cuts.map((cut) => repairHistory(cut, toolset)),
        trimHistory(given, toolset, { maxTokens: 100 }),
      ];
      return mended
        .filter(({ notes }) => !notes.some(({ message }) => message.includes("Switch `thinking` off")))
        .flatMap(({ history }) => judge(history))
        .flatMap((fault) => (known.includes(fault) ? [] : `${id}: ${fault}`));
    });
    expect(lines.length).toBeGreaterThan(700);
    expect(faults).toEqual([]);
  });

  it.each(PLAIN)("that were accepted are accepted after a move to $label", (side) => {
    const lines = withHistory().filter(
      ({ api, status }) => status === 200 && ![side.api, "interactions"].includes(api),
    );
    const faults = lines.flatMap((line) => {
      const { history } = moveHistory(line.request[keyOf(line.request)], { from: toolsetOf(line), to: side.toolset });
      return faultsIn(side, history).map((fault) => `${line.id}: ${fault}`);
    });
    expect(lines.length).toBeGreaterThan(300);
    expect(faults).toEqual([]);
  });
});
