// Text, images and files: what the target can take moves, and the rest is named in a line of text or dropped.

import { isBlank } from "../base/json.js";
import { quote } from "../base/text.js";
import {
  type ContentPart,
  type MediaPart,
  type Message,
  type OnHistoryNote,
  type Origin,
  type Part,
  type ResultPart,
  setParts,
  textPart,
} from "../messages/message.js";
import { leftOut, type Media, NO_OUTPUT, NOT_SHOWN } from "../results/content.js";
import { readMedia } from "../results/media.js";
import type { Move } from "./context.js";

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
  if (parts.length === 0 && message.parts.every(({ type }) => type === "text"))
    move.report(index, "dropped", "An empty message is dropped.");
  return { role, index, parts };
}

/** Writes anew each result that its own API would refuse. */
export function repairResults(message: Message, move: Move): void {
  const isRefused = (part: Part): part is ResultPart => part.type === "result" && part.isRefused === true;
  if (!message.parts.some(isRefused)) return;
  move.report(message.index, "changed", `A result is written anew, since ${move.to.provider.name} would refuse it.`);
  const parts = message.parts.map((part) => (isRefused(part) ? moveResult(part, message.index, move) : part));
  setParts(message, parts);
}

/** A result's content, as a user's message can hold it. */
export function asUserContent({ content, source }: ResultPart, index: number, move: Move): ContentPart[] {
  // A result with no source has been moved already.
  if (source) return content.flatMap((part) => movePart(part, "user", index, move));
  return content.map((part) =>
    part.type === "media" && !userCanSend(part, move)
      ? inPlaceOfMedia(leftOut(part.label, NOT_SHOWN), index, move.report)
      : part,
  );
}

function moveResult(result: ResultPart, index: number, move: Move): ResultPart {
  const { id, name, isError, isPartial, found } = result;
  const content = result.content.flatMap((part) => movePart(part, "result", index, move));
  if (content.length === 0 && !found) {
    move.report(index, "invented", `An empty result now says ${quote(NO_OUTPUT)}.`);
    content.push(textPart(NO_OUTPUT));
  }
  return { type: "result", id, name, isError, isPartial, content, found };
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
      return [textPart(part.text)];
    case "media":
      return [moveMedia(part, place, index, move)];
    case "link":
      if (place === "user" && to.rules.links?.includes(part.kind)) return [{ ...part, source: undefined }];
      report(index, "as-text", `A linked ${part.kind} is now its URL: ${to.provider.name} cannot fetch it here.`);
      return [textPart(`[${part.kind} at ${part.url}]`)];
    case "other":
      report(index, "dropped", `The ${quote(part.kind)} block is dropped: only its own provider can read it.`);
      return part.isUpload ? [textPart(leftOut(part.kind, "it is stored with another provider"))] : [];
  }
}

function moveMedia(part: MediaPart, place: Place, index: number, move: Move): ContentPart {
  const kind = part.name ? `${part.label} ${quote(part.name)}` : part.label;
  // One provider has taken the file. Another's reader mends a damaged PDF too, but may refuse half an image.
  const read = readMedia(kind, part.mimeType, part.data, { mustBeWhole: !move.isRepair && part.label === "image" });
  if (typeof read === "string") return inPlaceOfMedia(read, index, move.report);
  if (place === "result" || (place === "user" && userCanSend(read, move)))
    return { type: "media", ...read, name: part.name };
  return inPlaceOfMedia(leftOut(read.label, NOT_SHOWN), index, move.report);
}

function userCanSend({ mimeType }: Media, { to }: Move): boolean {
  return [mimeType, mimeType.replace(/\/.*/, "/*")].some((type) => to.rules.mediaTypes.includes(type));
}

/** The line that stands for an image or a file, with its note. */
export function inPlaceOfMedia(text: string, index: number, report: OnHistoryNote): ContentPart {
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
