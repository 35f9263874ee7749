import { ToolwireError } from "../../src/base/errors.js";
import type { McpTool } from "../../src/base/mcp.js";
import { quote } from "../../src/base/text.js";
import { createToolset } from "../../src/index.js";
import { type Profile, providerOf, type WireTool } from "../../src/profile/profile.js";
import { type Probe, plainTool, probesOf } from "./probes.js";

/** A probe as the `tools` of its two requests. */
export interface PlannedProbe extends Probe {
  /** In the API's envelope, and otherwise as written. */
  raw: unknown[];
  /** Or what toolwire throws instead, as it does on too many tools. */
  converted: unknown[] | ToolwireError;
}

/** All that is to be sent for a profile, or for the `wanted` of its rules: first `plain`, which breaks none. */
export function planFor(profile: Profile, wanted?: string[]): { plain: unknown[]; probes: PlannedProbe[] } {
  const { envelope, dialect, strictDialect, strict = false } = providerOf(profile);
  const rules = strict ? strictDialect : dialect;
  if (typeof rules !== "object") throw new Error(`There are no strict rules to probe. ${rules ?? ""}`);

  const asWritten = (tools: McpTool[]): unknown[] =>
    envelope.list(
      tools.map(({ name, description, inputSchema }) =>
        envelope.define({ name, description, parameters: inputSchema, strict } as WireTool),
      ),
    );
  const all = probesOf(rules);
  const names: string[] = [...new Set(all.map(({ rule }) => rule))];
  const stray = wanted?.find((rule) => !names.includes(rule));
  if (stray !== undefined) throw new Error(`This profile has no rule ${quote(stray)}. It has ${names.join(", ")}.`);
  const probes = all
    .filter(({ rule }) => wanted?.includes(rule) ?? true)
    .map((probe) => ({ ...probe, raw: asWritten(probe.tools), converted: convert(probe.tools, profile) }));
  return { plain: asWritten([plainTool(rules)]), probes };
}

function convert(tools: McpTool[], profile: Profile): PlannedProbe["converted"] {
  try {
    return createToolset(tools, profile).tools;
  } catch (error) {
    if (error instanceof ToolwireError) return error;
    throw error;
  }
}
