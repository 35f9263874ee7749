import { moveHistory } from "toolwire/history";
import { describe, expect, it } from "vitest";
import { bySuite } from "../support/sweep.js";
import { generate } from "./generate.js";
import { faultsIn, transcriptOf } from "./judge.js";
import { spell, spellSteps } from "./spell.js";
import { spelledOn } from "./spellings.js";
import { PLAIN, SIDES } from "./support.js";

const [FIRST, COUNT] = bySuite({ quick: [0, 1], slow: [1, 10] });
const kindOf = ({ label }) => label.replace(/ strict| OpenAPI| native| with search/, "");
/** A history that stays with one kind of model needs no more than a repair, unless its native searches must go. */
const isRewritten = (from, to) => kindOf(from) !== kindOf(to) || (from.search?.native && !to.search);
const pairsWhere = (test) => SIDES.flatMap((from) => SIDES.filter((to) => test(from, to)).map((to) => [from, to]));
const EVERY_PAIR = pairsWhere(isRewritten);
// Every eighth still has each profile on each side.
const PAIRS = bySuite({ quick: EVERY_PAIR.filter((_, at) => at % 8 === 0), slow: EVERY_PAIR });

/** Runs `check` on seeds of its own for each case, and names the one that fails. */
function sweep(cases, check, times = 1) {
  for (const [at, [from, to]] of cases.entries()) {
    for (let round = FIRST * times; round < (FIRST + COUNT) * times; round++) {
      const seed = round * 1000 + at;
      try {
        check(from, to, seed);
      } catch (error) {
        error.message = `${from.label} to ${to.label}, seed ${seed}: ${error.message}`;
        throw error;
      }
    }
  }
}

const move = (history, from, to) => moveHistory(history, { from: from.twin, to: to.toolset.fork() });
const marksIn = (value) => JSON.stringify(value).match(/<\w+ \d+>/g) ?? [];
const callsOf = (api, history) => transcriptOf(api, history).calls.filter(({ name }) => name !== "tool_search");

function frozen(value) {
  if (typeof value !== "object" || value === null || ArrayBuffer.isView(value)) return value;
  Object.values(value).forEach(frozen);
  return Object.freeze(value);
}

/** Whether the model's turn goes on after this place, or results of it are still to come. */
function isInsideTurn(steps, at) {
  const last = steps.slice(0, at).findLast(({ kind, text, media }) => kind !== "system" && (text !== " " || media));
  const next = steps.slice(at).find(({ kind, text, media }) => kind !== "system" && (text !== " " || media));
  const nextOfTurn = steps.slice(at).find(({ kind }) => kind === "model" || kind === "results");
  return (last?.kind === "model" && next?.kind === "model") || nextOfTurn?.kind === "results";
}

describe("a move, between every two profiles,", () => {
  it("is accepted, keeps every text, and never changes its input", () => {
    sweep(PAIRS, (from, to, seed) => {
      const given = frozen(spell(from.api, generate(seed, from).flat()));
      const { history, system } = move(given, from, to);
      expect(faultsIn(to, history)).toEqual([]);
      expect(marksIn([history, system]).sort()).toEqual(marksIn(given).sort());
    });
  });

  it("gives each call the new toolset's spelling of what it meant, and its own result", () => {
    sweep(PAIRS, (from, to, seed) => {
      const steps = generate(seed, from, true).flat();
      const moved = callsOf(to.api, move(spell(from.api, steps), from, to).history);
      expect(moved).toEqual(
        steps
          .flatMap(({ calls = [] }) => calls)
          .map(({ name, meant, result }) => ({
            name,
            args: spelledOn(to.label, meant),
            result: expect.stringContaining(result.text),
            isError: result.isError,
          })),
      );
    });
  });

  it("has a note, with its index, for each thing that it drops, invents or turns into text", () => {
    sweep(PAIRS, (from, to, seed) => {
      const steps = generate(seed, from).flat();
      const given = spell(from.api, steps);
      const { history, notes } = move(given, from, to);
      const noted = (code) => notes.filter((note) => note.code === code);
      const count = (pattern, value) => JSON.stringify(value).split(pattern).length - 1;
      for (const [index, entry] of given.entries()) {
        if (count("SECRET", entry)) expect(noted("dropped").map((note) => note.index)).toContain(index);
        if (count("<orphan", entry)) expect(noted("as-text").map((note) => note.index)).toContain(index);
      }
      const made = steps.flatMap(({ calls = [] }) => calls);
      const { calls, media } = transcriptOf(to.api, history);
      const fillers = count(
        /No result was recorded|\(no answer|\(The conversation begins|skip_thought|"reasoning_content"/,
        history,
      );
      expect(noted("invented").length).toBeGreaterThanOrEqual(fillers + calls.length - made.length);
      expect(count("No result was recorded", history)).toBe(made.filter(({ result }) => !result).length);
      const mediaGiven = steps.flatMap((step) => [step, ...(step.results ?? [])]).filter((part) => part.media).length;
      expect(noted("as-text").filter(({ message }) => /image or a file/.test(message))).toHaveLength(
        mediaGiven - media,
      );
    });
  });

  it("leaves the earlier entries' bytes alone when the history grows", () => {
    sweep(PAIRS, (from, to, seed) => {
      const steps = generate(seed, from).flat();
      const entries = spellSteps(from.api, steps);
      const whole = move(entries.flat(), from, to).history;
      for (let at = 1; at < steps.length; at++) {
        if (isInsideTurn(steps, at)) continue;
        const { history } = move(entries.slice(0, at).flat(), from, to);
        expect(JSON.stringify(whole.slice(0, history.length))).toBe(JSON.stringify(history));
      }
    });
  });

  it("and back keeps every text, call and result", () => {
    sweep(PAIRS, (from, to, seed) => {
      const given = spell(from.api, generate(seed, from, true).flat());
      const there = move(given, from, to);
      const back = move(there.history, to, from);
      const [before, after] = [given, back.history].map((history) => callsOf(from.api, history));
      const brief = (call) => ({ ...call, result: marksIn(call.result) });
      expect(after.map(brief)).toEqual(before.map(brief));
      expect(marksIn([there.system, back.system, back.history])).toEqual(marksIn(given));
      if ([...there.notes, ...back.notes].some(({ code }) => code === "as-text")) return;
      expect(transcriptOf(from.api, back.history).media).toBe(transcriptOf(from.api, given).media);
    });
  });
});

it("a move within one kind of model is accepted, and gives each call its new spelling", () => {
  const pairs = pairsWhere((from, to) => from !== to && !isRewritten(from, to));
  sweep(pairs, (from, to, seed) => {
    const steps = generate(seed, from, true).flat();
    const { history } = move(spell(from.api, steps), from, to);
    expect(faultsIn(to, history, false)).toEqual([]);
    const meant = steps.flatMap(({ calls = [] }) => calls).map(({ meant }) => spelledOn(to.label, meant));
    expect(callsOf(to.api, history).map(({ args }) => args)).toEqual(meant);
  });
});

describe("a repair", () => {
  const sides = SIDES.map((side) => [side, side]);
  const repair = (history, { toolset }) => {
    const own = toolset.fork();
    return moveHistory(history, { from: own, to: own });
  };

  it("gives back the very entries of a sound history", () => {
    const check = (side, _, seed) => {
      const given = frozen(spell(side.api, generate(seed, side, true).flat()));
      expect(faultsIn(side, given, false)).toEqual([]);
      const { history, notes } = repair(given, side);
      expect({ notes, isSame: history.map((entry, at) => entry === given[at]) }).toEqual({
        notes: [],
        isSame: given.map(() => true),
      });
    };
    sweep(sides, check, bySuite({ quick: 1, slow: 5 }));
  });

  it("makes any other acceptable, says so, keeps its texts and reasoning, and then has no more to do", () => {
    const check = (side, _, seed) => {
      const given = frozen(spell(side.api, generate(seed, side).flat()));
      const { history, notes } = repair(given, side);
      expect(faultsIn(side, history, false)).toEqual([]);
      if (notes.length === 0) expect(history).toEqual(given);
      expect(marksIn(history).sort()).toEqual(marksIn(given).sort());
      const reasoningIn = (entries) => JSON.stringify(entries).split("SECRET").length;
      // Only Claude and GPT on Responses bind their reasoning to what came before it.
      const mayLose = /^(?:Anthropic|Responses|Converse$)/.test(side.label) && notes.length > 1;
      if (!mayLose) expect(reasoningIn(history) > 1).toBe(reasoningIn(given) > 1);
      expect(repair(history, side)).toEqual({ history, notes: [] });
    };
    sweep(sides, check, bySuite({ quick: 2, slow: 20 }));
  });
});

it.each(PLAIN)("the judge finds the faults that are put in a history of $label", (side) => {
  const histories = Array.from({ length: 40 }, (_, seed) => spell(side.api, generate(seed, side).flat()));
  const found = new Set(histories.flatMap((history) => faultsIn(side, history)));
  const everywhere = [
    "repeated id",
    "name",
    "arguments",
    "as many results as calls",
    "call without result",
    "foreign reasoning",
  ];
  const own = {
    responses: ["id", "item id", "foreign block"],
    chat: ["id", "reasoning_content"],
    anthropic: ["id", "blank text", "error content", "foreign block"],
    gemini: ["results in order", "call turn after a user's", "signature", "blank text"],
    converse: ["id", "roles alternate", "blank text"],
  };
  expect([...found]).toEqual(expect.arrayContaining([...everywhere, ...own[side.api]]));
});
