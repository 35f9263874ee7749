import { adaptTool, normalizeArguments } from "toolwire";
import { wireSchemaOf } from "./rules/index.js";

export const object = (properties, rest = {}) => ({ type: "object", properties, ...rest });
export const text = { type: "string" };
export const integer = { type: "integer" };

const NAMES = { read: "list_things", create: "create_thing", write: "update_thing" };

/** A tool of the given kind, as its name tells. */
export const toolOf = (kind: "read" | "create" | "write", properties, rest = {}) => ({
  name: NAMES[kind],
  inputSchema: object(properties, rest),
});

/** What the server gets, or `"refused"` for arguments that the model is told to mend. Any other error gives its code. */
export function received({ ok, arguments: args, error }) {
  if (ok) return args;
  return error.code === "invalid-arguments" && error.issues.length > 0 ? "refused" : error.code;
}
export const normalized = (tool, args, override?) => received(normalizeArguments(tool, args, override));

/** Where a refusal finds fault. */
export const blamed = ({ error }) => error?.issues.map(({ path }) => path);

/** An adapted tool, with its wire schema as plain JSON Schema. */
export function adapt(tool, profile, override?) {
  const adapted = adaptTool(tool, profile, override);
  const { definition, notes } = adapted;
  return { ...adapted, schema: wireSchemaOf(definition), codes: notes.map(({ code }) => code) };
}
