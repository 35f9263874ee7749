import { providerOf } from "../../src/profile/profile.js";
import { hasName } from "../../src/tool/parse.js";
import type { Violation } from "../../src/wire/violations.js";
import { type ProviderName, profileFor } from "../providers.js";
import { schemaFaults } from "./schema.js";

/** One reason why one provider would refuse the request. */
export interface Rejection extends Violation {
  provider: ProviderName;
  /** The tool's name, its position if it has none, or `"*"` for the list as a whole. */
  tool: string;
  /** A JSON Pointer into its `inputSchema`. */
  path: string;
}

/** Why a provider would refuse a request that holds these tools as they are written. */
export function findRejections(tools: readonly unknown[], provider: ProviderName): Rejection[] {
  const { dialect } = providerOf(profileFor({ provider }));
  const { maxTools = Infinity, toolNames } = dialect;
  const rejections: Rejection[] = [];
  const reject = (tool: string, problem: string, fix: string, path = ""): void =>
    void rejections.push({ provider, tool, path, problem, fix });

  if (tools.length > maxTools) {
    reject("*", `${tools.length} tools are more than the ${maxTools} that a request takes`, "offer fewer at once");
  }
  const names = new Set<string>();
  for (const [index, tool] of tools.entries()) {
    if (!hasName(tool)) {
      reject(`(entry ${index + 1})`, "it is not a tool with a name", 'give it "name" and "inputSchema", or remove it');
      continue;
    }
    const { name, description, inputSchema } = tool;
    const rule = toolNames?.findLast((accepted) => !accepted.test(name));
    if (rule) reject(name, "the name is refused", `rename it to match ${rule.source}`);
    if (dialect.reservedNames?.includes(name)) reject(name, "the name is reserved", "rename it");
    if (names.has(name)) reject(name, "an earlier tool has the same name", "rename or remove one of them");
    names.add(name);
    if (typeof (description ?? "") !== "string") reject(name, "the description is not a string", "make it one");
    for (const { path, problem, fix } of schemaFaults(inputSchema, dialect)) reject(name, problem, fix, path);
  }
  return rejections;
}
