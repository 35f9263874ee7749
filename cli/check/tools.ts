import { freeName } from "../../src/base/text.js";
import { providerOf } from "../../src/profile/profile.js";
import { hasName } from "../../src/tool/parse.js";
import { type Dialect, undisputed } from "../../src/wire/dialect.js";
import { plainKey } from "../../src/wire/violations.js";
import { type ProviderFlags, type ProviderName, profileFor } from "../command/providers.js";
import { type Fault, fixFor, type Rejection } from "./rules.js";
import { schemaFaults } from "./schema.js";

type ToolFault = Fault & Pick<Rejection, "tool">;

/** Why a provider would refuse a request that holds these tools as they are written. */
export function findRejections(
  tools: readonly unknown[],
  provider: ProviderName,
  flags: ProviderFlags = {},
): Rejection[] {
  const rules = providerOf(profileFor({ ...flags, provider }));
  const dialect = rules.knownDialect ?? rules.dialect;
  const keyOf = ({ tool, path, problem }: ToolFault): string => JSON.stringify([tool, path, problem]);
  const certain = new Set(faultsIn(tools, undisputed(dialect)).map(keyOf));
  return faultsIn(tools, dialect).map((fault) => ({ provider, ...fault, disputed: !certain.has(keyOf(fault)) }));
}

function faultsIn(tools: readonly unknown[], dialect: Dialect): ToolFault[] {
  const { maxTools = Infinity, toolNames, reservedNames } = dialect;
  const faults: ToolFault[] = [];
  const add = (rule: Fault["rule"], tool: string, problem: string, fix: string, path = ""): unknown =>
    faults.push({ tool, path, problem, fix, rule });

  if (tools.length === 0)
    add("no-tools", "*", "there are no tools", "see that the server registers them before it connects");
  const tooMany = `${tools.length} tools are more than the ${maxTools} that a request takes`;
  if (tools.length > maxTools) add("tool-count", "*", tooMany, "offer fewer at once");
  const allNames = new Set(tools.filter(hasName).map(({ name }) => name));
  // Every provider takes a name that is a plain key and starts with a letter.
  const rename = (name: string): string =>
    `rename it to "${freeName(plainKey(name).replace(/^_/, "tool_"), (wanted) => allNames.has(wanted))}"`;
  const seen = new Set<string>();
  for (const [index, tool] of tools.entries()) {
    if (!hasName(tool)) {
      const fix = 'give it "name" and "inputSchema", or remove it';
      add("invalid-tool", `(entry ${index + 1})`, "it is not a tool with a name", fix);
      continue;
    }
    const { name, description, inputSchema } = tool;
    if (toolNames?.some((rule) => !rule.test(name))) add("tool-name", name, "the name is refused", rename(name));
    if (reservedNames?.includes(name)) add("tool-name", name, "the name is reserved", rename(`run_${name}`));
    if (seen.has(name))
      add("duplicate-name", name, "an earlier tool has the same name", "rename or remove one of them");
    seen.add(name);
    if (typeof (description ?? "") !== "string")
      add("invalid-tool", name, "the description is not a string", "make it one");
    for (const fault of schemaFaults(inputSchema, dialect))
      add(fault.rule, name, fault.problem, fixFor(fault, inputSchema), fault.path);
  }
  return faults;
}
