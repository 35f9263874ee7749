import { cached } from "../base/cache.js";
import { fingerprint, getOwn, isContainer, isObject, type JsonObject } from "../base/json.js";
import { declares, elementSchema, isRequired, isUndecidedKey, patternsMatching, propertySchema } from "./children.js";
import { compilePattern } from "./pattern.js";
import { ANYTHING, allowsType, asSchema, type Schema, TARGET, typeOf } from "./schema.js";
import type { ExcusesNull, Validator } from "./validator.js";

/** Validates by walking the schema. It generates no code, so it runs anywhere, and it has nothing to compile. */
export class Interpreter implements Validator {
  readonly #excusesNull: ExcusesNull;
  /** Without these, each level of a recursive union would judge all below it once for every branch. */
  #verdicts?: Map<Schema, WeakMap<object, boolean | undefined>>;
  /** How often a pattern was undecided. The value passes then, so such a pass must not become a reason to refuse. */
  #doubts = 0;

  constructor(excusesNull: ExcusesNull) {
    this.#excusesNull = excusesNull;
  }

  accepts(schema: Schema, value: unknown): boolean {
    // Or each level of a recursion would walk all that is below it, for keys that its `$ref` says nothing about.
    if (schema === ANYTHING) return true;
    return (
      fitsValue(schema, value) &&
      (typeof value !== "string" || schema.pattern === undefined || this.#unlessFalse(matcherOf(schema).test(value))) &&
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
    const verdicts = oneOf?.map((branch) => this.#verdict(branch, value));
    if (verdicts && !holdsBetween(verdicts, 1, 1)) return false;
    if (not && this.#verdict(not, value)) return false;
    if (!schema.if) return true;
    const holds = this.#verdict(schema.if, value);
    return (
      (holds !== false && this.accepts(asSchema(schema.then), value)) ||
      (holds !== true && this.accepts(asSchema(schema.else), value))
    );
  }

  /** `undefined` where the value passes only for an undecided pattern. */
  #verdict(schema: Schema, value: unknown): boolean | undefined {
    const doubts = this.#doubts;
    if (this.accepts(schema, value)) return this.#doubts === doubts || undefined;
    this.#doubts = doubts;
    return false;
  }

  #unlessFalse(verdict: boolean | undefined): boolean {
    if (verdict === undefined) this.#doubts++;
    return verdict !== false;
  }

  #reference(target: Schema, value: unknown): boolean {
    if (!isContainer(value)) return this.accepts(target, value);
    this.#verdicts ??= new Map();
    const verdicts = this.#verdicts.get(target) ?? new WeakMap<object, boolean | undefined>();
    this.#verdicts.set(target, verdicts);
    if (!verdicts.has(value)) verdicts.set(value, this.#verdict(target, value));
    return this.#unlessFalse(verdicts.get(value));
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
    if (isUndecidedKey(schema, key)) this.#doubts++;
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
        holdsBetween(
          elements.map((element) => this.#verdict(contains, element)),
          minContains,
          maxContains,
        ))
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
        : declares(part, key) ||
          part.additionalProperties !== undefined ||
          patternsMatching(part, key).length > 0 ||
          isUndecidedKey(part, key);
    return Object.entries(value as object).every(
      ([key, child]) => parts.some((part) => evaluates(part, key, child)) || this.accepts(asSchema(rest), child),
    );
  }

  /** `schema`, and each subschema that judges the same value and passes it. */
  #appliedParts(schema: Schema, value: unknown): Schema[] {
    const { [TARGET]: target, allOf = [], anyOf = [], oneOf = [], dependentSchemas = {} } = schema;
    const holds = !schema.if || this.#verdict(schema.if, value);
    const parts = [
      ...[target?.schema, ...allOf, ...[...anyOf, ...oneOf].filter((branch) => this.accepts(branch, value))],
      ...(schema.if && holds !== false ? [schema.if, schema.then] : []),
      ...(holds === true ? [] : [schema.else]),
      ...(isObject(value) ? Object.keys(value).map((key) => getOwn(dependentSchemas, key)) : []),
    ];
    return [schema, ...parts.flatMap((part) => (part ? this.#appliedParts(part, value) : []))];
  }
}

function restFor(schema: Schema, value: unknown): Schema | boolean | undefined {
  if (!isContainer(value)) return undefined;
  return Array.isArray(value) ? schema.unevaluatedItems : schema.unevaluatedProperties;
}

/** The keywords that need no subschema, but for `pattern`. */
function fitsValue(schema: Schema, value: unknown): boolean {
  if (!allowsType(schema, typeOf(value))) return false;
  if (schema.enum && !memberTest(schema.enum)(value)) return false;
  if (schema.const !== undefined && !areEqual(schema.const, value)) return false;
  if (typeof value === "string") return fitsLength(schema, value);
  return typeof value !== "number" || fitsNumber(schema, value);
}

function fitsLength({ minLength, maxLength }: Schema, text: string): boolean {
  return (minLength === undefined && maxLength === undefined) || isWithin(codePoints(text), minLength, maxLength);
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

/** Whether the count of those that pass may be in the range, whichever way the undecided ones fall. */
function holdsBetween(verdicts: (boolean | undefined)[], least: number, most = Infinity): boolean {
  const possible = verdicts.filter((verdict) => verdict !== false);
  return Math.max(least, possible.filter(Boolean).length) <= Math.min(most, possible.length);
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
