// A turn that waits for a person, as plain JSON. Users store it, so every version of it must keep opening.

import { requireOption } from "../base/errors.js";
import { sha256 } from "../base/hash.js";
import { canonicalJson, isObject, type JsonObject } from "../base/json.js";
import { nestsDeeperThan } from "../base/json-text.js";
import { forcedToJson } from "../catalog/tool-info.js";
import { base64Of, toBytes } from "../results/content.js";
import { readResult } from "../results/read.js";
import type { Decision, Outcome, Pending } from "./call.js";
import type { OpenTurn, Task } from "./decode.js";
import type { Offer } from "./offer.js";

const VERSION = 1;
/** Reading goes by recursion, and every runtime's stack holds this much. */
const MAX_DEPTH = 500;
/** Opens the base64 of a `Uint8Array`, which Bedrock's turns hold. A text that opens with it gets a second. */
const BYTES = "~";

/** All but `calls` is one text, since a database may reorder an object's keys, and the items must keep their bytes. */
export function toPending({ provider, loaded }: Offer, open: OpenTurn): Pending {
  const calls = open.tasks.filter(({ decision }) => decision === "awaited").map(({ call }) => forcedToJson(call));
  const turn = JSON.stringify({ ...open, tasks: open.tasks.map(toStoredTask), loaded: [...loaded] }, writeBytes);
  const content = { version: VERSION, api: provider.name, calls, turn };
  return { ...content, checksum: checksumOf(content) } as Pending;
}

/** The inverse, with a person's decisions. Throws `invalid-option` for anything amiss, so that nothing runs. */
export function fromPending(offer: Offer, pending: unknown, decisions: unknown): OpenTurn {
  requireOption(isObject(pending), "resume takes the pending of a waiting step. If it is text, parse it first.");
  const { version, api, checksum } = pending;
  requireOption(
    !(typeof version === "number" && version > VERSION),
    `This pending turn has version ${version}, and this toolwire reads up to ${VERSION}. Upgrade toolwire.`,
  );
  requireOption(
    checksum === checksumOf(pending),
    "This pending turn is damaged or was edited. Store it whole, and give any new arguments in a decision.",
  );
  const { name } = offer.provider;
  requireOption(api === name, `This pending turn is one of ${api}, and the toolset is for ${name}.`);

  const { loaded, ...turn }: OpenTurn & { loaded: string[] } = JSON.parse(pending.turn as string, readBytes);
  const awaited = turn.tasks.filter(({ decision }) => decision === "awaited");
  requireOption(
    Array.isArray(decisions) && decisions.length === awaited.length,
    `resume takes an array with one decision for each of pending.calls, so its length must be ${awaited.length}.`,
  );
  for (const [index, task] of awaited.entries()) task.decision = requireDecision(decisions[index], index) ?? "awaited";
  // A search before the pause has told the model that these are loaded.
  for (const wireName of loaded) offer.use(wireName);
  return turn;
}

function requireDecision(decision: unknown, index: number): Decision {
  if (decision === undefined || typeof decision === "boolean") return decision;
  const only = isObject(decision) && Object.keys(decision).length === 1 ? decision : {};
  if (typeof only.reason === "string") return { reason: only.reason };
  const args = isObject(only.arguments) && asJson(only.arguments);
  requireOption(isObject(args), `Decision ${index} must be true, false, { reason }, { arguments } or undefined.`);
  return { arguments: args };
}

/** It finds damage, and is no defence against forgery. A field that a database adds, such as `_id`, does not count. */
function checksumOf({ version, api, calls, turn }: JsonObject): string {
  return sha256(canonicalJson(forcedToJson({ version, api, calls, turn })));
}

/** A thrown `error` stays behind. Its words for the model are in the result. */
function toStoredTask({ call, decision, outcome }: Task): Task {
  if (!outcome) return { call, decision };
  const { result, reason } = outcome;
  const ran = forcedToJson(outcome.call);
  return { call: ran, outcome: { call: ran, reason, result: result && (asJson(result) ?? asShown(result)) } };
}

/** For a result that JSON cannot hold. */
function asShown(result: NonNullable<Outcome["result"]>): Outcome["result"] {
  const { content, isError } = readResult(result);
  const blocks = content.map((piece) =>
    typeof piece === "string"
      ? { type: "text", text: piece }
      : { type: "resource", resource: { mimeType: piece.mimeType, blob: piece.data } },
  );
  return { content: blocks, isError };
}

/** A copy, or `undefined` if JSON cannot hold the value. */
function asJson<Value>(value: Value): Value | undefined {
  try {
    const text = JSON.stringify(value);
    return nestsDeeperThan(text, MAX_DEPTH) ? undefined : JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** It asks the holder, since a `Buffer` has become its own JSON by now. */
function writeBytes(this: JsonObject, key: string, value: unknown): unknown {
  const given = this[key];
  if (given instanceof Uint8Array) return BYTES + base64Of(given);
  return typeof value === "string" && value.startsWith(BYTES) ? BYTES + value : value;
}

function readBytes(_: string, value: unknown): unknown {
  if (typeof value !== "string" || !value.startsWith(BYTES)) return value;
  return value.startsWith(BYTES, 1) ? value.slice(1) : toBytes(atob(value.slice(1)));
}
