// A pattern may be undecided, and so may all that depends on it. Such a value passes, under `not` and `oneOf` too.
//   every of [true, undefined]  →  undefined;  every of [undefined, false]  →  false

/** `undefined` where it is undecided. */
export type Verdict = boolean | undefined;

/** What the checks of one call share. */
export interface Memory {
  verdicts?: Map<Check, Map<unknown, Verdict>>;
  /** How many steps large patterns have taken. */
  steps?: number;
}

export type Check = (value: unknown, memory: Memory) => Verdict;

/** Runs a check once for each value in a call. */
export function remembered(check: Check, value: unknown, memory: Memory): Verdict {
  memory.verdicts ??= new Map();
  const verdicts = memory.verdicts.get(check) ?? new Map<unknown, Verdict>();
  memory.verdicts.set(check, verdicts);
  if (!verdicts.has(value)) verdicts.set(value, check(value, memory));
  return verdicts.get(value);
}

/** Whether all the items pass. It stops at the first that does not. */
export function every<Item>(items: readonly Item[], judge: (item: Item, at: number) => Verdict): Verdict {
  let all: Verdict = true;
  for (let at = 0; at < items.length; at++) {
    const verdict = judge(items[at] as Item, at);
    if (verdict === false) return false;
    all &&= verdict;
  }
  return all;
}

/** The opposite, of which undecided stays so. */
export function not(verdict: Verdict): Verdict {
  return verdict === undefined ? undefined : !verdict;
}

/** Whether the count of the items that pass is in the range. */
export function countIsWithin<Item>(
  least: number,
  most: number,
  items: Item[],
  judge: (item: Item) => Verdict,
): Verdict {
  const verdicts = items.map(judge);
  const sure = verdicts.filter(Boolean).length;
  const possible = verdicts.filter((verdict) => verdict !== false).length;
  if (Math.max(least, sure) > Math.min(most, possible)) return false;
  return (sure >= least && possible <= most) || undefined;
}
