import { setTimeout as delay } from "node:timers/promises";

const [SHORTEST_MILLISECONDS, LONGEST_MILLISECONDS] = [100, 5_000];

/** The notifications that a list has changed. A server that sends one after each list would make a loop. */
export const LIST_CHANGED = /^notifications\/(tools|prompts|resources)\/list_changed$/;

/** Keeps what may be asked for without end to a pace. */
export class Pace {
  /** For each key that is in a pause: the last work that came during it. */
  readonly #next = new Map<string, (() => unknown) | undefined>();

  /** Runs `work` at once, or else after the pause that follows each run. The pause doubles for as long as more comes. */
  async run(key: string, work: () => unknown): Promise<void> {
    const isPaused = this.#next.has(key);
    this.#next.set(key, work);
    if (isPaused) return;
    for (let pause = SHORTEST_MILLISECONDS; this.#next.get(key); pause = Math.min(2 * pause, LONGEST_MILLISECONDS)) {
      const next = this.#next.get(key);
      this.#next.set(key, undefined);
      await next?.();
      await delay(pause, undefined, { ref: false });
    }
    this.#next.delete(key);
  }
}
