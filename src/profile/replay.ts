// A call that goes back into a history must not get every later request refused. These give the forms that all APIs take.

import { fnv1a } from "../base/hash.js";
import { isObject, type JsonObject } from "../base/json.js";
import { parseOrUndefined } from "../base/json-text.js";

/** What the model is made to say where it must have a turn, and had none. */
export const NO_ANSWER = "(no answer)";

const ID_LENGTH = 9;
const MAX_NAME_LENGTH = 64;

/** Nine letters or digits, which even Mistral takes. The same seed gives the same id, unless that one is taken. */
export function newCallId(seed: string, isTaken: (id: string) => boolean): string {
  let id = hash(seed);
  while (isTaken(id)) id = hash(id + seed);
  return id;
}

/** Two hashes with different primes, since nine characters hold more than one of them. */
function hash(text: string): string {
  const [low, high] = [fnv1a(text), fnv1a(text, 0x9e3779b1)];
  return ((high >>> 11) * 2 ** 32 + low).toString(36).padStart(ID_LENGTH, "0").slice(-ID_LENGTH);
}

/** The name itself if it fits `[\w-]{1,64}`, and otherwise the nearest that does. */
export function legalName(name: string): string {
  return name.replace(/[^\w-]+/g, "_").slice(0, MAX_NAME_LENGTH) || "_";
}

/** The object that arguments are, or that their JSON text holds as it stands. */
export function objectIn(sent: unknown): JsonObject | undefined {
  const value = typeof sent === "string" ? parseOrUndefined(sent) : sent;
  return isObject(value) ? value : undefined;
}

/** Arguments as the JSON text of an object. Good text keeps its bytes, and what holds no object gives way to `otherwise`. */
export function argumentText(sent: unknown, otherwise: JsonObject = {}): string {
  const object = objectIn(sent);
  return object && typeof sent === "string" ? sent : JSON.stringify(object ?? otherwise);
}
