// What each vendor's guide to images and files allows. Where its copies or platforms differ, the lowest figure stands.

import type { MediaLimits } from "../src/results/media-limits.js";

/** The types of media that most APIs take. */
export const IMAGES = ["image/png", "image/jpeg", "image/gif", "image/webp"];
export const IMAGES_AND_PDF = /* @__PURE__ */ IMAGES.concat("application/pdf");

/** From OpenAI's guides "Images and vision" and "File inputs". */
export const OPENAI_MEDIA: MediaLimits = {
  // "requires N patches after processing, exceeding the limit of 30000"
  patches: { side: 32, count: 30_000 },
  stillGifsOnly: true,
  images: 500,
  totalBytes: 37_500_000, // 50 MB of base64
};

/** From Anthropic's guides "Vision" and "PDF support". */
export const ANTHROPIC_MEDIA: MediaLimits = {
  // "image exceeds 5 MB maximum", counted in base64. Anthropic's own platform takes twice that.
  imageBytes: 3.75 * 1024 * 1024,
  // "image dimensions exceed max allowed size"
  side: 8000,
  manyImages: { above: 20, side: 2000 },
  // "Image does not match the provided media type"
  checksType: true,
  images: 100,
  totalPages: 100, // 600 with a context of a million tokens
  totalBytes: 24_000_000, // a request of 32 MB
};

/** From Google's guides to image and document understanding, for the Gemini API and Vertex. */
export const GEMINI_MEDIA: MediaLimits = {
  imageBytes: 7_000_000,
  images: 3600,
  pages: 1000,
  totalBytes: 15_000_000, // a request of 20 MB
};

/** From the notes on `Message` in the Bedrock Runtime API. */
export const BEDROCK_MEDIA: MediaLimits = {
  imageBytes: 3_750_000,
  side: 8000,
  images: 20,
  fileBytes: 4_500_000,
  files: 5,
};

/** Claude keeps its own rules on pages and types there. */
export const BEDROCK_CLAUDE_MEDIA: MediaLimits = { ...BEDROCK_MEDIA, totalPages: 100, checksType: true };
