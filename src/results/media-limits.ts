import { type Content, leftOut, type Media } from "./content.js";

/** What a provider takes of media. A refused result stays in the history, so every later request would fail too. */
export interface MediaLimits {
  textOnly?: boolean;
  /** Of one image. Bytes are counted before base64. */
  imageBytes?: number;
  /** The pixels along an image's longer side. */
  side?: number;
  /** How many squares of `side` pixels may cover an image. */
  patches?: { side: number; count: number };
  stillGifsOnly?: boolean;
  /** An image that is declared as another type than it has is refused. */
  checksType?: boolean;
  /** Of one piece that is no image. */
  fileBytes?: number;
  /** Of one PDF. */
  pages?: number;
  /** How many of each kind one request may hold. */
  images?: number;
  files?: number;
  /** A lower `side`, for every image of a request that has more than `above`. */
  manyImages?: { above: number; side: number };
  totalPages?: number;
  totalBytes?: number;
}

/** The limits of a provider's model, or else those of its API. */
export function mediaLimitsOf(provider: {
  textOnly?: boolean | undefined;
  mediaLimits?: MediaLimits | undefined;
  envelope: { mediaLimits?: MediaLimits | undefined };
}): MediaLimits {
  return provider.textOnly ? { textOnly: true } : (provider.mediaLimits ?? provider.envelope.mediaLimits ?? {});
}

/**
 * Gives a function that passes media within the limits, and turns the rest into a line that says why. It counts what it
 * has passed, so one serves one request. Given a history's media from the newest back, it leaves out the oldest.
 */
export function mediaFilter(limits: MediaLimits = {}): (piece: Content) => Content {
  let passed: Totals = { images: 0, files: 0, pages: 0, bytes: 0, side: 0 };
  return (piece) => {
    if (typeof piece === "string") return piece;
    const kind = isImage(piece) ? "images" : "files";
    const totals = {
      ...passed,
      [kind]: passed[kind] + 1,
      pages: passed.pages + (piece.pages ?? 0),
      bytes: passed.bytes + bytesOf(piece),
      side: Math.max(passed.side, sideOf(piece)),
    };
    const reason = faultAlone(piece, limits) ?? faultTogether(kind, totals, limits);
    if (reason) return leftOut(piece.label, reason);
    passed = totals;
    return piece;
  };
}

type Totals = Record<"images" | "files" | "pages" | "bytes" | "side", number>;

function faultAlone(media: Media, limits: MediaLimits): string | undefined {
  if (limits.textOnly) return "this model takes only text";
  const { image, pages = 0 } = media;
  const maxPages = limits.pages ?? limits.totalPages ?? Infinity;
  if (pages > maxPages) return `it is too long, at ${pages} pages where the limit is ${maxPages}`;
  const { side = Infinity, patches, stillGifsOnly } = limits;
  const maxBytes = (isImage(media) ? limits.imageBytes : limits.fileBytes) ?? Infinity;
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

function faultTogether(kind: "images" | "files", totals: Totals, limits: MediaLimits): string | undefined {
  const { manyImages, totalPages = Infinity, totalBytes = Infinity } = limits;
  const isCrowded = kind === "images" && manyImages && totals.side > manyImages.side;
  const maxCount = (isCrowded ? manyImages.above : limits[kind]) ?? Infinity;
  if (totals[kind] > maxCount) return `no more than ${maxCount} such ${kind} can be shown at once`;
  if (totals.pages > totalPages) return `no more than ${totalPages} pages can be shown at once`;
  return totals.bytes > totalBytes ? `no more than ${totalBytes} bytes of media can be shown at once` : undefined;
}

function isImage({ mimeType }: Media): boolean {
  return mimeType.startsWith("image/");
}

function bytesOf({ data }: Media): number {
  return (data.length / 4) * 3 - (data.endsWith("==") ? 2 : data.endsWith("=") ? 1 : 0);
}

function sideOf({ image }: Media): number {
  return image ? Math.max(image.width, image.height) : 0;
}
