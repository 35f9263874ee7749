/** The greatest cap under which all the lengths fit in `room` together, so that the longest are cut first. */
export function commonCap(lengths: readonly number[], room: number): number {
  let left = room;
  for (const [index, length] of lengths.toSorted((a, b) => a - b).entries()) {
    const share = Math.floor(left / (lengths.length - index));
    if (length > share) return share;
    left -= length;
  }
  return Infinity;
}

/** With less room than this, a part says too little to be worth keeping. */
const LEAST_SHARE = 60;

/**
 * The room for each of the first parts of a whole. The others are left out. Parts that differ, as an object's do, are
 * all kept if they can be. Of like parts, a few whole ones tell more than many stumps.
 */
export function shareOut(lengths: readonly number[], room: number, areAlike: boolean): number[] {
  const keepsAll = !areAlike && commonCap(lengths, room) >= LEAST_SHARE;
  const least = keepsAll ? 0 : Math.min(room, Math.max(room / 8, 4 * LEAST_SHARE));
  let used = 0;
  const kept = lengths.filter((length) => {
    used += Math.min(length, least);
    return used <= room;
  });
  const cap = commonCap(kept, room);
  return kept.map((length) => Math.min(length, cap));
}
