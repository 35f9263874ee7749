/**
 * An object with the properties of `fixed`, followed by those that `list` names at that moment. All that `find` knows
 * can be read, listed or not.
 *
 * The AI SDK lists its tools anew for each request, but looks a call up by name. So a loaded tool is offered from the
 * next step on, and one that is not loaded can still be called.
 */
export function liveRecord(fixed: object, list: () => string[], find: (name: string) => unknown): object {
  const lookUp = (key: string | symbol): unknown =>
    typeof key === "string" && !Object.hasOwn(fixed, key) ? find(key) : undefined;
  return new Proxy(fixed, {
    ownKeys: () => [...new Set([...Reflect.ownKeys(fixed), ...list()])],
    has: (_, key) => key in fixed || lookUp(key) !== undefined,
    get: (_, key) => lookUp(key) ?? Reflect.get(fixed, key),
    set: (_, key, value) => Reflect.set(fixed, key, value),
    // Refused, since a tool that seemed to be deleted would still be offered.
    deleteProperty: (_, key) => lookUp(key) === undefined && Reflect.deleteProperty(fixed, key),
    getOwnPropertyDescriptor(_, key) {
      const value = lookUp(key);
      if (value === undefined) return Reflect.getOwnPropertyDescriptor(fixed, key);
      return { value, enumerable: true, writable: true, configurable: true };
    },
  });
}
