// Validates by turning each node into one check for each keyword that it has. No code is generated, so it runs anywhere.
//   { type: "integer", minimum: 1 }  →  [is an integer, is 1 or more]

import { cached } from "../base/cache.js";
import { getOwn, isContainer, isObject, type JsonObject } from "../base/json.js";
import { declares, isRequired, isUndecidedKey, patternsMatching, propertySchema } from "./children.js";
import { asSchema, type Schema, TARGET } from "./schema.js";
import { typeCheck, valueCheck } from "./value-checks.js";
import { type Check, countIsWithin, every, type Memory, not, remembered, type Verdict } from "./verdict.js";

/** Judges values against one tool's schema and its parts. */
export interface Validator {
  accepts(schema: Schema, value: unknown): boolean;
}

/** Whether null passes on an optional property, though its schema refuses it. */
type ExcusesNull = (property: Schema) => boolean;

/** Validates the calls of one tool. */
export interface ValidatorFactory {
  /** Whether a whole call is valid. */
  acceptsRoot(value: unknown): boolean;
  /** It remembers verdicts, and patterns share one bound in it, so each validator serves one call. */
  create(): Validator;
}

/** A node is compiled when a value first reaches it, and once for all the tool's calls. */
export function validatorFactory(root: Schema, excusesNull: ExcusesNull): ValidatorFactory {
  const { checkOf } = new Compiler(excusesNull);
  const checkRoot = checkOf(root);
  return {
    acceptsRoot: (value) => passes(checkRoot, value, {}),
    create() {
      const memory: Memory = {};
      return { accepts: (schema, value) => passes(checkOf(schema), value, memory) };
    },
  };
}

function passes(check: Check, value: unknown, memory: Memory): boolean {
  try {
    return check(value, memory) !== false;
  } catch (error) {
    // A value and a schema that are both near their limits on depth can overflow the stack together.
    if (error instanceof RangeError) return false;
    throw error;
  }
}

function all(checks: Check[]): Check {
  if (checks.length <= 1) return checks[0] ?? (() => true);
  const half = checks.length >> 1;
  const [first, second] = [all(checks.slice(0, half)), all(checks.slice(half))];
  return (value, memory) => {
    const verdict = first(value, memory);
    return verdict !== false && second(value, memory) && verdict;
  };
}

class Compiler {
  readonly #excusesNull: ExcusesNull;

  constructor(excusesNull: ExcusesNull) {
    this.#excusesNull = excusesNull;
  }

  readonly checkOf: (schema: Schema) => Check = cached((schema) => {
    const { type, properties, patternProperties, additionalProperties, required, items, prefixItems } = schema;
    const checks: Check[] = type ? [typeCheck(type)] : [];
    if (properties || patternProperties || required || additionalProperties !== undefined)
      checks.push(this.#properties(schema));
    if (items || prefixItems) checks.push(this.#elements(schema));
    for (const keyword in schema) {
      if (schema[keyword] === undefined) continue;
      const check = valueCheck(keyword, schema[keyword]) ?? this.#applicator(keyword, schema);
      if (check) checks.push(check);
    }
    const check = all(checks);
    // These keywords judge the branches beside them a second time, and so would double the work at every level.
    const judgesTwice = schema.unevaluatedProperties !== undefined || schema.unevaluatedItems !== undefined;
    return judgesTwice ? (value, memory) => remembered(check, value, memory) : check;
  });

  #properties(schema: Schema): Check {
    const { required = [] } = schema;
    const known = new Map<string, Check>();
    const checkFor = (key: string): Check => {
      const check = this.#property(schema, key);
      // Other keys are the model's, and have no bound.
      if (declares(schema, key)) known.set(key, check);
      return check;
    };
    return (value, memory) => {
      if (!isObject(value)) return true;
      for (const key of required) if (!Object.hasOwn(value, key)) return false;
      // Every call comes this way, and a loop is quicker than `every`.
      let soFar: Verdict = true;
      for (const key in value) {
        const verdict = (known.get(key) ?? checkFor(key))(value[key], memory);
        if (verdict === false) return false;
        soFar &&= verdict;
      }
      return soFar;
    };
  }

  #property(schema: Schema, key: string): Check {
    const own = this.checkOf(propertySchema(schema, key));
    const check = isUndecidedKey(schema, key) ? all([own, () => undefined]) : own;
    const declared = getOwn(schema.properties, key);
    if (!declared || isRequired(schema, key) || !this.#excusesNull(declared)) return check;
    const matched = patternsMatching(schema, key).map((match) => asSchema(schema.patternProperties?.[match]));
    const checkNull = all(matched.map(this.checkOf));
    return (value, memory) => (value === null ? checkNull : check)(value, memory);
  }

  #elements({ prefixItems = [], items }: Schema): Check {
    const prefix = prefixItems.map(this.checkOf);
    const rest = this.checkOf(asSchema(items));
    return (value, memory) =>
      !Array.isArray(value) || every(value, (element, at) => (prefix[at] ?? rest)(element, memory));
  }

  /** The other keywords that hold schemas. */
  #applicator(keyword: string, schema: Schema): Check | undefined {
    const one = (part: unknown = schema[keyword]): Check => this.checkOf(asSchema(part as Schema));
    const list = (): Check[] => (schema[keyword] as Schema[]).map(this.checkOf);
    switch (keyword) {
      case "$ref": {
        const target = asSchema(schema[TARGET]?.schema);
        // Unless it is remembered, each level of a recursive union judges all below it once for every branch.
        return (value, memory) =>
          isContainer(value) ? remembered(this.checkOf(target), value, memory) : this.checkOf(target)(value, memory);
      }
      case "allOf":
        return all(list());
      case "anyOf": {
        const branches = list();
        return (value, memory) => not(every(branches, (branch) => not(branch(value, memory))));
      }
      case "oneOf": {
        const branches = list();
        return (value, memory) => countIsWithin(1, 1, branches, (branch) => branch(value, memory));
      }
      case "not": {
        const check = one();
        return (value, memory) => not(check(value, memory));
      }
      case "if": {
        const [condition, met, unmet] = [one(), one(schema.then ?? true), one(schema.else ?? true)];
        return (value, memory) => {
          const holds = condition(value, memory);
          if (holds !== undefined) return (holds ? met : unmet)(value, memory);
          return met(value, memory) === false && unmet(value, memory) === false ? false : undefined;
        };
      }
      case "propertyNames": {
        const check = one();
        return (value, memory) => !isObject(value) || every(Object.keys(value), (key) => check(key, memory));
      }
      case "dependentSchemas":
        return (value, memory) =>
          !isObject(value) ||
          every(Object.keys(value), (key) => one(getOwn(schema.dependentSchemas, key) ?? true)(value, memory));
      case "contains": {
        const [check, { minContains = 1, maxContains = Infinity }] = [one(), schema];
        return (value, memory) =>
          !Array.isArray(value) || countIsWithin(minContains, maxContains, value, (element) => check(element, memory));
      }
      case "unevaluatedProperties":
        return (value, memory) => !isObject(value) || this.#unevaluated(keyword, schema, value, memory);
      case "unevaluatedItems":
        return (value, memory) => !Array.isArray(value) || this.#unevaluated(keyword, schema, value, memory);
      default:
        return undefined;
    }
  }

  #unevaluated(keyword: string, schema: Schema, value: JsonObject | unknown[], memory: Memory): Verdict {
    let isSure = true;
    const judge = (part: Schema, child: unknown = value): Verdict => {
      const verdict = this.checkOf(part)(child, memory);
      isSure &&= verdict !== undefined;
      return verdict;
    };
    const parts = appliedParts(schema, value, judge);
    if (parts.slice(1).some((part) => part[keyword] !== undefined)) return isSure || undefined;
    const evaluates = (part: Schema, key: string, child: unknown): unknown =>
      Array.isArray(value)
        ? part.items || part.prefixItems?.[Number(key)] || (part.contains && judge(part.contains, child) !== false)
        : declares(part, key) ||
          part.additionalProperties !== undefined ||
          patternsMatching(part, key).length > 0 ||
          isUndecidedKey(part, key);
    const rest = asSchema(schema[keyword] as Schema);
    const verdict = every(
      Object.entries(value),
      ([key, child]) => parts.some((part) => evaluates(part, key, child)) || judge(rest, child),
    );
    return verdict && (isSure || undefined);
  }
}

/** `schema`, and each subschema that judges the same value and may pass it. */
function appliedParts(schema: Schema, value: object, judge: (part: Schema) => Verdict): Schema[] {
  const { [TARGET]: target, allOf = [], anyOf = [], oneOf = [], dependentSchemas = {} } = schema;
  const holds = !schema.if || judge(schema.if);
  const parts = [
    ...[target?.schema, ...allOf, ...[...anyOf, ...oneOf].filter((branch) => judge(branch) !== false)],
    ...(schema.if && holds !== false ? [schema.if, schema.then] : []),
    ...(holds === true ? [] : [schema.else]),
    ...(isObject(value) ? Object.keys(value).map((key) => getOwn(dependentSchemas, key)) : []),
  ];
  return [schema, ...parts.flatMap((part) => (part ? appliedParts(part, value, judge) : []))];
}
