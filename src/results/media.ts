import { imageMeta } from "image-meta";
import { asString } from "../base/json.js";
import { type Content, leftOut, type Media, toBytes } from "./content.js";
import { countPages, IS_WHOLE } from "./formats.js";

/** The images that providers take, by `image-meta`'s names. Any other keeps its declared type, and is only named. */
const IMAGE_TYPES: Record<string, string> = {
  png: "image/png",
  jpg: "image/jpeg",
  gif: "image/gif",
  webp: "image/webp",
};

const PDF = "application/pdf";

const TEXT_TYPE = /^text\/|^application\/(?:.*[+-])?(?:json[l5]?|ndjson|xml|yaml|toml|javascript|typescript|sql|sh)$/;

/** The opening of a data URL that holds base64. Its group is the media type. */
export const DATA_URL = /^\s*data:([^,]{0,200});base64,/i;

/**
 * Reads base64 that a server declared as `declared`. `kind` opens its label. An image is typed by its own bytes, text
 * becomes text, and what is neither as it claims becomes a line that says so. A history's media need not be
 * whole, since a provider has taken them already.
 */
export function readMedia(kind: string, declared: unknown, given: unknown, { mustBeWhole = false } = {}): Content {
  const [opening = "", typeInUrl] = DATA_URL.exec(asString(given) ?? "") ?? [];
  const fullType = typeInUrl || asString(declared) || "";
  const mimeType = /^[\w.+/-]{1,100}/.exec(fullType)?.[0].toLowerCase() ?? "";
  const label = `${kind} (${mimeType || "unknown type"})`;
  const binary = fromBase64(asString(given)?.slice(opening.length) ?? "");
  if (binary === "") return `[${label} with no data]`;
  if (binary === undefined) return leftOut(label, "its data is not base64");

  // Written anew, since providers refuse line breaks and missing padding.
  const data = btoa(binary);
  const bytes = toBytes(binary);
  const found = readImage(bytes);
  if (mustBeWhole && !found && mimeType === PDF && !binary.slice(0, 1024).includes("%PDF-")) {
    return leftOut(label, "its data is not a PDF");
  }
  const media = found
    ? { ...found, data, label: `${kind} (${found.mimeType})` }
    : mimeType === PDF && { mimeType, data, label, pages: countPages(binary) };
  if (media)
    return mustBeWhole && !IS_WHOLE[media.mimeType]?.(binary)
      ? leftOut(media.label, "its data is cut short or damaged")
      : media;
  if (Object.values(IMAGE_TYPES).includes(mimeType)) return leftOut(label, "its data is not an image of that type");
  if (!TEXT_TYPE.test(mimeType)) return { mimeType, data, label };
  const text = toText(bytes, /charset="?([\w-]+)/i.exec(fullType)?.[1]);
  return text === undefined ? leftOut(label, "its data is not text in its character set") : `[${kind}]\n${text}`;
}

/** Media that stay as they are, with as much as their bytes tell of their size. */
export function measureMedia(media: Media): Media {
  const read = readMedia("", media.mimeType, media.data);
  return typeof read === "string" ? media : { ...read, ...media };
}

function fromBase64(text: string): string | undefined {
  try {
    return atob(text.replaceAll("-", "+").replaceAll("_", "/"));
  } catch {
    return undefined;
  }
}

function readImage(bytes: Uint8Array): Pick<Media, "mimeType" | "image"> | undefined {
  try {
    const { type = "", width, height, animated = false } = imageMeta(bytes);
    const mimeType = IMAGE_TYPES[type];
    return mimeType && width > 0 && height > 0 ? { mimeType, image: { width, height, animated } } : undefined;
  } catch {
    return undefined;
  }
}

function toText(bytes: Uint8Array, charset = "utf-8"): string | undefined {
  try {
    return new TextDecoder(charset, { fatal: true }).decode(bytes);
  } catch {
    return undefined;
  }
}
