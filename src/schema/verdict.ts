// A pattern may be undecided, and so may all that depends on it. Such a value passes, under `not` and `oneOf` too.
//   every of [true, undefined]  →  undefined;  every of [undefined, false]  →  false

/** `undefined` where it is undecided. */
export type Verdict = boolean | undefined;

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

/** Whether the count of those that pass is in the range. */
export function countIsWithin(verdicts: Verdict[], least: number, most: number): Verdict {
  const sure = verdicts.filter(Boolean).length;
  const possible = verdicts.filter((verdict) => verdict !== false).length;
  if (Math.max(least, sure) > Math.min(most, possible)) return false;
  return (sure >= least && possible <= most) || undefined;
}
