// A `*.sweep.test.ts` file runs in both suites. Every test in it takes its inputs from here, so that none runs twice.
import { inject } from "vitest";

const isQuick = inject("suite") === "quick";

/** For seeds, counts and lists that are divided by hand. */
export const bySuite = <Value>({ quick, slow }: { quick: Value; slow: Value }): Value => (isQuick ? quick : slow);

const spread = (length: number, count: number): number[] => [
  ...new Set(Array.from({ length: count }, (_, turn) => Math.floor((turn * length) / count))),
];

/** The quick suite gets `count` items from all over the list, and the long suite all the others. */
export function share<Item>(items: Item[], count: number): Item[] {
  const taken = spread(items.length, count);
  return items.filter((_, at) => taken.includes(at) === isQuick);
}

/**
 * Every case with every profile. The quick suite gets `count` of the cases, each with the next profile in turn, so its
 * time does not grow with the profiles. The long suite gets all the other pairs.
 */
export function sharePairs<Case, Profile>(cases: Case[], profiles: Profile[], count = cases.length): [Case, Profile][] {
  const taken = spread(cases.length, count);
  return cases.flatMap((one, at) => {
    const quickOne = taken.includes(at) ? profiles[taken.indexOf(at) % profiles.length] : undefined;
    return profiles.filter((profile) => (profile === quickOne) === isQuick).map((profile) => [one, profile]);
  });
}
