import { type Message, partsOf } from "../messages/message.js";
import type { Media } from "../results/content.js";
import { mediaFilter, mediaLimitsOf } from "../results/media-limits.js";
import { inPlaceOfMedia } from "./content.js";
import type { Move } from "./context.js";

/** Media count from the oldest on, since making room for a new one would change an entry that was already sent. */
export function limitMedia(messages: readonly Message[], { to: { provider }, report }: Move): void {
  const limits = mediaLimitsOf(provider);
  const withinLimits = mediaFilter(limits);
  let wasFull = false;
  for (const { index, parts } of messages) {
    for (const list of [...partsOf(parts, "result").map(({ content }) => content), parts]) {
      for (const [at, part] of list.entries()) {
        const line = part.type === "media" && withinLimits(part);
        if (typeof line !== "string") continue;
        if (!wasFull && mediaFilter(limits)(part as Media) === part) {
          wasFull = true;
          report(
            index,
            "next-request",
            `Remove old images and files, and move again: ${provider.name} has no more room.`,
          );
        }
        list[at] = inPlaceOfMedia(line, index, report);
      }
    }
  }
}
