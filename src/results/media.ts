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
  const base64 = asString(given)?.slice(opening.length) ?? "";
  const binary = attempt(() => atob(base64.replaceAll("-", "+").replaceAll("_", "/")));
  if (binary === "") return `[${label} with no data]`;
  if (binary === undefined) return leftOut(label, "its data is not base64");

  // Written anew, since providers refuse line breaks and missing padding.
  const data = btoa(binary);
  const bytes = toBytes(binary);
  const { type = "", width = 0, height = 0, animated = false } = attempt(() => imageMeta(bytes)) ?? {};
  const whole = (media: Media): Content =>
    mustBeWhole && !IS_WHOLE[media.mimeType]?.(binary)
      ? leftOut(media.label, "its data is cut short or damaged")
      : media;

  const imageType = IMAGE_TYPES[type];
  if (imageType && width > 0 && height > 0)
    return whole({ mimeType: imageType, image: { width, height, animated }, data, label: `${kind} (${imageType})` });
  if (mimeType === PDF) {
    if (mustBeWhole && !binary.slice(0, 1024).includes("%PDF-")) return leftOut(label, "its data is not a PDF");
    return whole({ mimeType, data, label, pages: countPages(binary) });
  }
  if (Object.values(IMAGE_TYPES).includes(mimeType)) return leftOut(label, "its data is not an image of that type");
  if (!TEXT_TYPE.test(mimeType)) return { mimeType, data, label };
  const charset = /charset="?([\w-]+)/i.exec(fullType)?.[1] ?? "utf-8";
  const text = attempt(() => new TextDecoder(charset, { fatal: true }).decode(bytes));
  return text === undefined ? leftOut(label, "its data is not text in its character set") : `[${kind}]\n${text}`;
}

/** Media that stay as they are, with as much as their bytes tell of their size. */
export function measureMedia(media: Media): Media {
  const read = readMedia("", media.mimeType, media.data);
  return typeof read === "string" ? media : { ...read, ...media };
}

/** What a decoder gives, or `undefined` where it throws. */
function attempt<Value>(decode: () => Value): Value | undefined {
  try {
    return decode();
  } catch {
    return undefined;
  }
}
