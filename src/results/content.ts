/** An image, a sound or a file in a tool's result. */
export interface Media {
  mimeType: string;
  /** Base64. */
  data: string;
  /** What it is, for a provider that cannot take it: `image (image/png)`. */
  label: string;
  /** Of an image, as its own bytes give it. */
  image?: { width: number; height: number; animated: boolean };
  /** Of a PDF, where they can be counted. */
  pages?: number | undefined;
}

/** A piece of a tool's result, in no provider's shape yet. */
export type Content = string | Media;

/** What the model reads in place of an empty result. */
export const NO_OUTPUT = "(no output)";

/** Why a piece of media of the wrong type is left out. */
export const NOT_SHOWN = "it cannot be shown here";

/** Some APIs take no file without a name, and a result's has none. */
export const PDF_NAME = "result.pdf";

/** An MCP result that holds one text. */
export function textResult(
  text: string,
  isError = false,
): { content: { type: "text"; text: string }[]; isError?: true } {
  return { content: [{ type: "text", text }], ...(isError && { isError }) };
}

/** The line that stands in for a piece of media, so that the model knows of it. */
export function leftOut(label: string, reason: string): string {
  return `[${label} left out: ${reason}]`;
}

/** The same content, with media of any other type named in the text. */
export function keepMedia(content: readonly Content[], mimeTypes: readonly string[]): Content[] {
  return content.map((piece) =>
    typeof piece === "string" || mimeTypes.includes(piece.mimeType) ? piece : leftOut(piece.label, NOT_SHOWN),
  );
}

/** All the text, with each piece of media named in its place. */
export function textOf(content: readonly Content[]): string {
  return content.map((piece) => (typeof piece === "string" ? piece : `[${piece.label} attached]`)).join("\n");
}

/** The pieces that are not text. */
export function mediaOf(content: readonly Content[]): Media[] {
  return content.filter((piece) => typeof piece !== "string");
}

/** How OpenAI takes a file's bytes. */
export function dataUrl({ mimeType, data }: Media): string {
  return `data:${mimeType};base64,${data}`;
}

/** In pieces, since a function takes only so many arguments. */
export function base64Of(bytes: Uint8Array): string {
  let binary = "";
  for (let at = 0; at < bytes.length; at += 8192) binary += String.fromCharCode(...bytes.subarray(at, at + 8192));
  return btoa(binary);
}

/** The bytes of what `atob` gives. `Uint8Array.from` is much slower. */
export function toBytes(binary: string): Uint8Array {
  const bytes = new Uint8Array(binary.length);
  for (let index = 0; index < bytes.length; index++) bytes[index] = binary.charCodeAt(index);
  return bytes;
}
