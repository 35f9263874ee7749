import { cached } from "../base/cache.js";
import { fingerprint, getOwn, isContainer, isObject, type JsonObject } from "../base/json.js";
import { declares, elementSchema, isRequired, patternsMatching, propertySchema } from "./children.js";
import { compilePattern } from "./pattern.js";
import { ANYTHING, allowsType, asSchema, type Schema, TARGET, typeOf } from "./schema.js";
import type { ExcusesNull, Validator } from "./validator.js";

/** Validates by walking the schema. It generates no code, so it runs anywhere, and it has nothing to compile. */
export class Interpreter implements Validator {
  readonly #excusesNull: ExcusesNull;
  /** Without these, each level of a recursive union would judge all below it once for every branch. */
  #verdicts?: Map<Schema, WeakMap<object, boolean>>;

  constructor(excusesNull: ExcusesNull) {
    this.#excusesNull = excusesNull;
  }

  accepts(schema: Schema, value: unknown): boolean {
    // Or each level of a recursion would walk all that is below it, for keys that its `$ref` says nothing about.
    if (schema === ANYTHING) return true;
    return (
      fitsValue(schema, value) &&
      (!isContainer(value) || (isObject(value) ? this.#object(schema, value) : this.#array(schema, value))) &&
      this.#inPlace(schema, value) &&
      this.#unevaluated(schema, value)
    );
  }

  #inPlace(schema: Schema, value: unknown): boolean {
    const { [TARGET]: target, allOf, anyOf, oneOf, not } = schema;
    if (target && !this.#reference(target.schema, value)) return false;
    if (allOf?.some((part) => !this.accepts(part, value))) return false;
    if (anyOf && !anyOf.some((branch) => this.accepts(branch, value))) return false;
    if (oneOf && oneOf.filter((branch) => this.accepts(branch, value)).length !== 1) return false;
    if (not && this.accepts(not, value)) return false;
    const consequence = schema.if && (this.accepts(schema.if, value) ? schema.then : schema.else);
    return !consequence || this.accepts(consequence, value);
  }

  #reference(target: Schema, value: unknown): boolean {
    if (!isContainer(value)) return this.accepts(target, value);
    this.#verdicts ??= new Map();
    const verdicts = this.#verdicts.get(target) ?? new WeakMap<object, boolean>();
    this.#verdicts.set(target, verdicts);
    const verdict = verdicts.get(value) ?? this.accepts(target, value);
    verdicts.set(value, verdict);
    return verdict;
  }

  #object(schema: Schema, object: JsonObject): boolean {
    const keys = Object.keys(object);
    const hasAll = (wanted: string[] = []): boolean => wanted.every((key) => Object.hasOwn(object, key));
    const fitsKey = (key: string): boolean =>
      hasAll(getOwn(schema.dependentRequired, key)) &&
      (!schema.dependentSchemas || this.accepts(asSchema(getOwn(schema.dependentSchemas, key)), object)) &&
      (!schema.propertyNames || this.accepts(schema.propertyNames, key)) &&
      this.#property(schema, key, object[key]);
    return (
      isWithin(keys.length, schema.minProperties, schema.maxProperties) &&
      hasAll(schema.required) &&
      keys.every(fitsKey)
    );
  }

  #property(schema: Schema, key: string, value: unknown): boolean {
    const declared = getOwn(schema.properties, key);
    if (value !== null || !declared || isRequired(schema, key) || !this.#excusesNull(declared)) {
      return this.accepts(propertySchema(schema, key), value);
    }
    return patternsMatching(schema, key).every((match) =>
      this.accepts(asSchema(schema.patternProperties?.[match]), null),
    );
  }

  #array(schema: Schema, elements: unknown[]): boolean {
    const { contains, minContains = 1, maxContains } = schema;
    return (
      isWithin(elements.length, schema.minItems, schema.maxItems) &&
      (!(schema.items || schema.prefixItems) ||
        elements.every((element, index) => this.accepts(elementSchema(schema, index), element))) &&
      (!schema.uniqueItems || new Set(elements.map(fingerprint)).size === elements.length) &&
      (!contains ||
        isWithin(elements.filter((element) => this.accepts(contains, element)).length, minContains, maxContains))
    );
  }

  #unevaluated(schema: Schema, value: unknown): boolean {
    const rest = restFor(schema, value);
    if (rest === undefined) return true;
    const parts = this.#appliedParts(schema, value);
    if (parts.slice(1).some((part) => restFor(part, value) !== undefined)) return true;
    const evaluates = (part: Schema, key: string, child: unknown): boolean =>
      Array.isArray(value)
        ? Boolean(
            part.items || part.prefixItems?.[Number(key)] || (part.contains && this.accepts(part.contains, child)),
          )
        : declares(part, key) || part.additionalProperties !== undefined || patternsMatching(part, key).length > 0;
    return Object.entries(value as object).every(
      ([key, child]) => parts.some((part) => evaluates(part, key, child)) || this.accepts(asSchema(rest), child),
    );
  }

  /** `schema`, and each subschema that judges the same value and passes it. */
  #appliedParts(schema: Schema, value: unknown): Schema[] {
    const { [TARGET]: target, allOf = [], anyOf = [], oneOf = [], dependentSchemas = {} } = schema;
    const parts = [
      ...[target?.schema, ...allOf, ...[...anyOf, ...oneOf].filter((branch) => this.accepts(branch, value))],
      ...(schema.if ? (this.accepts(schema.if, value) ? [schema.if, schema.then] : [schema.else]) : []),
      ...(isObject(value) ? Object.keys(value).map((key) => getOwn(dependentSchemas, key)) : []),
    ];
    return [schema, ...parts.flatMap((part) => (part ? this.#appliedParts(part, value) : []))];
  }
}

function restFor(schema: Schema, value: unknown): Schema | boolean | undefined {
  if (!isContainer(value)) return undefined;
  return Array.isArray(value) ? schema.unevaluatedItems : schema.unevaluatedProperties;
}

/** The keywords that need no subschema. */
function fitsValue(schema: Schema, value: unknown): boolean {
  if (!allowsType(schema, typeOf(value))) return false;
  if (schema.enum && !memberTest(schema.enum)(value)) return false;
  if (schema.const !== undefined && !areEqual(schema.const, value)) return false;
  if (typeof value === "string") return fitsString(schema, value);
  return typeof value !== "number" || fitsNumber(schema, value);
}

function fitsString(schema: Schema, text: string): boolean {
  const { minLength, maxLength, pattern } = schema;
  if ((minLength !== undefined || maxLength !== undefined) && !isWithin(codePoints(text), minLength, maxLength)) {
    return false;
  }
  return pattern === undefined || matcherOf(schema).test(text);
}

function fitsNumber(schema: Schema, value: number): boolean {
  const { minimum, maximum, exclusiveMinimum, exclusiveMaximum, multipleOf } = schema;
  // What overflowed in parsing is no JSON number, so it has no type, and no rule about numbers speaks of it.
  if (!Number.isFinite(value)) return schema.type === undefined;
  return (
    isWithin(value, minimum, maximum) &&
    value > (exclusiveMinimum ?? -Infinity) &&
    value < (exclusiveMaximum ?? Infinity) &&
    (multipleOf === undefined || isMultiple(value, multipleOf))
  );
}

function isWithin(count: number, least = -Infinity, most = Infinity): boolean {
  return count >= least && count <= most;
}

function isMultiple(value: number, step: number): boolean {
  const count = value / step;
  // In binary, 19.99 / 0.01 falls just short of 1999. Fifteen digits are what a double holds exactly.
  return (
    Number.isInteger(count) || (!Number.isInteger(step) && Number((Math.round(count) * step).toPrecision(15)) === value)
  );
}

function codePoints(text: string): number {
  let count = 0;
  for (const _ of text) count++;
  return count;
}

function areEqual(first: unknown, second: unknown): boolean {
  return isContainer(first) && isContainer(second) ? fingerprint(first) === fingerprint(second) : first === second;
}

const matcherOf = cached((schema: Schema) => compilePattern(schema.pattern as string));

const memberTest = cached((members: unknown[]) => {
  const scalars = new Set(members.filter((member) => !isContainer(member)));
  const containers = new Set(members.filter(isContainer).map(fingerprint));
  return (value: unknown): boolean =>
    isContainer(value) ? containers.size > 0 && containers.has(fingerprint(value)) : scalars.has(value);
});
