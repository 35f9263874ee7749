/** A tool's arguments, or any other object that JSON can hold. */
export type JsonObject = Record<string, unknown>;

/** In JSON's sense, so not an array and not null. */
export function isObject(value: unknown): value is JsonObject {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** An object or an array. */
export function isContainer(value: unknown): value is JsonObject | unknown[] {
  return typeof value === "object" && value !== null;
}

/** For objects and arrays alike. */
export function isEmpty(object: object): boolean {
  for (const _ in object) return false;
  return true;
}

/** A string that is empty or only whitespace. */
export function isBlank(value: unknown): value is string {
  return typeof value === "string" && value.trimStart() === "";
}

/** Keys come from servers and models, so `constructor` must not find what every object inherits. */
export function getOwn<Value>(object: Readonly<Record<string, Value>> | undefined, key: string): Value | undefined {
  return object !== undefined && Object.hasOwn(object, key) ? object[key] : undefined;
}

/** The value at the end of a path of keys, or `undefined` if there is none. */
export function valueAt(root: unknown, keys: readonly string[]): unknown {
  return keys.reduce((node, key) => (isContainer(node) ? getOwn(node as JsonObject, key) : undefined), root);
}

/** Assigning to `__proto__` would change the prototype instead of adding a key. */
export function setOwn<Value>(object: Record<string, Value>, key: string, value: NoInfer<Value>): void {
  if (key !== "__proto__") object[key] = value;
  else Object.defineProperty(object, key, { value, enumerable: true, writable: true, configurable: true });
}

/** A copy with the same keys, in the same order. */
export function mapValues<From, To>(
  object: Readonly<Record<string, From>>,
  map: (value: From, key: string) => To,
): Record<string, To> {
  // A spread takes over the object's layout, which is quicker than adding keys, and makes `__proto__` an own key.
  const mapped: Record<string, From | To> = { ...object };
  for (const key in mapped) mapped[key] = map(mapped[key] as From, key);
  return mapped as Record<string, To>;
}

/** A deep copy, without what JSON cannot hold. */
export function copyJson<Value>(value: Value): Value {
  return JSON.parse(JSON.stringify(value));
}

/** Text that is equal exactly when two JSON values are, whatever the order of their keys. */
export function canonicalJson(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(canonicalJson)}]`;
  if (!isObject(value)) return JSON.stringify(value);
  const keys = Object.keys(value).sort();
  return `{${keys.map((key) => `${JSON.stringify(key)}:${canonicalJson(value[key])}`)}}`;
}

/** One step down a JSON Pointer. */
export function childPointer(pointer: string, key: string | number): string {
  const needsEscapes = typeof key === "string" && (key.includes("~") || key.includes("/"));
  return `${pointer}/${needsEscapes ? key.replaceAll("~", "~0").replaceAll("/", "~1") : key}`;
}

/** The JSON Pointer of a path of keys. */
export function toPointer(keys: readonly string[]): string {
  return keys.reduce(childPointer, "");
}

/** The inverse of `toPointer`. */
export function pointerKeys(pointer: string): string[] {
  return pointer
    .split("/")
    .slice(1)
    .map((key) => key.replaceAll("~1", "/").replaceAll("~0", "~"));
}

/** The value if it is a string. Servers and gateways stray from their types, so nothing more is assumed. */
export function asString(value: unknown): string | undefined {
  return typeof value === "string" ? value : undefined;
}
