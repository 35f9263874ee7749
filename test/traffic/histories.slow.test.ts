// The histories of recorded requests: a repair leaves those that were accepted, and mends those that were refused.
import { repairHistory } from "toolwire/history";
import { describe, expect, it } from "vitest";
import { refusals } from "../history/judge.js";
import { hasData } from "../support/shared-data.js";
import { keyOf, recordings, toolsetOf } from "./recordings.js";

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

  it("that were refused for what they hold are accepted after a repair", () => {
    const ABOUT_HISTORY =
      /messages[[.]\d|messages\/\d|input\[\d|content block|s3Uri|tool output|file type|following item/;
    const lines = withHistory().filter(
      ({ status, error }) => status !== 200 && ABOUT_HISTORY.test(JSON.stringify(error)),
    );
    expect(lines.length).toBeGreaterThan(25);
    for (const line of lines) {
      const { api, vendor, model, request } = line;
      const target = { api, vendor, model, isRecording: true };
      const { history, notes } = repaired(line);
      expect(notes, line.id).not.toEqual([]);
      expect(refusals(target, { ...request, [keyOf(request)]: history }), line.id).toEqual([]);
    }
  });
});
