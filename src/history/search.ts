// Tools that a history used or found stay callable. With native search they are loaded by the history itself.

import { quote } from "../base/text.js";
import { newCallId } from "../profile/replay.js";
import type { Move } from "./context.js";
import { callsIn, type Exchange } from "./exchange.js";
import { type CallPart, type Message, partsOf, type ResultPart, textIn, textPart } from "./message.js";

/** A line of a search's reply that opens with a wire name is that tool's card. */
const CARD = /^[\w-]+(?=\(.*\)$|$)/gm;

/** Gives each search's result the tools that it found, in the target's names, and the form in which the target has them. */
export function moveSearches(exchanges: readonly Exchange[], move: Move): void {
  for (const { index, parts } of exchanges.flatMap(({ after }) => after)) {
    for (const result of partsOf(parts, "result")) {
      if (move.isRepair) repairSearch(result, index, move);
      else if (result.found || result.call?.name === move.from.searchName) moveSearch(result, index, move);
    }
  }
}

function moveSearch(result: ResultPart, index: number, move: Move): void {
  const { from, to, report } = move;
  const named = result.found ?? textIn(result.content).match(CARD) ?? [];
  const found = renamed(result.isError ? [] : named, move);
  const isNative = to.search === "native" && result.call?.name === from.searchName;
  if (result.found && found.length < named.length) {
    report(index, "dropped", "A search no longer lists the tools that the new toolset does not have or allow.");
  }
  if (result.found) {
    result.content.push(textPart(describeFound(found)));
    if (!isNative) report(index, "as-text", "A native search's result is now the names of its tools, in text.");
  } else if (isNative)
    report(index, "changed", "A search's result now loads its tools natively, in place of its text.");
  result.found = found;
}

/** A reference to a tool that is gone gets the request refused. Any other search than the toolset's is the application's. */
function repairSearch(result: ResultPart, index: number, { to, report }: Move): void {
  if (!result.found) return;
  const isOurs = !result.call || result.call.name === to.searchName;
  const found = isOurs ? result.found.filter((name) => to.definition(name)) : result.found;
  result.content.push(textPart(describeFound(found)));
  if (found.length === result.found.length) return;
  report(index, "dropped", "A search no longer lists the tools that the toolset does not have or allow.");
  result.found = found;
  result.source = undefined;
}

function describeFound(names: readonly string[]): string {
  return names.length > 0 ? ["These tools are loaded:", ...names].join("\n") : "No tool was found.";
}

/** The target's wire names for the source's, without the tools that it lacks. */
function renamed(names: readonly string[], { from, to }: Move): string[] {
  return names.flatMap((wireName) => {
    const tool = from.identify(wireName);
    return (tool ? to.wireNameOf(tool.server, tool.name) : to.definition(wireName)?.name) ?? [];
  });
}

/** The tools that the provider's own search loaded, which is dropped with its other blocks: by the index of each entry. */
export function hostedFinds(messages: readonly Message[], move: Move): [index: number, wireName: string][] {
  return messages.flatMap(({ index, parts }) => {
    const names = partsOf(parts, "other").flatMap(({ found = [] }) => found);
    return renamed(names, move).map((name): [number, string] => [index, name]);
  });
}

/** Loads the tools in the target. Where only a search can do that, one is put before the turn that needs it. */
export function loadTools(exchanges: readonly Exchange[], hosted: [number, string][], move: Move): Exchange[] {
  const { to, isRepair, report } = move;
  const isNative = to.search === "native";
  const seen = new Set<string>();
  const load = (names: readonly string[], index: number): string[] =>
    [...new Set(names)].filter((name) => {
      if (seen.has(name) || name === to.searchName || !to.definition(name)) return false;
      seen.add(name);
      if (!to.load(name)) report(index, "dropped", `${quote(name)} is not loaded: ${to.provider.name} takes no more.`);
      return isNative && to.deferred(name) !== undefined;
    });

  let next = 0;
  return exchanges.flatMap((exchange) => {
    const index = exchange.model.at(-1)?.index;
    if (index === undefined) return [exchange];
    const calls = callsIn(exchange.model).filter(({ namespace }) => !namespace);
    const used = calls.map(({ name }) => name);
    for (let find = hosted[next]; find && find[0] <= index; find = hosted[++next]) used.push(find[1]);
    const unloaded = load(used, index);
    for (const call of calls) {
      load(call.result?.found ?? (isRepair ? cardsIn(call, move) : []), index);
      if (isNative && call.name === to.searchName) call.native = "search";
      else if (isNative && to.deferred(call.name) !== undefined) call.native = "deferred";
    }
    return unloaded.length === 0 || isRepair ? [exchange] : [inventSearch(unloaded, index, move), exchange];
  });
}

function cardsIn({ name, result }: CallPart, { to }: Move): string[] {
  return (name === to.searchName && result && textIn(result.content).match(CARD)) || [];
}

function inventSearch(found: string[], index: number, { to, report }: Move): Exchange {
  const query = found.join(" ");
  report(index, "invented", `A search comes before this turn, since only that can load ${quote(query, 300)}.`);
  const id = newCallId(query, () => false);
  const call: CallPart = { type: "call", id, name: to.searchName, arguments: { query }, native: "search" };
  call.result = { type: "result", id, isError: false, content: [textPart(describeFound(found))], found, call };
  return {
    model: [{ role: "assistant", index, parts: [call] }],
    after: [{ role: "user", index, parts: [call.result] }],
  };
}
