import { realpathSync } from "node:fs";
import { isAbsolute } from "node:path";
import manifest from "../../package.json" with { type: "json" };

/**
 * The words that start the proxy. They name this very copy and this Node, since a host's PATH often lacks both.
 * But npx may empty its cache, so a copy that runs from there is named by its version.
 */
export function proxyWords(): string[] {
  const script = realpathSync(process.argv[1] ?? "");
  if (/[/\\]_npx[/\\]/.test(script)) return ["npx", "-y", `toolwire@${manifest.version}`, "proxy"];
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
