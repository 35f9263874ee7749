import { expectation } from "../../src/arguments/expectation.js";
import { parseExactly } from "../../src/arguments/repairs/values.js";
import { isBlank, type JsonObject, setOwn } from "../../src/base/json.js";
import { clip, oneLine, quote } from "../../src/base/text.js";
import type { Policy } from "../../src/policy/policy.js";
import { conditionalProperties, elementSchema, isRequired, propertySchema } from "../../src/schema/children.js";
import { allowsType, findWithin, type JsonType, type Schema, typeOf, valueTypes } from "../../src/schema/schema.js";
import { shapesOf } from "../../src/schema/shapes.js";
import type { Validator } from "../../src/schema/validator.js";
import { locator } from "../../src/wire/codec.js";

/** What a flag was given, each time. `undefined` stands for no value. */
export type Given = (string | undefined)[];

/** A tool's top-level properties as flags. They only give values a type: what a blank means is the policy's to say. */
export class ToolFlags {
  readonly #validator: Validator;
  readonly #shapes: Schema[];
  readonly #properties = new Map<string, Schema>();
  readonly #synonyms = new Map<string, Schema>();

  constructor(policy: Policy) {
    this.#validator = policy.createValidator();
    this.#shapes = shapesOf(policy.document.root).filter((shape) => allowsType(shape, "object"));
    for (const shape of this.#shapes) {
      const conditional = conditionalProperties(shape);
      for (const key of new Set([
        ...Object.keys(shape.properties ?? {}),
        ...(shape.required ?? []),
        ...conditional.keys(),
      ])) {
        const own = conditional.get(key) ?? propertySchema(shape, key);
        const other = this.#properties.get(key);
        this.#properties.set(key, other && other !== own ? { anyOf: [other, own] } : own);
        for (const synonym of findWithin(own, (part) => part["x-synonyms"]) ?? []) this.#synonyms.set(synonym, own);
      }
    }
  }

  has(name: string): boolean {
    return this.#properties.has(name) || this.#synonyms.has(name);
  }

  toArguments(flags: ReadonlyMap<string, Given>): JsonObject {
    const args: JsonObject = {};
    for (const [name, given] of flags) {
      const schema = this.#properties.get(name) ?? this.#synonyms.get(name);
      if (!schema) {
        const known = clip([...this.#properties.keys()].map((key) => `--${key}`).join(", "), 600) || "none";
        throw new Error(
          `The tool has no flag ${quote(`--${name}`)}. It has ${known}. --arguments takes any other key.`,
        );
      }
      setOwn(args, name, this.#value(name, schema, given));
    }
    return args;
  }

  /** `taken` are the command's own flags. */
  describe(taken: readonly string[]): string[] {
    return [...this.#properties].flatMap(([key, schema]) => {
      const flag = taken.includes(key) || !/^[^\s=-][^\s=]*$/.test(key) ? `${quote(key)} in --arguments` : `--${key}`;
      const traits = [
        expectation(schema, "", locator(undefined, {})),
        ...(this.#shapes.every((shape) => isRequired(shape, key)) ? ["required"] : []),
        ...(names(schema, "array") ? ["repeat it for each element"] : []),
      ];
      const description = oneLine(findWithin(schema, (part) => part.description) ?? "");
      return [`  ${flag}  (${traits.join("; ")})`, ...(description ? [`      ${description}`] : [])];
    });
  }

  #value(name: string, schema: Schema, given: Given): unknown {
    if (given.includes(undefined)) {
      if (given.length === 1 && names(schema, "boolean")) return true;
      throw new Error(`--${name} needs a value. Write --${name}=VALUE for one that starts with "--".`);
    }
    const texts = given as [string, ...string[]];
    const array = shapesOf(schema).find((shape) => allowsType(shape, "array"));
    if (texts.length === 1) {
      const [text] = texts;
      const single = this.#typed(schema, text);
      const isWhole = isBlank(text) || Array.isArray(parseExactly(text)) || this.#validator.accepts(schema, single);
      if (isWhole || !array || !names(schema, "array")) return single;
    }
    if (!array) throw new Error(`--${name} is given ${texts.length} times, and takes one value.`);
    return texts.map((text, index) => this.#typed(elementSchema(array, index), text));
  }

  /**
   * A number or a boolean where the schema names that type and the text is its exact spelling, so `0042` and long
   * identifiers stay text. Any other text goes on as it is, to be repaired or refused like a model's.
   */
  #typed(schema: Schema, text: string): unknown {
    const value = parseExactly(text);
    const isScalar =
      typeof value === "boolean" || (typeof value === "number" && Math.abs(value) <= Number.MAX_SAFE_INTEGER);
    const isNamed = names(schema, typeOf(value)) || (typeof value === "number" && names(schema, "number"));
    return isScalar && isNamed && String(value) === text && this.#validator.accepts(schema, value) ? value : text;
  }
}

function names(schema: Schema, type: JsonType): boolean {
  return shapesOf(schema).some((shape) => valueTypes(shape)?.includes(type));
}
