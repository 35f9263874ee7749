// A slip hides a value from the wire's inverse: the codec cannot see into JSON text, or under a key that it does not
// know. So each repair is made in what the model wrote, and that is decoded again, until nothing is left to repair.
//   { newValue: '"Name"' }  →  { new_value: '"Name"' }  →  { new_value: "Name" }

import type { Change } from "../base/diagnostics.js";
import { isContainer, type JsonObject, setOwn, valueAt } from "../base/json.js";
import { type CallContext, isDrop, type Mend, type Report, type Stray } from "./context.js";
import { NOT_MENDED } from "./refusal.js";

/** Arguments in the wire's terms, and what was found on the way to them that they no longer show. */
export interface Mended {
  written: JsonObject;
  changes: Change[];
  strays: Stray[];
}

/**
 * What the model wrote, with the outermost repairs made in it, or `undefined` if there are none to make. A repair that
 * has no place there is a problem, unless it is inside a carrier, where all is in the server's terms already.
 */
export function mendWritten(report: Report, { written, locate }: CallContext): Mended | undefined {
  if (report.mends.length === 0) return undefined;
  const mended = structuredClone(written);
  const parentOf = (keys: string[]): JsonObject => valueAt(mended, keys.slice(0, -1)) as JsonObject;
  const changes: Change[] = [];
  const unplaced: Mend[] = [];
  const overwritten = new Set<string>();
  for (const mend of report.mends) {
    const { keys, spell } = locate(mend.change.path);
    const replaced = mend.replaced.map(([path, value]) => ({ keys: locate(path).keys, value }));
    const hasPlace =
      replaced.every((old) => valueAt(written, old.keys) === old.value) &&
      [{ keys }, ...replaced].every((place) => isContainer(parentOf(place.keys)));
    if (!hasPlace) {
      if (mend.of !== "scalar" && !replaced.every((old) => passesText(written, old.keys))) unplaced.push(mend);
      continue;
    }
    // A carrier would parse the string once more.
    if (mend.of === "scalar" && typeof mend.value === "string" && typeof spell({}) === "string") continue;
    if (mend.of === "key") {
      if (valueAt(written, keys) !== undefined) overwritten.add(mend.change.path);
      for (const old of replaced) delete parentOf(old.keys)[old.keys.at(-1) as string];
    }
    setOwn(parentOf(keys), keys.at(-1) as string, structuredClone(mend.value));
    changes.push(mend.change);
  }
  if (changes.length === 0) {
    for (const { change } of unplaced) report.problems.push({ path: change.path, describe: () => NOT_MENDED });
    return undefined;
  }
  // A renamed key takes the place of a placeholder, which the next round will not see.
  const dropped = report.changes.filter((change) => overwritten.has(change.path) && isDrop(change));
  const strays = report.strays.filter(({ path }) => overwritten.has(path));
  return { written: mended, changes: [...dropped, ...changes], strays };
}

/** Whether the way to a place leads to a string, or into one. */
function passesText(written: JsonObject, keys: readonly string[]): boolean {
  const reached = keys.reduce<unknown>((node, key) => (isContainer(node) ? valueAt(node, [key]) : node), written);
  return typeof reached === "string";
}
