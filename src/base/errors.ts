export type ToolwireErrorCode =
  "invalid-option" | "invalid-response" | "invalid-history" | "too-many-tools" | "unknown-tool";

const MARK = Symbol.for("toolwire.error");

/**
 * A mistake in the calling program. Bad tools and bad model output never throw: they become notes and refusals.
 *
 * @example
 * if (ToolwireError.isInstance(error) && error.code === "too-many-tools") options.search = {};
 */
export class ToolwireError extends Error {
  override readonly name = "ToolwireError";
  readonly code: ToolwireErrorCode;

  constructor(code: ToolwireErrorCode, message: string, options?: { cause?: unknown }) {
    super(message, options);
    this.code = code;
    Object.defineProperty(this, MARK, { value: true });
  }

  /** Like `instanceof`, and also true for an error from another copy of toolwire, such as its CommonJS build. */
  static isInstance(error: unknown): error is ToolwireError {
    return typeof error === "object" && error !== null && MARK in error;
  }
}

/** Throws `invalid-option` unless `condition` holds. */
export function requireOption(condition: unknown, message: string): asserts condition {
  if (!condition) throw new ToolwireError("invalid-option", message);
}

/** Throws `invalid-option` unless `value` is an object of fields. A promise or a `Map` would pass for an empty one. */
export function requireRecord(value: unknown, where: string): asserts value is object {
  requireOption(typeof value === "object" && value && !Array.isArray(value), `${where} must be an object.`);
  requireOption(typeof Reflect.get(value, "then") !== "function", `${where} must not be a promise. Await it first.`);
  requireOption(!(Symbol.iterator in value), `${where} must be a plain object, and not a Map or a Set.`);
  requireOption(
    !inheritsFields(value),
    `${where} must be a plain object. A class's getters and inherited fields would be ignored.`,
  );
}

/** Whether it has fields that `Object.keys`, a spread and JSON all miss. */
export function inheritsFields(value: object): boolean {
  const above: object | null = Object.getPrototypeOf(value);
  if (above === null || above === Object.prototype) return false;
  const isField = ([key, field]: [string, PropertyDescriptor]): boolean =>
    key !== "__proto__" && typeof field.value !== "function";
  return Object.entries(Object.getOwnPropertyDescriptors(above)).some(isField) || inheritsFields(above);
}

/** A misspelled option would otherwise do nothing, silently. */
export function requireKnownKeys(options: unknown, known: readonly string[], where: string): void {
  requireRecord(options, where);
  for (const key of Object.keys(options)) {
    requireOption(known.includes(key), `${where} has no field "${key}". Its fields are ${known.join(", ")}.`);
  }
}

/** Throws `invalid-option` unless `value` is left out or is one of `allowed`. */
export function requireOneOf(value: unknown, allowed: readonly unknown[], where: string): void {
  if (value === undefined || allowed.includes(value)) return;
  const choices = allowed.map((choice) => JSON.stringify(choice));
  const list = [choices.slice(0, -1).join(", "), choices.at(-1)].filter(Boolean).join(" or ");
  throw new ToolwireError("invalid-option", `${where} must be ${list}.`);
}

/** Throws `invalid-option` unless `value` is left out or has this type. */
export function requireType(value: unknown, type: "string" | "function", where: string): void {
  requireOption(value === undefined || typeof value === type, `${where} must be a ${type}.`);
}

/** Throws `invalid-option` unless `names` is left out or is a list of strings. */
export function requireNames(names: unknown, where: string): void {
  const isNames = Array.isArray(names) && names.every((name) => typeof name === "string");
  requireOption(names === undefined || isNames, `${where} must be an array of strings.`);
}
