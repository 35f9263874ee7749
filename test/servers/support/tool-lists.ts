import fc from "fast-check";
import { arbitraryTool } from "../../support/arbitraries.js";
import { awkwardTools } from "../../support/awkward-tools.js";
import { hasData, realServers } from "../../support/shared-data.js";
import { integer, object, text } from "../../support/tools.js";

const pattern = (source) => ({ ...text, pattern: source });
const list = (items, rest = {}) => ({ type: "array", items, ...rest });

/** What llama.cpp refuses, loses its grammar over or gets wrong, and what Ollama drops. */
const VALUES = {
  digits: pattern("^\\d{4}$"),
  word: pattern("^\\w{2,5}$"),
  spaces: pattern("^\\S+\\s\\S+$"),
  boundary: pattern("^\\bab\\b$"),
  escaped_hyphen: pattern("^[a\\-c]{3}$"),
  escaped_dot: pattern("^[\\.a]\\.\\/b$"),
  unanchored: pattern("abc"),
  alternatives: pattern("^a$|^b$"),
  lookahead: pattern("^(?!0)[0-9]{2}$"),
  named_group: pattern("^(?<year>[0-9]{4})$"),
  plain_group: pattern("^(?:ab|c)+?d$"),
  code_point: pattern("^\\u{41}$"),
  letters: pattern("^\\p{L}+$"),
  anything: pattern("^.{3}$"),
  negated: pattern("^[^a]{3}$"),
  large_count: pattern("^a{1,2000}$"),
  longest_text: { ...text, maxLength: 1999 },
  long_text: { ...text, minLength: 1, maxLength: 2000 },
  longest_list: list(integer, { maxItems: 1997 }),
  long_list: list(integer, { minItems: 1, maxItems: 5000, uniqueItems: true }),
  bounds: { type: "number", exclusiveMinimum: 0.5, maximum: 7, multipleOf: 0.5 },
  day: { ...text, format: "date" },
  fixed: { const: "only" },
  either: { oneOf: [object({ id: { ...integer, minimum: 3 } }, { required: ["id"] }), { ...text, maxLength: 9 }] },
  both: { allOf: [{ ...integer, minimum: 4 }, { maximum: 6 }] },
  excluded: { ...text, not: { const: "admin" } },
  map: { type: "object", additionalProperties: { ...integer, maximum: 8 }, maxProperties: 2 },
  nested: object({ inner: object({ code: { ...text, minLength: 2 } }) }),
  any_value: true,
  any_elements: list(true),
  recursive: { anyOf: [{ $ref: "#" }, { type: "null" }] },
};

/** A tool for each of those, with it as the required `value`. */
export const demandingTools = () =>
  Object.entries(VALUES).map(([name, value]) => ({
    name,
    description: "A tool.",
    inputSchema: object({ value }, { required: ["value"] }),
  }));

const generatedTools = () =>
  fc.sample(arbitraryTool, { seed: 1, numRuns: 200 }).map((tool, at) => ({ ...tool, name: `${tool.name}_${at}` }));

/** Each has lists of tools, as one request would hold them. The real servers' are not part of this project. */
export const TOOL_LISTS = [
  { source: "demanding tools", lists: () => [demandingTools(), awkwardTools()], isMissing: false },
  { source: "generated tools", lists: () => inRequests(generatedTools()), isMissing: false },
  { source: "real servers' tools", lists: () => Object.values(realServers()).flatMap(inRequests), isMissing: !hasData },
];

/** Chat takes 128 tools. */
function inRequests(tools) {
  return tools.length > 0 ? [tools.slice(0, 128), ...inRequests(tools.slice(128))] : [];
}
