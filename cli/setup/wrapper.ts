import { realpathSync } from "node:fs";
import { isAbsolute } from "node:path";
import manifest from "../../package.json" with { type: "json" };

/** Where npx, `pnpm dlx`, `yarn dlx` and bunx keep a package for a while. */
const CACHES = /[/\\](?:_npx|dlx(?:-\d+)?|bunx-[^/\\]+)[/\\]/;

/**
 * The words that start the proxy. They name this very copy and this Node, since a host's PATH often lacks both.
 * But a cache may be emptied, so a copy that runs from one is named by its version.
 */
export function proxyWords(): string[] {
  const script = realpathSync(process.argv[1] ?? "");
  if (CACHES.test(script)) return ["npx", "-y", `toolwire@${manifest.version}`, "proxy"];
  // A host would take these for the start of a variable.
  if (/[${%]/.test(process.execPath + script)) throw new Error("The path of Node or of toolwire has $, { or % in it.");
  return [process.execPath, script, "proxy"];
}

/** How many of these words `setup` put before the server's own, with the flags that were added since. */
export function wrapperLength(words: readonly unknown[]): number {
  const [first, second = "", third = ""] = words.map(String);
  const isCopy = second === proxyWords()[1] || /[/\\]toolwire[/\\]dist[/\\]cli\.js$/.test(second);
  const isOurs =
    first === "npx"
      ? second === "-y" && /^toolwire@\d/.test(third) && words[3] === "proxy"
      : isAbsolute(second) && isCopy && third === "proxy";
  return isOurs && words.at(-1) !== "--" ? words.indexOf("--") + 1 : 0;
}
