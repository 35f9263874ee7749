// A turn that waits for a person, as plain JSON. Users store it, so every version of it must keep opening.

import { requireOption, ToolwireError } from "../base/errors.js";
import { sha256 } from "../base/hash.js";
import {
  canonicalJson,
  copyJson,
  isContainer,
  isObject,
  type JsonObject,
  mapValues,
  setOwn,
  valueAt,
} from "../base/json.js";
import { nestsDeeperThan } from "../base/json-text.js";
import type { Turn } from "../messages/turn.js";
import { toBytes } from "../results/content.js";
import { readResult } from "../results/read.js";
import type { Decision, Outcome, Pending, ToolCall } from "./call.js";
import type { Task } from "./run.js";

const VERSION = 1;
/** The checksum goes by recursion, and every runtime's stack holds this much. */
const MAX_DEPTH = 500;

/** A turn whose calls are decoded, and not all answered yet. */
export interface OpenTurn extends Omit<Turn, "calls"> {
  /** One for each call. */
  tasks: Task[];
  /** One for each place where the response lists a call: its task, and the id and the name that its reply repeats. */
  listings: { task: number; id?: string | undefined; name: string }[];
}

/** `bytes` are the paths at which the turn has base64 in place of a `Uint8Array`, as Bedrock's SDK gives them. */
type StoredTurn = OpenTurn & { bytes: string[][] };

export function toPending(open: OpenTurn, api: string): Pending {
  const { items, closing, unanswered, tasks } = open;
  const turn: StoredTurn = { ...open, tasks: tasks.map(toStoredTask), bytes: [] };
  for (const [field, value] of Object.entries({ items, closing, unanswered })) {
    Object.assign(turn, { [field]: withBase64(value, [field], turn.bytes) });
  }
  const calls = tasks.filter(({ decision }) => decision === "awaited").map(({ call }) => call as ToolCall);
  const content = copyJson({ version: VERSION, api, calls, turn });
  return { ...content, checksum: checksumOf(content) } as Pending;
}

/** The inverse, with a person's decisions. Throws `invalid-option` for anything amiss, so that nothing runs. */
export function fromPending(pending: unknown, decisions: unknown, api: string): OpenTurn {
  requireOption(
    isObject(pending),
    "resume takes the pending of a waiting step. If it is stored as text, parse it first.",
  );
  const { checksum, ...content } = pending;
  requireOption(
    !(typeof content.version === "number" && content.version > VERSION),
    `This pending turn has version ${content.version}, and this toolwire reads up to ${VERSION}. Upgrade toolwire.`,
  );
  requireOption(
    typeof checksum === "string" && checksum === checksumOf(content),
    "This pending turn is damaged or was edited. Store it whole, and give any new arguments in a decision.",
  );
  requireOption(content.api === api, `This pending turn is one of ${content.api}, and the toolset is for ${api}.`);

  const { bytes, ...turn } = copyJson(content.turn) as StoredTurn;
  for (const path of bytes) {
    const parent = valueAt(turn, path.slice(0, -1)) as JsonObject;
    setOwn(parent, path.at(-1) as string, toBytes(atob(valueAt(turn, path) as string)));
  }
  const awaited = turn.tasks.filter(({ decision }) => decision === "awaited");
  requireOption(
    Array.isArray(decisions) && decisions.length === awaited.length,
    `resume takes an array with one decision for each of pending.calls, which are ${awaited.length}.`,
  );
  for (const [index, task] of awaited.entries()) task.decision = requireDecision(decisions[index], index) ?? "awaited";
  return turn;
}

function requireDecision(decision: unknown, index: number): Decision {
  if (decision === undefined || typeof decision === "boolean") return decision;
  const only = isObject(decision) && Object.keys(decision).length === 1 ? decision : {};
  if (typeof only.reason === "string") return { reason: only.reason };
  const args = isObject(only.arguments) ? asJson(only.arguments) : undefined;
  if (isObject(args)) return { arguments: args };
  throw new ToolwireError(
    "invalid-option",
    `Decision ${index} must be true, false, { reason }, { arguments } or undefined.`,
  );
}

/** Whatever the order of keys, which a database may change. It finds damage, and is no defence against forgery. */
function checksumOf(content: object): string | undefined {
  try {
    return sha256(canonicalJson(content));
  } catch {
    return undefined;
  }
}

/** A thrown `error` stays behind. Its words for the model are in the result. */
function toStoredTask({ call, decision, outcome }: Task): Task {
  if (!outcome) return { call, decision };
  const { result, reason } = outcome;
  const notice = outcome.call.ok && !outcome.call.search ? outcome.call.notice : undefined;
  const stored: Outcome = { call: asJson(outcome.call) ?? ({ ...call, notice } as ToolCall), reason };
  if (result !== undefined) stored.result = asJson(result) ?? asShown(result);
  return { call, outcome: stored };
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

function withBase64(value: unknown, path: string[], paths: string[][]): unknown {
  if (value instanceof Uint8Array) {
    paths.push(path);
    return btoa(Array.from(value, (byte) => String.fromCharCode(byte)).join(""));
  }
  if (!isContainer(value)) return value;
  const convert = (part: unknown, key: string | number): unknown => withBase64(part, [...path, String(key)], paths);
  return Array.isArray(value) ? value.map(convert) : mapValues(value, convert);
}
