const ROUNDS = 31;
const WARM_UP = 10;

export function median(values: number[]): number {
  return values.toSorted((first, second) => first - second)[values.length >> 1] as number;
}

function shuffled<Item>(items: Item[]): Item[] {
  const drawn = items.map((item) => ({ item, lot: Math.random() }));
  return drawn.sort((first, second) => first.lot - second.lot).map(({ item }) => item);
}

function collectGarbage(): void {
  if (!globalThis.gc) throw new Error("Run node with --expose-gc.");
  globalThis.gc();
}

/**
 * Median milliseconds for each contender. They take turns in every round, so that a busy moment costs them alike.
 * Each prepares fresh input, untimed, and gives back the work to time.
 */
export function sideBySide<Name extends string>(contenders: Record<Name, () => () => unknown>): Record<Name, number> {
  const entries = Object.entries<() => () => unknown>(contenders).map(([name, prepare]) => ({
    name,
    prepare,
    times: [] as number[],
  }));
  for (let round = 0; round < WARM_UP + ROUNDS; round++) {
    // In a fixed order, the garbage collector can fall into step with the rounds, and always stop the same contender.
    for (const { prepare, times } of shuffled(entries)) {
      const work = prepare();
      const start = performance.now();
      work();
      if (round >= WARM_UP) times.push(performance.now() - start);
    }
  }
  return Object.fromEntries(entries.map(({ name, times }) => [name, median(times)])) as Record<Name, number>;
}

export function heapUsed(): number {
  collectGarbage();
  collectGarbage();
  return process.memoryUsage().heapUsed;
}

export function row(ours: number, against: number, unit: string): Record<string, string> {
  return {
    measured: `${ours.toFixed(2)} ${unit}`,
    against: `${against.toFixed(2)} ${unit}`,
    ratio: (ours / against).toFixed(2),
  };
}
