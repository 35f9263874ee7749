// `step` sees all the calls of a response together. A framework runs them one by one, so they meet here.

import { canonicalJson } from "../base/json.js";
import { commonCap } from "../results/shares.js";
import type { Call, Outcome } from "../toolset/call.js";

/** The calls of one response. */
export class Turn {
  /** How many there are, as far as the framework has told. Some may not have started. */
  size = 0;
  readonly #lengths: Promise<number>[] = [];
  readonly #running = new Map<string, Promise<Outcome>>();

  /** A call that the response lists twice runs once. One that is tried again after it has ended runs again. */
  run(call: Call, start: () => Promise<Outcome>, measure: (outcome: Outcome) => number): Promise<Outcome> {
    const key = canonicalJson(call);
    const outcome = (call.id && this.#running.get(key)) || start().finally(() => this.#running.delete(key));
    this.#running.set(key, outcome);
    this.#lengths.push(outcome.then(measure));
    return outcome;
  }

  /**
   * The length to which a result must be cut, if any, so that all fit in `room`. One that is over an equal share waits
   * for the running calls, which may leave it more. It must not wait for those that the framework has yet to start.
   */
  async capOn(length: number, room = Infinity): Promise<number | undefined> {
    const unstarted = Array<number>(Math.max(0, this.size - this.#lengths.length)).fill(Infinity);
    if (length * (this.#lengths.length + unstarted.length) <= room) return undefined;
    const cap = commonCap([...(await Promise.all(this.#lengths)), ...unstarted], room);
    return cap < length ? cap : undefined;
  }
}

const turns = new WeakMap<object, { turn: Turn; version: unknown }>();

/** The turn that one of the framework's objects stands for. If the object outlives it, a new `version` starts the next. */
export function turnOf(key: object = {}, version?: unknown): Turn {
  const known = turns.get(key);
  const turn = known && known.version === version ? known.turn : new Turn();
  turns.set(key, { turn, version });
  return turn;
}

/** For an object that outlives its turn, and shows no change. */
export function endTurn(key: object): void {
  turns.delete(key);
}
