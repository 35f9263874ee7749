import { cached } from "../base/cache.js";
import { childPointer, isObject } from "../base/json.js";
import { conditionalProperties, isRequired, knownKeys, propertySchema } from "./children.js";
import { ANYTHING, allowsType, type Schema } from "./schema.js";
import { isComposed, plainBranches, shapesOf } from "./shapes.js";

/** `parent` is the pointer of the object, with `*` for any element or map entry. */
type Test = (property: Schema, parent: string, key: string) => boolean;

/** Merged recursive schemas can combine in very many ways. No real schema comes near this. */
const MAX_SHAPES = 20_000;

/** Tries the optional, declared properties at any depth until one passes, and those of a recursive definition once. */
export function someOptionalProperty(root: Schema, test: Test): boolean {
  let seen: Set<Schema> | undefined;
  const pending = [{ schema: root, pointer: "" }];
  const follow = (schema: Schema, parent: string, key: string): void => {
    const { type } = schema;
    if (typeof type !== "string" || type === "object" || type === "array")
      pending.push({ schema, pointer: childPointer(parent, key) });
  };

  for (const { schema, pointer } of pending) {
    // Shapes that come from a reference or from merging can be met again.
    const mayRecur = isComposed(schema) && !plainBranches(schema);
    for (const shape of shapesOf(schema)) {
      if (mayRecur) {
        seen ??= new Set();
        if (seen.has(shape) || seen.size > MAX_SHAPES) continue;
        seen.add(shape);
      }
      if (allowsType(shape, "array")) {
        if (shape.items) follow(shape.items, pointer, "*");
        for (const element of shape.prefixItems ?? []) follow(element, pointer, "*");
      }
      if (!allowsType(shape, "object")) continue;
      for (const key in shape.properties) {
        const property = propertySchema(shape, key);
        if (!isRequired(shape, key) && test(property, pointer, key)) return true;
        follow(property, pointer, key);
      }
      for (const [key, property] of conditionalProperties(shape))
        if (property && test(property, pointer, key)) return true;
      if (isObject(shape.additionalProperties)) follow(shape.additionalProperties, pointer, "*");
      for (const pattern in shape.patternProperties) follow(shape.patternProperties[pattern] ?? ANYTHING, pointer, "*");
    }
  }
  return false;
}

/** The keys that the root declares, in any of its branches. */
export const rootKeysOf = cached((root: Schema): ReadonlySet<string> => new Set(shapesOf(root).flatMap(knownKeys)));
