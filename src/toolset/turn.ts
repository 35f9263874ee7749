import { parseArguments } from "../arguments/parse.js";
import { fingerprint } from "../base/json.js";
import type { Limits } from "../base/limits.js";
import { quote } from "../base/text.js";
import { legalName, newCallId, objectIn } from "../profile/replay.js";
import { cutOff, type ReplayedCall, type Turn, type WireCall } from "../profile/turn.js";
import type { Call } from "./call.js";
import { decodeCall } from "./decode.js";
import type { Session } from "./session.js";

/** One place where a response lists a call. */
export interface ListedCall {
  wire: WireCall;
  /** The same object for each listing of a call that is listed twice. */
  call: Call;
}

/** Decodes the calls of a turn, and halts those that its ending forbids. */
export function decodeTurn(session: Session, turn: Turn): ListedCall[] {
  const earlier = new Map<string, ListedCall>();
  const idsAreUnique = new Set(turn.calls.map(({ id }) => id)).size === turn.calls.length;
  return turn.calls.map((found, index) => {
    const wire = { ...found, halted: haltedBy(turn, index) ?? found.halted };
    // Without ids, two equal calls may both be meant.
    const key = wire.id && !idsAreUnique ? fingerprintOf(wire, session.shared.limits) : undefined;
    const first = key ? earlier.get(key) : undefined;
    if (first && (wire.halted || !first.wire.halted)) return { wire, call: first.call };

    const call = decodeCall(session, wire);
    if (wire.echo) call.echo = wire.echo;
    if (key) earlier.set(key, { wire, call });
    return { wire, call };
  });
}

/** Each call once, in order. */
export function distinctCalls(listings: readonly ListedCall[]): Call[] {
  return [...new Set(listings.map(({ call }) => call))];
}

function haltedBy({ ending, reason, calls }: Turn, index: number): string | undefined {
  if (ending === "finished" || ending === "paused") return undefined;
  if (ending === "blocked") return `the response was blocked (${quote(reason)})`;
  if (ending !== "cut-off") return `the response did not succeed (${quote(reason)}). Send it again`;
  // Calls before the last were finished when the model moved on. The last may parse and still lack its end.
  return index === calls.length - 1 ? cutOff(reason) : undefined;
}

/** Text that is equal for two listings of one call. */
function fingerprintOf({ id, name, arguments: sent }: WireCall, limits: Limits): string {
  const parsed = parseArguments(sent, limits);
  return fingerprint([id, name, parsed.ok ? parsed.value : typeof sent === "string" && sent]);
}

/** The turn's calls in a form that the provider takes back. What it takes already stays as it is. */
export function replayedCalls({ shared }: Session, turn: Turn, listings: readonly ListedCall[]): ReplayedCall[] {
  const { limits } = shared;
  const { envelope, callIds } = shared.provider;
  const given = new Set(listings.map(({ wire }) => wire.id));
  const used = new Set<string>();
  const fits = (id: string): boolean => !callIds || callIds.isAdvice || callIds.pattern.test(id);

  const idOf = (wire: WireCall, name: string, index: number): string | undefined => {
    let { id } = wire;
    if (!id && envelope.hasOptionalIds) return id;
    if (!id || used.has(id) || !fits(id)) {
      const inForm = (made: string): string => callIds?.create(name, Number.parseInt(made, 36) % 2 ** 32) ?? made;
      const isTaken = (made: string): boolean => used.has(inForm(made)) || given.has(inForm(made));
      id = inForm(newCallId(JSON.stringify([turn.id, index, fingerprintOf(wire, limits)]), isTaken));
    }
    used.add(id);
    return id;
  };
  const argumentsOf = ({ arguments: sent, halted }: WireCall): unknown => {
    if (objectIn(sent)) return sent;
    const mended = parseArguments(sent, limits, { mends: !halted });
    return mended.ok ? mended.value : {};
  };
  return listings.map(({ wire, call }, index) => {
    const name = legalName(call.wireName);
    return { id: idOf(wire, name, index), name, arguments: argumentsOf(wire) };
  });
}
