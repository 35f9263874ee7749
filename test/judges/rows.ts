import { describe, expect, it } from "vitest";
import { type Target, violations } from "../support/rules/index.js";

export type Fields = Record<string, unknown>;

export const text = { type: "string" };
export const link = { $ref: "#/$defs/node" };
export const object = (properties: Fields, rest: Fields = {}) => ({ type: "object", properties, ...rest });
export const closed = (properties: Fields, rest: Fields = {}) =>
  object(properties, { required: Object.keys(properties), additionalProperties: false, ...rest });
export const list = (items: unknown, rest: Fields = {}) => ({ type: "array", items, ...rest });
export const matching = (pattern: string) => ({ type: "string", pattern });
export const choice = (members: unknown[]) => ({ type: "string", enum: members });
export const times = <Item>(count: number, make: (name: string) => Item) =>
  Array.from({ length: count }, (_, index) => make(`n${index}`));
export const many = (count: number, schema: unknown) => Object.fromEntries(times(count, (name) => [name, schema]));
export const nested = (levels: number, wrap: (inner: Fields) => Fields): Fields =>
  levels === 0 ? text : wrap(nested(levels - 1, wrap));

export const responsesTool = (fields: Fields = {}) => ({
  type: "function",
  name: "find",
  parameters: closed({}),
  strict: false,
  ...fields,
});
export const chatTool = (fields: Fields = {}) => ({
  type: "function",
  function: { name: "find", strict: false, ...fields },
});
export const claudeTool = (fields: Fields = {}) => ({ name: "find", input_schema: closed({}), ...fields });
export const declarations = (...entries: Fields[]) => [
  { functionDeclarations: entries.map((fields) => ({ name: "find", ...fields })) },
];
export const namespace = (fields: Fields = {}) => ({
  type: "namespace",
  name: "crm",
  description: "Customers",
  tools: [responsesTool()],
  ...fields,
});

const judges = {
  responses: (parameters: Fields) => violations("openai-responses", [responsesTool({ parameters })]),
  chat: (parameters: Fields) => violations("openai-chat", [chatTool({ parameters })]),
  responsesStrict: (parameters: Fields) =>
    violations("openai-responses", [responsesTool({ parameters, strict: true })]),
  chatStrict: (parameters: Fields) => violations("openai-chat", [chatTool({ parameters, strict: true })]),
  claude: (schema: Fields) => violations("anthropic", [claudeTool({ input_schema: schema })]),
  claudeStrict: (schema: Fields) => violations("anthropic", [claudeTool({ input_schema: schema, strict: true })]),
  gemini: (schema: Fields) => violations("gemini", declarations({ parametersJsonSchema: schema })),
  openApi: (parameters: Fields) => violations("gemini", declarations({ parameters })),
};
type Dialect = keyof typeof judges;

export const ACCEPTED = null;
/** A case, and the words of the complaint that it must draw. */
export type Row<Subject> = [title: string, subject: Subject, complaint: string | typeof ACCEPTED];

function judgeRows<Subject>(judge: (subject: Subject) => string[], rows: Row<Subject>[]) {
  for (const [title, subject, complaint] of rows) {
    if (complaint === ACCEPTED) it(`accepts ${title}`, () => expect(judge(subject)).toEqual([]));
    else it(`rejects ${title}`, () => expect(judge(subject)).toContainEqual(expect.stringContaining(complaint)));
  }
}

export function schemas(dialects: Dialect[], rows: Row<Fields>[]) {
  describe.each(dialects)("%s", (dialect) => judgeRows(judges[dialect], rows));
}

export function requests(target: Target, rows: Row<unknown>[]) {
  describe(target, () => judgeRows((tools) => violations(target, tools), rows));
}

export const one = (schema: unknown, rest: Fields = {}) => closed({ value: schema }, rest);
export const refusedKeywords = (keywords: Fields) =>
  Object.entries(keywords).map(
    ([keyword, value]): Row<Fields> => [keyword, one({ ...text, [keyword]: value }), `${keyword} is not allowed`],
  );
export const refusedAtRoot = (keywords: Fields) =>
  Object.entries(keywords).map(
    ([keyword, value]): Row<Fields> => [
      `a root ${keyword}`,
      one(text, { [keyword]: value }),
      `${keyword} is not allowed at the root`,
    ],
  );
