import { crc32, deflateSync } from "node:zlib";

function chunk(name: string, body: Buffer) {
  const bytes = Buffer.concat([Buffer.alloc(4), Buffer.from(name), body, Buffer.alloc(4)]);
  bytes.writeUInt32BE(body.length);
  bytes.writeUInt32BE(crc32(bytes.subarray(4, -4)), bytes.length - 4);
  return bytes;
}

/** A whole black PNG, in base64. `padding` makes the file larger by that many bytes. */
export function png(width = 1, height = 1, padding = 0) {
  const header = Buffer.from([0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 0, 0, 0]);
  header.writeUInt32BE(width);
  header.writeUInt32BE(height, 4);
  return Buffer.concat([
    Buffer.from("89504e470d0a1a0a", "hex"),
    chunk("IHDR", header),
    chunk("IDAT", deflateSync(Buffer.alloc((Math.ceil(width / 8) + 1) * height))),
    ...(padding > 0 ? [chunk("paDd", Buffer.alloc(padding))] : []),
    chunk("IEND", Buffer.alloc(0)),
  ]).toString("base64");
}

/** A GIF of one pixel, in base64. */
export function gif(frames = 1) {
  const frame = "21f904000a0000002c0000000001000100000202440100";
  return Buffer.from(`47494638396101000100800000000000ffffff${frame.repeat(frames)}3b`, "hex").toString("base64");
}

export const PNG = png();

/** The segments of a JPEG of one pixel, up to its size. */
export const JPEG = Buffer.from(
  "ffd8ffe000104a46494600010100000100010000ffc0000b080001000101011100ffd9",
  "hex",
).toString("base64");

/** A lossless WebP of two by two pixels, in base64. */
export const WEBP = "UklGRhwAAABXRUJQVlA4TA8AAAAvAUAAAAcQ/Y/+ByKi/wEA";

/** A PDF of empty pages, in base64. It has no table of offsets, which readers make anew. */
export function pdf(pages = 1) {
  const kids = Array.from({ length: pages }, (_, index) => `${index + 3} 0 R`);
  const objects = [
    "<</Type/Catalog/Pages 2 0 R>>",
    `<</Type/Pages/Kids[${kids.join(" ")}]/Count ${pages}>>`,
    ...kids.map(() => "<</Type/Page/Parent 2 0 R/MediaBox[0 0 9 9]>>"),
  ];
  const body = objects.map((object, index) => `${index + 1} 0 obj\n${object}\nendobj\n`).join("");
  return btoa(`%PDF-1.4\n${body}trailer\n<</Root 1 0 R>>\n%%EOF\n`);
}

export const PDF = pdf();
