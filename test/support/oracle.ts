// The judge of values. It shares no code with either of toolwire's validators, so they cannot share a mistake.
import { removeUriSchemePlugin, value as valueIn } from "@hyperjump/browser";
import "@hyperjump/json-schema/draft-07";
import { registerSchema, setShouldValidateSchema, unregisterSchema } from "@hyperjump/json-schema/draft-2020-12";
import { addKeyword, compile, getKeyword, getSchema, interpret } from "@hyperjump/json-schema/experimental";
import { fromJs } from "@hyperjump/json-schema/instance/experimental";
import { nodesIn } from "./rules/walk.js";

export const DRAFTS = {
  draft7: "http://json-schema.org/draft-07/schema",
  "draft2020-12": "https://json-schema.org/draft/2020-12/schema",
};

// With no way to retrieve a document, a reference to one is an error.
for (const scheme of ["http", "https", "file"]) removeUriSchemePlugin(scheme);
// The providers' rules hold wire schemas to the meta-schema, and servers' own need not pass it.
setShouldValidateSchema(false);

// Servers write patterns, such as `\:`, that are valid only without the `u` flag.
addKeyword({
  ...getKeyword("https://json-schema.org/keyword/pattern"),
  compile(pattern) {
    try {
      return new RegExp(valueIn(pattern), "u");
    } catch {
      return new RegExp(valueIn(pattern));
    }
  },
});

/** OpenAPI's `nullable` counts in a server's schema, and JSON Schema has no such keyword. */
function withNullableAsType(schema) {
  for (const node of nodesIn(schema)) if (node.nullable === true && node.type) node.type = [node.type, "null"].flat();
  return schema;
}

let schemaCount = 0;

async function compileValidator(text: string, draft: keyof typeof DRAFTS) {
  const uri = `urn:schema:${schemaCount++}`;
  registerSchema(withNullableAsType(JSON.parse(text)), uri, DRAFTS[draft]);
  try {
    const { ast, schemaUri } = await compile(await getSchema(uri));
    return (value, pointer = "") => interpret({ ast, schemaUri: schemaUri + encodeURI(pointer) }, fromJs(value)).valid;
  } finally {
    unregisterSchema(uri);
  }
}

/** Profiles often agree on a schema. */
const validators = new Map();

/**
 * Resolves to a function that says whether a value is valid under `schema`, or under the subschema at a JSON Pointer.
 * `draft` applies where the schema has no `$schema`.
 */
export function validatorFor(schema, draft: keyof typeof DRAFTS = "draft2020-12") {
  const text = JSON.stringify(schema);
  if (validators.size > 500) validators.clear();
  if (!validators.has(draft + text)) validators.set(draft + text, compileValidator(text, draft));
  return validators.get(draft + text);
}
