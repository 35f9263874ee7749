// The rules that drive every rewrite, and how two sets of them combine.
//   { maxDepth: 30 } and { maxDepth: 9, lacksConst: true }  →  { maxDepth: 9, lacksConst: true }

import { isObject, type JsonObject, mapValues } from "../base/json.js";

/**
 * What a provider's tools may contain. Each field is one rule, independent of the others, and a field that is left
 * out means that the provider has no such rule.
 */
export interface Dialect {
  /**
   * What becomes of optional properties. `nullable`: they admit null wherever null is absent. `required`: they are
   * listed as required, and null means "not set".
   */
  optional?: "nullable" | "required" | undefined;

  /** The only keywords that it takes, besides `type`, `description`, `enum`, `format` and those that give a structure. */
  keywords?: readonly string[];
  /** Keywords that it does not take, whatever `keywords` and `formats` say. */
  refusedKeywords?: readonly string[];
  /** It takes no keyword that JSON Schema does not define. */
  standardKeywords?: boolean;
  /** The only formats that it takes. */
  formats?: readonly string[];
  /** The highest value that it takes for a keyword. */
  highest?: Readonly<Record<string, number>>;
  /** The highest sum of `maxItems` over one tool. */
  maxItemsInAll?: number;
  /** No number may be written as an integer that 64 bits cannot hold. */
  lacksBigIntegers?: boolean;
  refusedAtRoot?: readonly string[];
  /** The only keywords that the root may have. */
  rootKeywords?: readonly string[];
  /** Tested against a pattern in which every escaped punctuation mark has become `_`. */
  refusedPatterns?: readonly RegExp[];
  /** A pattern is matched against the whole string, so it must be written as `^…$`. */
  anchorsPatterns?: boolean;
  /** A pattern becomes a grammar, which has literals, classes, groups and counts, and nothing else. */
  grammarPatterns?: boolean;

  /** Every value has exactly one type, or is a union of such. */
  needsTypes?: boolean;
  /** "A value or null" is written with a list of types, and not as a union. */
  nullInType?: boolean;
  /** Null is a mark on another type, and no type of its own. */
  lacksNullType?: boolean;
  arraysNeedItems?: boolean;
  rootNeedsProperties?: boolean;
  /** An object below the root declares one property or more. */
  objectsNeedProperties?: boolean;
  /** An object holds only the keys that it declares. */
  closesObjects?: boolean;
  /** An object that is silent on other keys takes none. */
  closesByDefault?: boolean;
  /** `required` may name only properties that are declared beside it. */
  declaresRequired?: boolean;
  lacksEmptyRequired?: boolean;
  /** What every property key must match. */
  keys?: readonly RegExp[];
  /** What the root's keys must match as well. */
  rootKeys?: readonly RegExp[];

  lacksConst?: boolean;
  /** String members that an `enum` may not list. */
  refusedMembers?: readonly RegExp[];
  /** An `enum` lists strings only. */
  stringEnums?: boolean;
  /** An `enum` or a `const` has a `type` beside it. */
  enumsNeedTypes?: boolean;
  /** No bound, pattern or format may stand beside an `enum`. */
  bareEnums?: boolean;

  /** `escapable`: a loop must pass an optional property or an array that may be empty. */
  recursion?: "escapable" | "none";
  /** It has no `$ref` at all, so a part is written out at each use. */
  lacksReferences?: boolean;
  /** What a keyword beside `$ref` must match. toolwire writes none there, so only `toolwire check` asks. */
  referenceSiblings?: readonly RegExp[];
  /** The deepest level at which an object or an array may stand. The root is level 1. */
  maxDepth?: number;
  /** A union and a reference are levels too. */
  unionsAddDepth?: boolean;

  /** A tool that would need JSON text is sent without `strict` instead. */
  avoidsCarriers?: boolean;
  /** Schemas are spelled as in OpenAPI, with upper-case types and `nullable`. */
  openApiSpelling?: boolean;

  perSchema?: SchemaLimits;
  /** What one strict tool may use. */
  perTool?: Cost;
  /** What all the strict tools of a request may use together. */
  perRequest?: Cost;
  /** A request with more tools is refused. */
  maxTools?: number;
  /** The lowest figure for `maxTools`, where sources disagree. */
  safeTools?: number;
  /** What a tool's name must match. Wire names suit every provider, so only `toolwire check` asks. */
  toolNames?: readonly RegExp[];
  reservedNames?: readonly string[];

  /**
   * Where sources disagree, the fields above hold the stricter reading, and this the milder one: `undefined` for a rule
   * that may not exist. Only `toolwire check` asks, to mark a finding as disputed.
   */
  disputed?: Omit<Dialect, "disputed">;
}

/** With no such keyword there is no schema left, and nowhere to describe the rest. So every dialect takes them. */
export const STRUCTURE = ["type", "nullable", "description", "properties", "required", "items", "anyOf"];

/** Counts over one tool's whole schema. A limit that is left out is not counted. */
export interface SchemaLimits {
  properties?: number;
  /** Of property names, definition names and enum members. */
  characters?: number;
  members?: number;
  /** An enum with more than `longEnumMembers` may have `longEnumCharacters` at most. */
  longEnumMembers?: number;
  longEnumCharacters?: number;
}

/** What strict tools use up of a request's budget. */
export interface Cost {
  tools: number;
  optionals: number;
  unions: number;
}

/** These list what is taken. Every other list is of rules to obey. */
const ALLOW_LISTS = ["keywords", "formats", "rootKeywords"];

/** The stricter of two values of one field. */
function stricter<Rule>(field: string, first: Rule, second: Rule): unknown {
  if (typeof first === "number") return Math.min(first, second as number);
  if (Array.isArray(first) && Array.isArray(second))
    return ALLOW_LISTS.includes(field)
      ? first.filter((name) => second.includes(name))
      : [...new Set([...first, ...second])];
  if (isObject(first)) return strictest([first, second as object]);
  return first === true || first === "required" || first === "none" ? first : second;
}

function strictest(parts: object[]): Dialect {
  const combined: JsonObject = {};
  for (const [field, rule] of parts.flatMap(Object.entries))
    if (rule !== undefined) combined[field] = stricter(field, combined[field], rule);
  return combined;
}

/** The dialect of what all of `dialects` accept, such as an API's, a model's and its host's. Their order is of no account. */
export function combineDialects(...dialects: Dialect[]): Dialect {
  const combined = strictest(dialects.map(({ disputed: _, ...rules }) => rules));
  if (!dialects.some(({ disputed }) => disputed)) return combined;
  // What one of them disputes, another may be sure of.
  return {
    ...combined,
    disputed: { ...mapValues({ ...combined }, () => undefined), ...strictest(dialects.map(undisputed)) },
  };
}

/** The rules that all sources agree on. */
export function undisputed({ disputed, ...rules }: Dialect): Dialect {
  return { ...rules, ...disputed };
}
