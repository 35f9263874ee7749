// What real providers took and refused of tool definitions and choices.
import { createToolset } from "toolwire";
import { describe, expect, it } from "vitest";
import { schemaFaults } from "../../cli/check/schema.js";
import { providerOf } from "../../src/profile/profile.js";
import { undisputed } from "../../src/wire/dialect.js";
import { definitionsIn, fieldsOf } from "../support/profiles.js";
import { violations } from "../support/rules/index.js";
import { hasData } from "../support/shared-data.js";
import { profileOf, recordings } from "./recordings.js";

const requests = hasData ? recordings().filter(({ request }) => request) : [];
const [accepted, refused] = [200, 400].map((code) => requests.filter(({ status }) => status === code));

/** The request's function tools, as an MCP server would list them. Gemini's OpenAPI spelling is no JSON Schema. */
function toolsOf({ api, request }) {
  return definitionsIn([request.tools ?? request.toolConfig?.tools ?? []].flat())
    .filter(({ type = "function" }) => type === "function" || (type === "custom" && api === "anthropic"))
    .map(fieldsOf)
    .map(({ name, strict, input_schema, inputSchema, parametersJsonSchema, parameters }) => ({
      name,
      strict,
      inputSchema:
        input_schema ?? inputSchema?.json ?? parametersJsonSchema ?? (api === "gemini" ? undefined : parameters),
    }))
    .filter(({ name, inputSchema }) => name && inputSchema !== undefined);
}

function toolsetFor(line) {
  const tools = toolsOf(line);
  return createToolset(
    tools,
    profileOf(
      line,
      tools.some(({ strict }) => strict),
    ),
  );
}

function choiceOf({ request }) {
  const given = request.tool_choice ?? request.toolConfig?.toolChoice ?? "auto";
  const name = given.name ?? (given.function ?? given.tool)?.name;
  const mode = typeof given === "string" ? given : (given.type ?? Object.keys(given)[0]);
  return name ? { name } : { auto: "auto", none: "none", any: "required", required: "required" }[mode];
}

describe.skipIf(!hasData)("recorded requests", () => {
  it("every definition that Anthropic refused is refused by the judge, and is not what toolwire sends", () => {
    const lines = refused.filter(({ api }) => api === "anthropic");
    expect(lines).toHaveLength(15);
    for (const line of lines) {
      expect(violations("anthropic", line.request.tools), line.id).not.toEqual([]);
      expect(violations("anthropic", toolsetFor(line).tools), line.id).toEqual([]);
    }
  });

  it("the entries that Groq, Mistral and Hugging Face refused have no counterpart in what toolwire sends", () => {
    const lines = requests.filter(
      ({ api, error }) => api === "chat" && /tools\[0\]|"tools"/.test(JSON.stringify(error)),
    );
    expect(lines.length).toBeGreaterThan(30);
    for (const line of lines) {
      expect(violations("openai-chat", line.request.tools), line.id).not.toEqual([]);
      for (const entry of toolsetFor(line).tools) expect(violations("openai-chat", [entry]), line.id).toEqual([]);
    }
  });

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
