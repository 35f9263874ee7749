// A response as a toolset needs it: the calls to answer, and what the history keeps before and after their replies.

import { parseArguments } from "../arguments/parse.js";
import { fingerprint } from "../base/json.js";
import type { Limits } from "../base/limits.js";
import { quote } from "../base/text.js";
import type { Provider } from "../profile/profile.js";
import { legalName, newCallId, objectIn } from "../profile/replay.js";
import { cutOff, type ReplayedCall, type Turn as Response, type WireCall } from "../profile/turn.js";
import { leakedCall } from "./leaked-call.js";

/** What reading a turn needs to know of the tools. */
export interface TurnTools {
  limits: Limits;
  /** The wire name of the tool that a model means by this name, if there is one. */
  resolve(name: string): string | undefined;
  takesArguments(name: string): boolean;
}

/** One place where a response lists a call. Its id, name and arguments are as the model wrote them. */
export interface ListedCall extends WireCall {
  /** The id and the name that it has in the turn's `items`, which its reply must repeat. */
  kept: { id?: string | undefined; name: string };
  /** The index of an earlier listing of the same call, which runs for both. */
  repeats?: number | undefined;
}

/** A response, in no provider's shape. */
export interface Turn {
  status: "continue" | "done" | "cut-off" | "blocked";
  calls: ListedCall[];
  /** The model's turn, in a form that the provider takes back. */
  items: unknown[];
  /** What follows the replies in the history. */
  closing: unknown[];
  /** The provider's own items that the application must answer. */
  unanswered: unknown[];
  /** Anthropic's sandbox, which the next request must name. */
  container?: string | undefined;
}

/** Throws `invalid-response` for what is no response of the provider's API. */
export function readTurn(given: unknown, provider: Provider, tools: TurnTools): Turn {
  const { envelope, noUserAfterResult } = provider;
  const response = envelope.read(given);
  const listed = listCalls(response, tools.limits);
  const replayed = response.replay ? replayedCalls(response, listed, provider, tools) : [];
  const items = response.replay?.(replayed) ?? [];
  const calls = listed.map((call, index) => {
    const { id, name } = replayed[index] ?? { id: call.id, name: nameOf(call, tools) };
    return { ...call, kept: { id, name } };
  });

  const notice = calls.length === 0 ? noticeOn(response, tools) : undefined;
  const status = notice ? "continue" : statusOf(response);
  const closing: unknown[] = [];
  // Before an empty turn there may be a result too.
  const mayEndOnResult = items.length === 0 || calls.length > 0;
  const userIsNext = notice !== undefined || status !== "continue";
  if (noUserAfterResult && envelope.emptyTurn && mayEndOnResult && userIsNext) closing.push(envelope.emptyTurn());
  if (notice) closing.push(envelope.say(notice));
  return { status, calls, items, closing, unanswered: [] };
}

function nameOf({ name, halted }: WireCall, tools: TurnTools): string {
  return halted ? name : (tools.resolve(name) ?? name);
}

function listCalls(response: Response, limits: Limits): Omit<ListedCall, "kept">[] {
  const earlier = new Map<string, { index: number; halted: string | undefined }>();
  const idsAreUnique = new Set(response.calls.map(({ id }) => id)).size === response.calls.length;
  return response.calls.map((found, index) => {
    const halted = haltedBy(response, index) ?? found.halted;
    // Without ids, two equal calls may both be meant.
    const key = found.id && !idsAreUnique ? fingerprintOf(found, limits) : undefined;
    const first = key ? earlier.get(key) : undefined;
    if (first && (halted || !first.halted)) return { ...found, halted, repeats: first.index };
    if (key) earlier.set(key, { index, halted });
    return { ...found, halted };
  });
}

function haltedBy({ ending, reason, calls }: Response, index: number): string | undefined {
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
function replayedCalls(response: Response, calls: WireCall[], provider: Provider, tools: TurnTools): ReplayedCall[] {
  const { envelope, callIds } = provider;
  const given = new Set(calls.map(({ id }) => id));
  const used = new Set<string>();
  const fits = (id: string): boolean => !callIds || callIds.isAdvice || callIds.pattern.test(id);

  const idOf = (wire: WireCall, name: string, index: number): string | undefined => {
    let { id } = wire;
    if (!id && envelope.hasOptionalIds) return id;
    if (!id || used.has(id) || !fits(id)) {
      const inForm = (made: string): string => callIds?.create(name, Number.parseInt(made, 36) % 2 ** 32) ?? made;
      const isTaken = (made: string): boolean => used.has(inForm(made)) || given.has(inForm(made));
      id = inForm(newCallId(JSON.stringify([response.id, index, fingerprintOf(wire, tools.limits)]), isTaken));
    }
    used.add(id);
    return id;
  };
  const argumentsOf = ({ arguments: sent, halted }: WireCall): unknown => {
    if (objectIn(sent)) return sent;
    const mended = parseArguments(sent, tools.limits, { mends: !halted });
    return mended.ok ? mended.value : {};
  };
  return calls.map((wire, index) => {
    const name = legalName(nameOf(wire, tools));
    return { id: idOf(wire, name, index), name, arguments: argumentsOf(wire) };
  });
}

function statusOf({ ending, calls }: Response): Turn["status"] {
  if (ending === "blocked") return "blocked";
  if (ending === "aborted") return "cut-off";
  if (calls.length > 0 || ending === "paused") return "continue";
  return ending === "cut-off" ? "cut-off" : "done";
}

/** Tells the model of a call that failed to form, which it would take for made. */
function noticeOn({ ending, reason, text }: Response, tools: TurnTools): string | undefined {
  if (ending === "malformed")
    return `Your last turn held no tool call that could be read (${quote(reason)}), so nothing ran. Send it again, in valid form.`;
  const name = ending === "finished" ? leakedCall(text) : undefined;
  if (!name || !tools.resolve(name)) return undefined;
  return `Your call to ${name} arrived as text, so it did not run. Send it again as a tool call.`;
}
