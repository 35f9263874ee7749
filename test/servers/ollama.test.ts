// Ollama reads a schema into fixed structs and drops the rest in silence. The prompt that it renders shows what is left.
import { createToolset } from "toolwire";
import { ollamaChat, openaiChat } from "toolwire/providers";
import { describe, expect, it } from "vitest";
import { childrenOf, isObject, placesIn, words } from "../support/rules/walk.js";
import { ask, QUESTION, servers } from "./support/clients.js";
import { demandingTools, TOOL_LISTS } from "./support/tool-lists.js";

const CONSTRAINTS = words(`const pattern format minimum maximum exclusiveMinimum exclusiveMaximum multipleOf
  minLength maxLength minItems maxItems uniqueItems minProperties maxProperties`);

/** Each tool's schema, as the model would read it. */
async function rendered(api, tools) {
  const response = await ask[api](servers.ollama, tools, [QUESTION], { _debug_render_only: true });
  const lines = response._debug_info.rendered_template.matchAll(/^<\|function\|>(.*)/gm);
  // What is moved off the root stands in the tool's own description.
  return Array.from(lines, ([, json]) => JSON.parse(json)).map(({ description, parameters }) => ({
    ...parameters,
    description,
  }));
}

/** The keywords of the wire schema that Ollama left out. A title says nothing that a property's name does not. */
function droppedFrom(sent, shown) {
  const kept = new Map(placesIn(shown).map(({ path, schema }) => [path, schema]));
  const saysNothing = (keyword, value) => keyword === "title" || value === "" || value.length === 0;
  return placesIn(sent).flatMap(({ path, schema }) =>
    Object.entries(schema).flatMap(([keyword, value]) =>
      keyword in (kept.get(path) ?? {}) || saysNothing(keyword, value ?? 0) ? [] : `${path}/${keyword}`,
    ),
  );
}

/** Every schema that can apply. An unused definition cannot. */
function reachable(root) {
  const nodes = new Set([root]);
  for (const node of nodes) {
    const children = childrenOf(node).filter(({ keyword }) => !/^(\$defs|definitions)$/.test(keyword));
    const target = placesIn(root).filter(({ path }) => path === node.$ref);
    for (const { schema } of [...children, ...target]) if (isObject(schema)) nodes.add(schema);
  }
  return [...nodes];
}

/** The server's own constraints that the prompt has neither as a keyword nor in a description. */
function missingFrom(original, shown) {
  const nodes = reachable(shown);
  const prose = nodes.map(({ description }) => description).join("\n");
  const isShown = (keyword, value) =>
    nodes.some((node) => node[keyword] === value || (keyword === "const" && node.enum?.includes(value))) ||
    [`${keyword}: ${value}`, `${keyword}: ${JSON.stringify(value)}`, `"${keyword}":${JSON.stringify(value)}`].some(
      (spelling) => prose.includes(spelling),
    );
  // Draft 4 marks a bound as exclusive with a flag.
  const asToday = ({ minimum, ...rest }) =>
    rest.exclusiveMinimum === true ? { ...rest, exclusiveMinimum: minimum } : { ...rest, minimum };
  return reachable(original)
    .map(asToday)
    .flatMap((node) =>
      CONSTRAINTS.filter((keyword) => node[keyword] !== undefined && !isShown(keyword, node[keyword])).map(
        (keyword) => `${keyword}: ${node[keyword]}`,
      ),
    );
}

async function lossesWith(api, profile, lists) {
  const losses = { dropped: [], missing: [] };
  for (const list of lists) {
    const { tools } = createToolset(list, profile);
    const shown = await rendered(api, tools);
    expect(shown).toHaveLength(list.length);
    for (const [at, { name, inputSchema }] of list.entries()) {
      const named = (loss) => `${name} ${loss}`;
      losses.dropped.push(...droppedFrom(tools[at].function.parameters, shown[at]).map(named));
      losses.missing.push(...missingFrom(inputSchema, shown[at]).map(named));
    }
  }
  return losses;
}

describe.skipIf(!servers)("Ollama", () => {
  for (const { source, lists, isMissing } of TOOL_LISTS) {
    it.skipIf(isMissing).each([
      ["Chat", "chat", openaiChat({ host: "ollama" })],
      ["its own API", "ollama", ollamaChat()],
    ])(`shows the model every constraint of the ${source} on %s`, async (_, api, profile) => {
      expect(await lossesWith(api, profile, lists())).toEqual({ dropped: [], missing: [] });
    });
  }

  it("without the host, loses constraints", async () => {
    const tools = demandingTools().filter(({ name }) => name === "digits");
    expect(await lossesWith("chat", openaiChat(), [tools])).toEqual({
      dropped: ["digits #/properties/value/pattern"],
      missing: ["digits pattern: ^\\d{4}$"],
    });
  });
});
