// Text, images and files: what the target can take moves, and the rest is named in a line of text or dropped.

import { isBlank } from "../base/json.js";
import { quote, wellFormed } from "../base/text.js";
import { leftOut, type Media, NO_OUTPUT, NOT_SHOWN } from "../results/content.js";
import { readMedia } from "../results/media.js";
import type { Move } from "./context.js";
import {
  type ContentPart,
  type MediaPart,
  type Message,
  type Origin,
  type Part,
  type ResultPart,
  textPart,
} from "./message.js";

/** Where a part stands: in a message of this role, or in a result. */
type Place = Message["role"] | "result";

/** The message with only what another provider can read, and with no tie to its source. */
export function moveContent(message: Message, move: Move): Message {
  const { role, index } = message;
  reportExtras(message, index, move);
  const parts = (role === "assistant" ? joinTextParts(message.parts) : message.parts).flatMap((part): Part[] => {
    if (part.type !== "call" && part.type !== "result") return movePart(part, role, index, move);
    reportExtras(part, index, move);
    if (part.type === "result") return [moveResult(part, index, move)];
    return [{ type: "call", id: part.id, name: part.name, namespace: part.namespace, arguments: part.arguments }];
  });
  if (parts.length === 0 && message.parts.every(({ type }) => type === "text")) reportEmpty(index, move);
  return { role, index, parts };
}

/** The message without the blocks that its own API would refuse. */
export function repairContent(message: Message, move: Move): Message {
  const { index } = message;
  if (message.parts.length === 0) reportEmpty(index, move);
  if (message.isRefused) move.report(index, "dropped", "An empty list of calls is dropped.");
  else if (!message.parts.some(({ isRefused }) => isRefused)) return message;
  const parts = message.parts.flatMap((part): Part[] => {
    if (!part.isRefused || part.type === "call") return [part];
    if (part.type !== "result") {
      move.report(index, "dropped", "An empty block is dropped.");
      return [];
    }
    move.report(index, "changed", `A result is written anew, since ${move.to.provider.name} would refuse it.`);
    return [moveResult(part, index, move)];
  });
  return { ...message, parts, isChanged: true };
}

/** A result's content, as a user's message can hold it. */
export function asUserContent({ content, source }: ResultPart, index: number, move: Move): ContentPart[] {
  // A result with no source has been moved already, and its media are counted.
  if (source) return content.flatMap((part) => movePart(part, "user", index, move));
  return content.map((part) =>
    part.type === "media" && !userCanSend(part, move)
      ? inPlaceOfMedia(leftOut(part.label, NOT_SHOWN), index, move)
      : part,
  );
}

function moveResult(result: ResultPart, index: number, move: Move): ResultPart {
  const { id, name, isError, found } = result;
  const content = result.content.flatMap((part) => movePart(part, "result", index, move));
  if (content.length === 0 && !found) {
    move.report(index, "invented", `An empty result now says ${quote(NO_OUTPUT)}.`);
    content.push(textPart(NO_OUTPUT));
  }
  return { type: "result", id, name, isError, content, found };
}

function movePart(part: ContentPart, place: Place, index: number, move: Move): ContentPart[] {
  const { report, to } = move;
  reportExtras(part, index, move);
  switch (part.type) {
    case "text":
      if (isBlank(part.text as unknown)) {
        if (part.text !== "") report(index, "dropped", "Blank text is dropped.");
        return [];
      }
      if (part.madeFrom) report(index, "as-text", `The ${quote(part.madeFrom)} block is now plain text.`);
      return [textPart(wellFormed(part.text))];
    case "media":
      return [moveMedia(part, place, index, move)];
    case "link":
      if (place === "user" && to.format.links.includes(part.kind)) return [{ ...part, source: undefined }];
      report(
        index,
        "as-text",
        `A linked ${part.kind} is now its URL in text: ${to.provider.name} cannot fetch it here.`,
      );
      return [textPart(`[${part.kind} at ${wellFormed(part.url)}]`)];
    case "other":
      report(index, "dropped", `The ${quote(part.kind)} block is dropped: only its own provider can read it.`);
      return part.isUpload ? [textPart(leftOut(part.kind, "it is stored with another provider"))] : [];
  }
}

function moveMedia(part: MediaPart, place: Place, index: number, move: Move): ContentPart {
  const kind = part.name ? `${part.label} ${quote(wellFormed(part.name))}` : part.label;
  const read = readMedia(kind, part.mimeType, part.data);
  const piece =
    typeof read === "string" || place === "result" || (place === "user" && userCanSend(read, move))
      ? move.admit(read, index)
      : leftOut(read.label, NOT_SHOWN);
  return typeof piece === "string" ? inPlaceOfMedia(piece, index, move) : { type: "media", ...piece, name: part.name };
}

function userCanSend({ mimeType }: Media, { to }: Move): boolean {
  return [mimeType, mimeType.replace(/\/.*/, "/*")].some((type) => to.format.mediaTypes.includes(type));
}

function inPlaceOfMedia(text: string, index: number, { report }: Move): ContentPart {
  report(index, "as-text", `Text stands in place of an image or a file: ${quote(text, 200)}.`);
  return textPart(text);
}

/** Citations and streams cut a model's sentence into several blocks. */
function joinTextParts(parts: readonly Part[]): Part[] {
  const joined: Part[] = [];
  for (const part of parts) {
    const last = joined.at(-1);
    if (part.type === "text" && last?.type === "text" && part.madeFrom === last.madeFrom) {
      const extras = [...new Set([...(last.extras ?? []), ...(part.extras ?? [])])];
      joined[joined.length - 1] = { ...last, text: last.text + part.text, extras };
    } else joined.push(part);
  }
  return joined;
}

function reportExtras({ extras = [] }: Origin, index: number, { report }: Move): void {
  for (const field of extras) report(index, "dropped", `The field ${quote(field)} is dropped.`);
}

function reportEmpty(index: number, { report }: Move): void {
  report(index, "dropped", "An empty message is dropped.");
}
