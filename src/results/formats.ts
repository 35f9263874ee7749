// What a file's own structure says, short of decoding it. Each takes the bytes as `atob` gives them. Providers decode
// what they are sent, and refuse the whole request for a file that was cut short. Bytes after its end do no harm.

/** By media type: whether a file reaches its end mark. */
export const IS_WHOLE: Record<string, (file: string) => boolean> = {
  "image/png"(file) {
    let at = 8;
    while (at < file.length && !file.startsWith("IEND", at + 4)) at += 12 + numberAt(file, at, at + 1, at + 2, at + 3);
    return at + 12 <= file.length;
  },
  "image/jpeg"(file) {
    // The segments before the scan are skipped, since one may hold a thumbnail with an end mark of its own.
    let at = 2;
    while (file[at] === "\xff" && file[at + 1] !== "\xda" && file[at + 1] !== "\xd9") {
      at += file[at + 1] === "\xff" ? 1 : 2 + numberAt(file, at + 2, at + 3);
    }
    return file.includes("\xff\xd9", at);
  },
  "image/gif"(file) {
    const paletteLength = (flags: number): number => (flags & 0x80 ? 6 << (flags & 7) : 0);
    let at = 13 + paletteLength(numberAt(file, 10));
    let block: string | undefined;
    while (file[at] === "!" || file[at] === ",") {
      block = file[at];
      at += block === "!" ? 2 : 11 + paletteLength(numberAt(file, at + 9));
      while (numberAt(file, at) > 0) at += 1 + numberAt(file, at);
      at++;
    }
    // Decoders do without the end mark after a whole frame, and some real files lack it.
    return file[at] === ";" || (block === "," && at <= file.length);
  },
  "image/webp": (file) => 8 + numberAt(file, 7, 6, 5, 4) <= file.length,
  "application/pdf"(file) {
    // A linearized or updated file has earlier end marks, with more objects after them.
    const end = file.lastIndexOf("%%EOF");
    return end >= 0 && !file.includes(" obj", end);
  },
};

/** The number that the bytes at these places make, the highest first. Past the file's end it is 0. */
function numberAt(file: string, ...places: number[]): number {
  return places.reduce((number, place) => number * 256 + (file.charCodeAt(place) || 0), 0);
}

/** The count in the latest root of a PDF's page tree, unless that is compressed. */
export function countPages(file: string): number | undefined {
  const root = file
    .split("endobj")
    .findLast((object) => /\/Type\s*\/Pages\b/.test(object) && !object.includes("/Parent"));
  const count = /\/Count\s+(\d+)\s*[/>]/.exec(root ?? "")?.[1];
  return count === undefined ? undefined : Number(count);
}
