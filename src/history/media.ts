import { asString } from "../base/json.js";
import type { ContentPart, MediaPart, Message, Part } from "../messages/message.js";
import { type Content, leftOut, NOT_SHOWN } from "../results/content.js";
import { measureMedia, readMedia } from "../results/media.js";
import { mediaFilter, mediaLimitsOf } from "../results/media-limits.js";
import { inPlaceOfMedia } from "./content.js";
import type { Move } from "./context.js";

/** Puts a line of text in place of each image or file that the model would refuse. Of too many, the oldest go. */
export function limitMedia(messages: readonly Message[], move: Move): void {
  const { to, isRepair } = move;
  const withinLimits = filterFor(move);
  const checksType = isRepair && mediaLimitsOf(to.provider).checksType;
  for (const message of messages.toReversed()) {
    replaceMedia(message, move, (part, isInResult) => {
      if (to.provider.refusesMedia?.(part, isInResult)) return leftOut(labelOf(part), NOT_SHOWN);
      if (part.type !== "media") return undefined;
      // A move has read the bytes already.
      return asString(withinLimits(isRepair ? measureMedia(part) : part)) ?? (checksType && retyped(part));
    });
  }
}

/** The image under the type that its bytes have, if it was declared as another. */
function retyped({ label, mimeType, data }: MediaPart): MediaPart | undefined {
  const read = readMedia(label, mimeType, data);
  return typeof read !== "string" && read.image && read.mimeType !== mimeType ? { type: "media", ...read } : undefined;
}

/** Passes media for as long as one request has room for them. */
export function filterFor({ to: { provider }, isRepair }: Move): (piece: Content) => Content {
  return mediaFilter(isRepair && provider.ignoresMedia ? {} : mediaLimitsOf(provider));
}

/** What a line of text calls an image or a file. */
function labelOf(part: ContentPart): string {
  return part.type === "media" ? part.label : part.type === "text" ? part.type : part.kind;
}

/** Asks about each piece of a message, from the last, and puts the line or the image that is given in its place. */
export function replaceMedia(
  message: Message,
  { report }: Move,
  standInFor: (part: ContentPart, isInResult: boolean) => string | MediaPart | false | undefined,
): void {
  const replace = (parts: Part[], isInResult: boolean): boolean => {
    let isChanged = false;
    for (let at = parts.length - 1; at >= 0; at--) {
      const part = parts[at] as Part;
      // It is then written anew.
      if (part.type === "result" && replace(part.content, true) && part.source) part.isRefused = true;
      const standIn =
        part.type !== "result" && part.type !== "call" && part.type !== "text" && standInFor(part, isInResult);
      if (!standIn) continue;
      if (typeof standIn !== "string")
        report(message.index, "changed", `An image now has its real type, ${standIn.mimeType}.`);
      parts[at] = typeof standIn === "string" ? inPlaceOfMedia(standIn, message.index, report) : standIn;
      isChanged = true;
    }
    return isChanged;
  };
  if (replace(message.parts, false)) message.isChanged = true;
}
