// What real providers took of tool definitions and choices.
import { describe, expect, it } from "vitest";
import { schemaFaults } from "../../cli/check/schema.js";
import { providerOf } from "../../src/profile/profile.js";
import { undisputed } from "../../src/wire/dialect.js";
import { definitionsIn, fieldsOf } from "../support/profiles.js";
import { hasData } from "../support/shared-data.js";
import { profileOf, recordings, toolsetFor, toolsOf } from "./recordings.js";

const accepted = hasData ? recordings().filter(({ request, status }) => request && status === 200) : [];

function choiceOf({ request }) {
  const given = request.tool_choice ?? request.toolConfig?.toolChoice ?? "auto";
  const name = given.name ?? (given.function ?? given.tool)?.name;
  const mode = typeof given === "string" ? given : (given.type ?? Object.keys(given)[0]);
  return name ? { name } : { auto: "auto", none: "none", any: "required", required: "required" }[mode];
}

describe.skipIf(!hasData)("recorded requests", () => {
  it("no tool that was accepted is left out, and none that was strict on Claude loses that", () => {
    const lines = accepted.filter((line) => toolsOf(line).length > 0);
    expect(lines.length).toBeGreaterThan(500);
    for (const line of lines) {
      const [tools, sent] = [toolsOf(line), definitionsIn(toolsetFor(line).tools).map(fieldsOf)];
      expect(sent.length, line.id).toBe(tools.length);
      if (line.api !== "anthropic" && line.api !== "converse") continue;
      expect(
        tools.filter(({ strict }, at) => strict && !sent[at].strict),
        line.id,
      ).toEqual([]);
    }
  });

  it("no choice that was accepted throws", () => {
    const lines = accepted.filter((line) => {
      const choice = choiceOf(line);
      return choice && choice !== "auto" && toolsOf(line).some(({ name }) => name === (choice.name ?? name));
    });
    expect(lines.length).toBeGreaterThan(100);
    for (const line of lines) expect(() => toolsetFor(line).choice(choiceOf(line)), line.id).not.toThrow();
  });

  it("toolwire check finds no undisputed fault in a schema that was accepted", () => {
    // Ollama refuses nothing. What is found for it, it drops.
    const found = accepted
      .filter(({ vendor }) => vendor !== "ollama")
      .flatMap((line) => {
        const { dialect, knownDialect = dialect } = providerOf(profileOf(line));
        return toolsOf(line)
          .flatMap(({ inputSchema }) => schemaFaults(inputSchema, undisputed(knownDialect)))
          .map(({ problem }) => `${line.api} ${line.vendor} ${line.model}: ${problem}`);
      });
    expect([...new Set(found)].sort()).toEqual([]);
  });
});
