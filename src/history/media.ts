import { asString } from "../base/json.js";
import type { ContentPart, Message, Part } from "../messages/message.js";
import { type Content, leftOut, NOT_SHOWN } from "../results/content.js";
import { measureMedia } from "../results/media.js";
import { mediaFilter, mediaLimitsOf } from "../results/media-limits.js";
import { inPlaceOfMedia } from "./content.js";
import type { Move } from "./context.js";

/** Puts a line of text in place of each image or file that the model would refuse. Of too many, the oldest go. */
export function limitMedia(messages: readonly Message[], move: Move): void {
  const { to, isRepair } = move;
  const withinLimits = filterFor(move);
  for (const message of messages.toReversed()) {
    replaceMedia(message, move, (part, isInResult) => {
      if (to.provider.refusesMedia?.(part, isInResult)) return leftOut(labelOf(part), NOT_SHOWN);
      // A move has read the bytes already.
      return part.type === "media" && asString(withinLimits(isRepair ? measureMedia(part) : part));
    });
  }
}

/** Passes media for as long as one request has room for them. */
export function filterFor({ to: { provider }, isRepair }: Move): (piece: Content) => Content {
  return mediaFilter(isRepair && provider.ignoresMedia ? {} : mediaLimitsOf(provider));
}

/** What a line of text calls an image or a file. */
function labelOf(part: ContentPart): string {
  return part.type === "media" ? part.label : part.type === "text" ? part.type : part.kind;
}

/** Asks `lineFor` about each piece of a message, from the last, and puts the lines that it gives in their place. */
export function replaceMedia(
  message: Message,
  { report }: Move,
  lineFor: (part: ContentPart, isInResult: boolean) => string | false | undefined,
): void {
  const replace = (parts: Part[], isInResult: boolean): boolean => {
    let isChanged = false;
    for (let at = parts.length - 1; at >= 0; at--) {
      const part = parts[at] as Part;
      // It is then written anew.
      if (part.type === "result" && replace(part.content, true) && part.source) part.isRefused = true;
      const line = part.type !== "result" && part.type !== "call" && part.type !== "text" && lineFor(part, isInResult);
      if (!line) continue;
      parts[at] = inPlaceOfMedia(line, message.index, report);
      isChanged = true;
    }
    return isChanged;
  };
  if (replace(message.parts, false)) message.isChanged = true;
}
