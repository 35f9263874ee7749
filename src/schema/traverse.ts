import traverse from "json-schema-traverse";
import { childPointer, isContainer, isObject, type JsonObject } from "../base/json.js";

/** Is given each subschema, with its JSON Pointer in the document. */
export type Visit = (schema: JsonObject, pointer: string, depth: number, parent: JsonObject | undefined) => void;

// json-schema-traverse predates these. Ajv shares its keyword tables, so they are added here and not there.
const NEWER_COLLECTIONS = ["prefixItems", "dependentSchemas"];
const NEWER_SINGLES = ["unevaluatedProperties", "unevaluatedItems", "contentSchema"];

/** Visits a schema of any draft and all its subschemas, parents first. It follows no reference. */
export function eachSchema(root: JsonObject, visit: Visit): void {
  const ancestors: JsonObject[] = [];
  const walk = (start: unknown, base: string): void => {
    if (!isObject(start)) return;
    const pre = (schema: JsonObject, relative: string): void => {
      const pointer = base + relative;
      visit(schema, pointer, ancestors.length, ancestors.at(-1));
      ancestors.push(schema);
      for (const keyword of NEWER_SINGLES) walk(schema[keyword], `${pointer}/${keyword}`);
      for (const keyword of NEWER_COLLECTIONS) {
        const children = schema[keyword];
        if (!isContainer(children)) continue;
        for (const [key, child] of Object.entries(children)) walk(child, childPointer(`${pointer}/${keyword}`, key));
      }
    };
    traverse(start, { cb: { pre, post: () => ancestors.pop() } });
  };
  walk(root, "");
}
