import { type Content, leftOut, type Media } from "./content.js";

/** What a provider takes of media. A refused result stays in the history, so every later request would fail too. */
export interface MediaLimits {
  /** Of one image. Bytes are counted before base64. */
  imageBytes?: number;
  /** The pixels along an image's longer side. */
  side?: number;
  /** How many squares of `side` pixels may cover an image. */
  patches?: { side: number; count: number };
  stillGifsOnly?: boolean;
  /** Of one piece that is no image. */
  fileBytes?: number;
  /** How many of each kind one request may hold. */
  images?: number;
  files?: number;
  /** A lower `side`, for every image of a request that has more than `above`. */
  manyImages?: { above: number; side: number };
  totalBytes?: number;
}

/**
 * Gives a function that passes media within the limits, and turns the rest into a line that says why. It counts what it
 * has passed, so one serves one reply.
 */
export function mediaFilter(limits: MediaLimits = {}): (piece: Content) => Content {
  const passed: Media[] = [];
  return (piece) => {
    if (typeof piece === "string") return piece;
    const reason = faultAlone(piece, limits) ?? faultTogether(piece, [...passed, piece], limits);
    if (reason) return leftOut(piece.label, reason);
    passed.push(piece);
    return piece;
  };
}

function faultAlone(media: Media, limits: MediaLimits): string | undefined {
  const { image } = media;
  const { side = Infinity, patches, stillGifsOnly } = limits;
  const maxBytes = (image ? limits.imageBytes : limits.fileBytes) ?? Infinity;
  if (bytesOf(media) > maxBytes) return `it is too large, at ${bytesOf(media)} bytes where the limit is ${maxBytes}`;
  if (!image) return undefined;
  const { width, height, animated } = image;
  const tooLarge = `it is too large, at ${width} by ${height} pixels`;
  if (sideOf(media) > side) return `${tooLarge} where the limit is ${side} a side`;
  if (patches && Math.ceil(width / patches.side) * Math.ceil(height / patches.side) > patches.count) {
    return `${tooLarge} where the limit is about ${patches.count * patches.side ** 2} in all`;
  }
  return stillGifsOnly && animated && media.mimeType === "image/gif"
    ? "an animated GIF cannot be shown here"
    : undefined;
}

function faultTogether({ image }: Media, all: Media[], limits: MediaLimits): string | undefined {
  const { manyImages, totalBytes = Infinity } = limits;
  const kind = image ? "images" : "files";
  const alike = all.filter((other) => !other.image === !image);
  const isCrowded = manyImages && alike.some((other) => sideOf(other) > manyImages.side);
  const maxCount = (isCrowded ? manyImages.above : limits[kind]) ?? Infinity;
  if (alike.length > maxCount) return `no more than ${maxCount} such ${kind} can be shown at once`;
  const bytes = all.reduce((sum, other) => sum + bytesOf(other), 0);
  return bytes > totalBytes ? `no more than ${totalBytes} bytes of media can be shown at once` : undefined;
}

function bytesOf({ data }: Media): number {
  return (data.length / 4) * 3 - (data.endsWith("==") ? 2 : data.endsWith("=") ? 1 : 0);
}

function sideOf({ image }: Media): number {
  return image ? Math.max(image.width, image.height) : 0;
}
