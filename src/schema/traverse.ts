import { childPointer, isContainer, isObject, type JsonObject } from "../base/json.js";
import { KEYWORDS, type Keyword } from "./keywords.js";

/** Is given each subschema, with its JSON Pointer in the document. */
export type Visit = (schema: JsonObject, pointer: string, depth: number, parent: JsonObject | undefined) => void;

/** How a keyword holds subschemas in a document as it is written, in any draft. */
export function holdsAsWritten(keyword: string, value: unknown): Keyword["holds"] {
  if (keyword === "$defs" || keyword === "definitions" || keyword === "dependencies") return "map";
  if (keyword === "items" && Array.isArray(value)) return "list";
  return keyword === "additionalItems" ? "one" : KEYWORDS.get(keyword)?.holds;
}

/** Visits a schema of any draft and all its subschemas, parents first. It follows no reference. */
export function eachSchema(root: JsonObject, visit: Visit): void {
  const walk = (schema: unknown, pointer: string, depth: number, parent?: JsonObject): void => {
    if (!isObject(schema)) return;
    visit(schema, pointer, depth, parent);
    for (const keyword in schema) {
      const value = schema[keyword];
      const holds = isContainer(value) && holdsAsWritten(keyword, value);
      if (holds === "one") walk(value, `${pointer}/${keyword}`, depth + 1, schema);
      else if (holds && Array.isArray(value) === (holds === "list")) {
        for (const [key, child] of Object.entries(value as object))
          walk(child, childPointer(`${pointer}/${keyword}`, key), depth + 1, schema);
      }
    }
  };
  walk(root, "", 0);
}
