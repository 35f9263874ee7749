import { accessSync, constants, readFileSync, realpathSync, statSync } from "node:fs";
import { getBOMEncoding } from "@exodus/bytes/encoding-lite.js";
import { writeAtomically } from "../input/atomic.js";

/** Throws if to replace the file would go against its permissions, or part it from another name that it has. */
export function requireReplaceable(path: string): void {
  const stats = statSync(path);
  if (!stats.isFile()) throw new Error("it is not a regular file.");
  if (stats.nlink > 1) throw new Error("it has hard links, which a new file would not share.");
  if (!(stats.mode & 0o222)) throw new Error("it is read-only.");
  accessSync(path, constants.W_OK);
}

/** Replaces a file that held `before`, in its own encoding, behind any symbolic link. Gives the path of the backup. */
export function save(path: string, before: Buffer, text: string): string {
  const [stats, backup] = [statSync(path), `${path}.toolwire.bak`];
  const encoding = getBOMEncoding(before);
  const bytes = Buffer.from(encoding ? `\ufeff${text}` : text, encoding?.startsWith("utf-16") ? "utf16le" : "utf8");
  if (encoding === "utf-16be") bytes.swap16();
  writeAtomically(backup, before, stats);
  // Some hosts write their file all the time that they run.
  if (!readFileSync(path).equals(before)) throw new Error("another program has just changed it. Try again.");
  writeAtomically(realpathSync(path), bytes, stats);
  return backup;
}
