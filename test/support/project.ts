import { join } from "node:path";
import { fileURLToPath } from "node:url";

import manifest from "../../package.json" with { type: "json" };

export const root = fileURLToPath(new URL("../..", import.meta.url));
export const inProject = (path: string) => join(root, path);

/** All that users can import, such as `toolwire/providers`. */
export const ENTRY_POINTS = Object.keys(manifest.exports)
  .filter((path) => path !== "./package.json")
  .map((path) => `toolwire${path.slice(1)}`);
