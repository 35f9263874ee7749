// Rules on images and files: where they may stand, of which types, how large and how many.
import { everyBlock, ofKind } from "./view.js";

const bytesOf = (data) => (typeof data === "string" ? Buffer.from(data, "base64") : Buffer.from(data));
const OPENINGS = { png: /^\x89PNG/, jpeg: /^\xff\xd8\xff/, gif: /^GIF8/, webp: /^RIFF....WEBP/s };

export function* placeRules({ api, turns, isOpenai, isClaude, model }) {
  const all = ofKind(everyBlock(turns), "media");
  const inResults = ofKind(everyBlock(turns), "result").flatMap(({ inner }) => ofKind(inner, "media"));
  if (turns.some(({ role, blocks }) => role !== "user" && ofKind(blocks, "media").length > 0)) {
    yield "media outside a user's message";
  }
  if (api === "chat" && isOpenai && inResults.length > 0) yield "media in a tool message";
  for (const { form, type, source } of all) {
    const isSound = form === "audio" || /^audio\//.test(type);
    if (isSound && (isClaude || (isOpenai && !/audio/.test(model)))) yield "media type";
    if (form === "video" && isClaude) yield "media type";
    if (form === "image" && type && !/^image\/(png|jpeg|webp|gif|hei[cf])$/.test(type)) yield "media type";
    if (source?.s3Location && isClaude) yield "media source";
  }
  if (api !== "converse") return;
  if (/nova/.test(model) && inResults.some(({ form, type }) => form === "video" || type === "application/pdf")) {
    yield "media type";
  }
  const names = all.flatMap(({ name }) => name ?? []);
  const isLegal = (name) => /^[a-z\d()[\]-]+( [a-z\d()[\]-]+)*$/i.test(name);
  if (new Set(names).size < names.length || !names.every(isLegal)) yield "document name";
  for (const turn of turns) {
    const count = (form, blocks) => blocks.filter((block) => block.form === form).length;
    if (count("image", everyBlock([turn])) > 20 || count("document", everyBlock([turn])) > 5) yield "too many media";
    if (count("document", turn.blocks) === 0) continue;
    if (ofKind(turn.blocks, "text").length === 0) yield "document without text";
  }
}

/** These read the files themselves, which a recording has cut short. */
export function* fileRules({ api, turns, media: limits, isClaude, isRecording }) {
  const all = ofKind(everyBlock(turns), "media");
  const images = all.filter(({ form }) => form === "image").length;
  if (images > limits.images) yield "too many media";
  if (isRecording) return;
  let sent = 0;
  for (const { form, type, data } of all.filter(({ data }) => data !== undefined)) {
    if ((api === "converse") !== data instanceof Uint8Array) {
      yield "bytes";
      continue;
    }
    const bytes = bytesOf(data);
    sent += (bytes.length * 4) / 3;
    if (form === "image")
      yield* imageRules(bytes, type, isClaude && images > 20 ? { ...limits, pixels: 2000 } : limits);
    if (type !== "application/pdf") continue;
    if (bytes.length > limits.pdfBytes) yield "large file";
    if (bytes.toString("latin1").match(/\/Type\s*\/Page\b/g)?.length > limits.pages) yield "too many pages";
  }
  if (sent > limits.requestBytes) yield "large request";
}

function* imageRules(bytes, type, limits) {
  const format = type.replace("image/", "");
  if (OPENINGS[format]?.test(bytes.toString("latin1", 0, 12)) === false) return yield "image of another type";
  if (bytes.length > limits.imageBytes) yield "large file";
  if (format !== "png") return;
  if (!bytes.subarray(-12).includes("IEND")) return yield "half an image";
  if (Math.max(bytes.readUInt32BE(16), bytes.readUInt32BE(20)) > limits.pixels) yield "too many pixels";
}
