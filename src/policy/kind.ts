import { verbsIn } from "./verbs.js";

/** What a tool does to its server's data. It decides what a placeholder means. */
export type ToolKind = "read" | "create" | "write";

interface Hints {
  readOnlyHint?: boolean | undefined;
  destructiveHint?: boolean | undefined;
}

/** Steers placeholders only, and is no permission check. In doubt a tool is a write, where the least is dropped. */
export function toolKind(name: string, hints: Hints | undefined): ToolKind {
  const { verb, secondWrite } = verbsIn(name);
  if (secondWrite === "sure") return "write";
  if (hints?.readOnlyHint === true && (verb === "read" || verb === "unknown")) return "read";
  if (secondWrite === "maybe") return "write";
  const isUnmarked = typeof hints?.readOnlyHint !== "boolean" && hints?.destructiveHint !== true;
  if (verb === "read" && isUnmarked) return "read";
  return verb === "create" ? "create" : "write";
}
