import { randomUUID } from "node:crypto";
import { chmodSync, chownSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";

/** A reader, or a crash, finds the old file or the new one, and never half. At no time can others read more than `mode` says. */
export function writeAtomically(
  path: string,
  data: string | Uint8Array,
  { mode, uid, gid }: { mode: number; uid?: number; gid?: number },
): void {
  const temporary = `${path}.${randomUUID()}.tmp`;
  try {
    writeFileSync(temporary, data, { flag: "wx", mode: 0o600, flush: true });
    const made = statSync(temporary);
    if (uid !== undefined && gid !== undefined && (made.uid !== uid || made.gid !== gid))
      chownSync(temporary, uid, gid);
    chmodSync(temporary, mode);
    renameSync(temporary, path);
  } finally {
    rmSync(temporary, { force: true });
  }
}
