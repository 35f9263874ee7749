import { Ajv2020 } from "ajv/dist/2020.js";
import { getOwn } from "../base/json.js";
import { isRequired } from "./children.js";
import { Interpreter } from "./interpreter.js";
import { isAnnotation, mapSubschemas, pickKeywords } from "./keywords.js";
import { compilePattern } from "./pattern.js";
import type { Schema } from "./schema.js";
import type { ExcusesNull } from "./validator.js";

/** Ajv nests the code for each property or branch inside that of the one before, and takes seconds over thousands. */
const MAX_NODES = 500;

/** Ajv takes exponential time on a recursive union, and loses track of which keys and elements were evaluated. */
const MISJUDGED_KEYWORDS = ["$ref", "unevaluatedProperties", "unevaluatedItems", "contains"];

/**
 * Ajv's comparison of objects calls a key named `valueOf` as a method, its `uniqueItems` takes quadratic time, and its
 * `multipleOf` refuses most prices.
 */
const REPLACED_KEYWORDS = ["enum", "const", "multipleOf", "uniqueItems"];

/** Ajv knows only yes and no, so it cannot take a pattern that may be undecided. It tells them apart by `toString`. */
function linearRegExp(source: string): { test(text: string): boolean; toString(): string } {
  const { test, alwaysDecides } = compilePattern(source);
  if (!alwaysDecides) throw new RangeError("This pattern is not for Ajv.");
  return { test: (text) => test(text) === true, toString: () => source };
}
/** Ajv wants this for standalone output, which is not used. */
linearRegExp.code = "linearRegExp";

/** Gives `undefined` for a schema that Ajv would misjudge or cannot compile, and where code generation is banned. */
export function compileWithAjv(schema: Schema, excusesNull: ExcusesNull): ((value: unknown) => boolean) | undefined {
  let nodes = 0;
  const prepare = (node: Schema): Schema => {
    // Ajv skips a key named `__proto__`.
    const hasProto = [node.properties, node.dependentRequired, node.dependentSchemas].some((keys) =>
      getOwn<unknown>(keys, "__proto__"),
    );
    if (++nodes > MAX_NODES || hasProto || MISJUDGED_KEYWORDS.some((keyword) => keyword in node)) {
      throw new RangeError("This schema is not for Ajv.");
    }
    const rules = pickKeywords(node, (keyword) => !isAnnotation(keyword));
    return mapSubschemas(rules, (child, keyword, key) => {
      const isExcused = keyword === "properties" && !isRequired(node, key as string) && excusesNull(child);
      return isExcused ? { if: { type: "null" }, else: prepare(child) } : prepare(child);
    });
  };
  try {
    const prepared = prepare(schema);
    return createAjv().compile(prepared);
  } catch {
    return undefined;
  }
}

/** One for each tool: Ajv keeps all that it compiles, and this way it is freed with the tool. */
function createAjv(): Ajv2020 {
  const ajv = new Ajv2020({
    meta: false,
    validateSchema: false,
    strict: false,
    strictNumbers: true,
    validateFormats: false,
    ownProperties: true,
    messages: false,
    logger: false,
    code: { regExp: linearRegExp, optimize: false },
  });
  const interpreter = new Interpreter(() => false);
  for (const keyword of REPLACED_KEYWORDS) {
    const compile = (expected: unknown): ((value: unknown) => boolean) => {
      const rule = { [keyword]: expected };
      return (value) => interpreter.accepts(rule, value);
    };
    ajv.removeKeyword(keyword).addKeyword({ keyword, errors: false, compile });
  }
  return ajv;
}
