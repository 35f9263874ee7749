import { inspect } from "../arguments/parse.js";
import { isPlaceholder } from "../arguments/placeholders.js";
import { canonicalJson, getOwn, type JsonObject, setOwn } from "../base/json.js";
import { DEFAULT_LIMITS } from "../base/limits.js";
import { conditionalProperties, elementSchema, propertySchema } from "../schema/children.js";
import { findWithin, type JsonType, membersOf, type Schema, typesOf } from "../schema/schema.js";
import { shapesOf } from "../schema/shapes.js";
import type { Validator } from "../schema/validator.js";

const FORMATS: Record<string, string> = {
  "date-time": "2026-01-31T09:30:00Z",
  date: "2026-01-31",
  time: "09:30:00Z",
  duration: "P1D",
  email: "name@example.com",
  hostname: "example.com",
  ipv4: "192.0.2.1",
  ipv6: "2001:db8::1",
  uri: "https://example.com/",
  url: "https://example.com/",
  uuid: "123e4567-e89b-42d3-a456-426614174000",
};
/** Tried in turn against a `pattern`. */
const TEXTS = ["text", "a", "1", "A", "AB-1", "a/b", "1:2", ...Object.values(FORMATS)];

/** Lower bounds multiply when they nest, and no audit needs a larger value. */
const LIMITS = { ...DEFAULT_LIMITS, argumentBytes: 100_000 };
const MAX_ELEMENTS = 1_000;
const MAX_ADDED_KEYS = 50;

/** Makes up small values for one tool's schemas. Each is validated, and `undefined` says that none was found. */
export class Samples {
  readonly #validator: Validator;
  readonly #known = new Map<Schema, unknown>();

  constructor(validator: Validator) {
    this.#validator = validator;
  }

  value(schema: Schema): unknown {
    if (!this.#known.has(schema)) {
      // A recursion that comes back here finds no value, and takes another branch.
      this.#known.set(schema, undefined);
      this.#known.set(schema, this.#values(schema).next().value);
    }
    return this.#known.get(schema);
  }

  /** An object with the `given` entries and all that they need beside them, but never the key `omitted`. */
  object(shape: Schema, given: JsonObject, omitted?: string): JsonObject | undefined {
    const add = (object: JsonObject, keys: readonly string[]): JsonObject => {
      const larger = { ...object };
      const dependents = keys.flatMap((key) => getOwn(shape.dependentRequired, key) ?? []);
      for (const key of [...keys, ...dependents]) {
        const isWanted = key !== omitted && !Object.hasOwn(larger, key);
        const value = isWanted ? this.value(propertySchema(shape, key)) : undefined;
        if (value !== undefined) setOwn(larger, key, value);
      }
      return larger;
    };
    const least = add(given, [...(shape.required ?? []), ...Object.keys(given), ...(omitted ? [omitted] : [])]);
    if (this.#accepts(shape, least)) return least;

    // Rules such as "one of these keys" and `minProperties` ask for more than `required` does.
    const keys = [...Object.keys(shape.properties ?? {}), ...conditionalProperties(shape).keys(), "key"];
    let growing = least;
    for (const key of keys.slice(0, MAX_ADDED_KEYS)) {
      growing = add(growing, [key]);
      const found = [add(least, [key]), growing].find((object) => this.#accepts(shape, object));
      if (found) return found;
    }
    return undefined;
  }

  /** An array of `least` elements or more. */
  array(shape: Schema, least: number): unknown[] | undefined {
    const length = Math.max(least, shape.minItems ?? 0);
    if (length > MAX_ELEMENTS) return undefined;
    const elements: unknown[] = [];
    const taken = new Set<string>();
    for (let index = 0; index < length; index++) {
      const schema = elementSchema(shape, index);
      let element = this.value(schema);
      if (element !== undefined && shape.uniqueItems) {
        if (index > 0) element = [...this.#values(schema)].find((value) => !taken.has(canonicalJson(value)));
        taken.add(canonicalJson(element));
      }
      if (element === undefined) return undefined;
      elements.push(element);
    }
    return elements;
  }

  #accepts(schema: Schema, value: unknown): boolean {
    return (
      value !== undefined &&
      inspect({ value }, LIMITS, { measuresSize: true }).ok &&
      this.#validator.accepts(schema, value)
    );
  }

  /** Real values first: a placeholder among the siblings would blur what the audit finds. */
  *#values(schema: Schema): Generator<unknown, undefined> {
    const placeholders: unknown[] = [];
    for (const value of this.#candidates(schema)) {
      if (!this.#accepts(schema, value)) continue;
      if (isPlaceholder(value)) placeholders.push(value);
      else yield value;
    }
    yield* placeholders;
  }

  *#candidates(schema: Schema): Generator<unknown> {
    yield* (findWithin(schema, (part) => part.examples) ?? []) as unknown[];
    for (const shape of shapesOf(schema)) {
      const members = membersOf(shape);
      const implied: JsonType = shape.properties ? "object" : shape.items ? "array" : "string";
      if (members) yield* members.slice(0, MAX_ELEMENTS);
      else for (const type of typesOf(shape) ?? [implied]) yield* this.#ofType(shape, type);
    }
    yield findWithin(schema, (part) => part.default);
  }

  /** With one property, where none is required: an override may refuse the empty object. */
  #filled(shape: Schema): JsonObject | undefined {
    const [first] = Object.entries(shape.required?.length ? {} : (shape.properties ?? {}));
    const value = first && this.value(first[1]);
    return first && value !== undefined ? this.object(shape, { [first[0]]: value }) : undefined;
  }

  #ofType(shape: Schema, type: JsonType): unknown[] {
    if (type === "null") return [null];
    if (type === "boolean") return [true, false];
    if (type === "object") return [this.#filled(shape), this.object(shape, {})];
    if (type === "array") return [this.array(shape, Math.max(1, shape.prefixItems?.length ?? 0)), []];
    return type === "string" ? textsFor(shape) : numbersFor(shape);
  }
}

function textsFor(shape: Schema): string[] {
  const { minLength = 0, maxLength } = shape;
  const formatted = getOwn(FORMATS, shape.format ?? "");
  const length = Math.min(minLength, LIMITS.argumentBytes);
  return [...(formatted ? [formatted] : []), ...TEXTS.map((text) => text.padEnd(length, text).slice(0, maxLength))];
}

function numbersFor(shape: Schema): number[] {
  const step = shape.multipleOf ?? 1;
  const low = shape.minimum ?? shape.exclusiveMinimum;
  const high = shape.maximum ?? shape.exclusiveMaximum;
  const near = (bound: number): number[] => [0, 1, 2, -1].map((steps) => (Math.ceil(bound / step) + steps) * step);
  return [...near(step), ...near(low ?? 0), ...near(high ?? 0), ((low ?? 0) + (high ?? 0)) / 2];
}
