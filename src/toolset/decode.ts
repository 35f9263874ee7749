// From a call as the model wrote it to a call in its server's terms, or a refusal.

import { parseArguments } from "../arguments/parse.js";
import { type CallError, callError } from "../arguments/refusal.js";
import { ToolwireError } from "../base/errors.js";
import { quote } from "../base/text.js";
import { fingerprintOf } from "../catalog/tool-info.js";
import type { CallPart } from "../messages/message.js";
import { readTurn, type Turn, type WireCall } from "../messages/turn.js";
import type { ConvertedTool } from "../tool/convert.js";
import { type DecodedArguments, decodeArguments, encodeArguments } from "../tool/decode.js";
import { takesArguments } from "../tool/parse.js";
import { type AllowedTool, problemsWith, withFixedValues } from "../tool/recheck.js";
import { nearestName, trimName } from "../tool/wrong-names.js";
import type { Call, Decision, NamedTool, Outcome, RefusedCall, ToolCall } from "./call.js";
import type { Offer } from "./offer.js";

/** A call of a turn, and how far it has come. */
export interface Task {
  call: Call;
  /** Nobody has had the call in hand since it was decoded, so it needs no second check. */
  isFresh?: boolean;
  /** What a person said of it, or whether one must be asked. */
  decision?: Decision | "awaited" | "unneeded";
  outcome?: Outcome;
}

/** A turn whose calls are decoded, and not all answered yet. */
export interface OpenTurn extends Omit<Turn, "calls"> {
  /** One for each call. A response may list a call twice, and it must run once. */
  tasks: Task[];
  /** One for each reply that is due: the index of its task, and the id and the name that it must repeat. */
  replies: { task: number; id?: string | undefined; name: string }[];
}

/**
 * Reads a response, and decodes its calls. `step` may mend a call's id for the history, and then it runs under that.
 * Where the application adds the model's turn itself, the ids stay as they were `"sent"`.
 */
export function decodeTurn(offer: Offer, response: unknown, ids: "mended" | "sent"): OpenTurn {
  const { calls, ...turn } = readTurn(response, offer.provider, {
    limits: offer.catalog.limits,
    searchesNatively: offer.search === "native",
    resolve: (name) => (offer.get(name) ? name : toolBehindSlip(offer, name)?.shown.wireName),
    takesArguments(name) {
      const tool = offer.get(name) ?? toolBehindSlip(offer, name);
      return !tool || takesArguments(tool.shown);
    },
  });
  const open: OpenTurn = { ...turn, tasks: [], replies: [] };
  for (const { kept, repeats, ...call } of calls) {
    const wire = ids === "mended" ? { ...call, id: kept.id } : call;
    const task = repeats === undefined ? open.tasks.length : (open.replies[repeats]?.task as number);
    open.tasks[task] ??= { call: decodeCall(offer, wire), isFresh: true };
    open.replies.push({ task, ...kept });
  }
  return open;
}

/** Finds the tool that a call names, and decodes its arguments. */
export function decodeCall(offer: Offer, wire: WireCall, via?: string): Call {
  const { id, name, arguments: sent, halted, native, echo, programmatic } = wire;
  const wireName = typeof name === "string" ? name : "";
  const named = offer.get(wireName);
  const tool = named ?? (halted ? undefined : toolBehindSlip(offer, wireName));
  const inner = tool && tool.original === offer.own.call && !halted ? throughPair(tool, sent, via) : undefined;
  if (inner?.ok) return decodeCall(offer, { ...wire, ...inner.call }, tool?.shown.wireName);
  const result = halted
    ? ({ ok: false, error: callError("incomplete", `The call was not run: ${halted}.`) } as const)
    : (inner ?? (tool ? decodeFor(tool, sent) : unknownTool(offer, wireName, sent)));
  if (result.ok && !named) result.changes.unshift({ path: "", code: "name-trimmed", from: wireName });

  // Fields are added one by one, since a `Call` must come back the same from JSON, where `undefined` does not.
  const call = result as Partial<Record<keyof ToolCall | keyof RefusedCall, unknown>>;
  if (typeof id === "string") call.id = id;
  call.wireName = named || !tool ? wireName : tool.shown.wireName;
  if (tool) {
    const { original } = tool;
    const isSearch = original === offer.own.search;
    if (original.server !== undefined) call.server = original.server;
    call.name = original.name;
    if (result.ok && original.annotations) call.annotations = { ...original.annotations };
    if (result.ok && isSearch) call.search = true;
    else if (result.ok) call.fingerprint = fingerprintOf(original);
    if (result.ok && original === offer.own.readResult) call.readResult = true;
    if (isSearch && (offer.defers || (native && offer.search === "native"))) call.native = true;
  }
  if (via) call.via = via;
  if (echo) call.echo = echo;
  if (programmatic) call.programmatic = true;
  return call as Call;
}

/** The call inside one to the search pair's `tool_call`. Its arguments stay as written, for their own tool to judge. */
export function throughPair(
  pair: AllowedTool,
  sent: unknown,
  via: string | undefined,
): { ok: true; call: Pick<WireCall, "name" | "arguments"> } | { ok: false; error: CallError } {
  if (via)
    return {
      ok: false,
      error: callError("invalid-arguments", `${via} cannot call itself. Give it the name of the tool to run.`),
    };
  const parsed = parseArguments(sent, pair.shown.policy.limits, { mends: true });
  if (!parsed.ok) return parsed;
  const { arguments: args, ...rest } = parsed.value;
  const outer = decodeArguments(pair.shown, rest);
  return outer.ok
    ? { ok: true, call: { name: outer.arguments.name as string, arguments: args ?? outer.arguments.arguments } }
    : outer;
}

/** The inverse of `decodeCall`, from a tool's wire name and wire arguments: the call as this offer's model makes it. */
export function spellCall(offer: Offer, name: string, sent: unknown): Pick<CallPart, "name" | "arguments" | "native"> {
  const pair = offer.own.call && offer.get(offer.own.call.wireName)?.shown;
  const isListed = offer.isListed(name);
  if (pair && !isListed) return { name: pair.wireName, arguments: encodeArguments(pair, { name, arguments: sent }) };
  const isSearch = name === offer.own.search?.wireName;
  if (isSearch && (offer.search === "native" || offer.defers)) return { name, arguments: sent, native: "search" };
  return { name, arguments: sent, native: offer.search === "native" && !isListed ? "deferred" : undefined };
}

/** The tool that a model meant by a name with stray text around it, such as a template's tokens. */
export function toolBehindSlip(offer: Offer, name: string): AllowedTool | undefined {
  const tool = offer.get(trimName(name));
  return tool?.original.policy.override.repair === false ? undefined : tool;
}

/** Fixed values are set last, so no step can drop or change them, and the server's own schema has the last word. */
function decodeFor(tool: AllowedTool, sent: unknown): DecodedArguments {
  if (!tool.shown.hiddenSpellings) return decodeArguments(tool.shown, sent);
  const decoded = decodeArguments(tool.shown, sent, (args) => problemsWith(tool, withFixedValues(tool, args)));
  return decoded.ok ? { ...decoded, arguments: withFixedValues(tool, decoded.arguments) } : decoded;
}

function unknownTool(offer: Offer, name: string, sent: unknown): Omit<RefusedCall, "wireName"> {
  const error = noSuchTool(offer, name);
  const parsed = parseArguments(sent, offer.catalog.limits, { mends: true });
  if (parsed.ok) return { ok: false, arguments: parsed.value, error };
  return { ok: false, error: { ...error, issues: [{ path: "", message: parsed.error.message }] } };
}

/** The same words for a tool that is not allowed, so that the model learns nothing of it. */
export function noSuchTool({ own, catalog, permitted }: Offer, name: string): CallError {
  const nearest = nearestName(name, [...(permitted.tools?.keys() ?? catalog.tools), ...Object.values(own)]);
  const suggestion = nearest === undefined ? "" : ` Did you mean "${nearest}"?`;
  const remedy = own.search
    ? `Use ${own.search.wireName} to find the right one.`
    : "Use the exact name of a tool that you were given.";
  return callError("unknown-tool", `There is no tool named ${quote(name, 130)}.${suggestion} ${remedy}`);
}

/** For a tool that the program names. Throws `unknown-tool` if the offer lacks it. */
export function requireTool(offer: Offer, { server, name }: NamedTool): ConvertedTool {
  const tool = offer.find(server, String(name));
  if (tool) return tool.shown;
  const where = server === undefined ? "" : ` on server ${quote(server)}`;
  const meant = offer.allowed().find((tool) => tool.name === name || tool.wireName === name);
  const remedy = meant
    ? `Did you mean ${JSON.stringify({ server: meant.server, name: meant.name })}?`
    : "list() gives those that it allows.";
  throw new ToolwireError("unknown-tool", `This toolset has no tool named ${quote(String(name))}${where}. ${remedy}`);
}
