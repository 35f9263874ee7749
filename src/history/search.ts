// Tools that a history used or found stay callable. With most kinds of search, the history itself defines them.

import { quote } from "../base/text.js";
import { hashedId } from "../messages/calls.js";
import {
  type CallPart,
  callsIn,
  type Message,
  partsOf,
  type ResultPart,
  type TextPart,
  textIn,
  textPart,
} from "../messages/message.js";
import { describeDefinitions } from "../search/reply.js";
import type { ConvertedTool } from "../tool/convert.js";
import { encodeArguments } from "../tool/decode.js";
import type { Move, Side } from "./context.js";
import type { Exchange } from "./exchange.js";

/** Gives each search's result the tools that it found, in the target's names, and the form in which the target has them. */
export function moveSearches(exchanges: readonly Exchange[], move: Move): void {
  for (const [result, index] of resultsIn(exchanges)) {
    if (result.found || result.call?.name === move.from.searchName) moveSearch(result, index, move);
  }
}

function resultsIn(exchanges: readonly Exchange[]): [result: ResultPart, index: number][] {
  const messages = exchanges.flatMap(({ after }) => after);
  return messages.flatMap(({ index, parts }) =>
    partsOf(parts, "result").map((result): [ResultPart, number] => [result, index]),
  );
}

/** The tools that a search's result gives. In text, those are the ones whose name opens a line, as on a card. */
export function foundBy({ found, isError, content }: ResultPart, side: Side): string[] {
  return found ?? (isError ? [] : (textIn(content).match(/^[\w-]+(?=\(|$)/gm) ?? []).filter(side.named));
}

function moveSearch(result: ResultPart, index: number, { from, to, report }: Move): void {
  const named = foundBy(result, from);
  const found = renamed(named, from, to);
  const isNative = (to.search === "native" || to.search === "deferred") && result.call?.name === from.searchName;
  if (result.found && found.length < named.length) {
    report(index, "dropped", "A search no longer lists the tools that the new toolset does not have or allow.");
  }
  if (result.found) {
    result.content.push(describeFound(found, to));
    if (!isNative) report(index, "as-text", "A native search's result now gives its tools in text.");
  } else if (named.length > 0 && (isNative || from.pairName || to.pairName)) {
    result.content = [describeFound(found, to)];
    report(index, "changed", "A search's result now gives its tools as the new toolset's search does.");
  }
  result.found = found;
}

/** A reference to a tool that is gone gets the request refused. Any other search than the toolset's is the application's. */
export function repairSearches(exchanges: readonly Exchange[], { to, report }: Move): void {
  for (const [result, index] of resultsIn(exchanges)) {
    if (!result.found) continue;
    // Without a search of the toolset's own, only references need its tools: definitions stand by themselves.
    const isOurs =
      (to.search || to.provider.envelope.native?.deferred) && (!result.call || result.call.name === to.searchName);
    const found = isOurs ? result.found.filter(to.named) : result.found;
    result.content.push(describeFound(found, to));
    if (found.length === result.found.length) continue;
    report(index, "dropped", "A search no longer lists the tools that the toolset does not have or allow.");
    Object.assign(result, { found, source: undefined });
    if (result.call) result.call.native = "search";
  }
}

function describeFound(names: readonly string[], { pairName, named }: Side): TextPart {
  if (names.length === 0) return textPart("No tool was found.");
  if (!pairName) return textPart(["These tools are loaded:", ...names].join("\n"));
  const tools = names.flatMap((name) => named(name) ?? []);
  return textPart(describeDefinitions(tools, pairName).join("\n\n"));
}

/** The target's wire names for the source's, without the tools that it lacks. */
function renamed(names: readonly string[], from: Side, to: Side): string[] {
  return names.flatMap((wireName) => {
    const tool = from.named(wireName);
    return (tool ? to.counterpartOf(tool) : to.named(wireName))?.wireName ?? [];
  });
}

/** The tools that the provider's own search loaded, each with the index of its entry. */
export function hostedFinds(messages: readonly Message[], move: Move): [index: number, wireName: string][] {
  return messages.flatMap(({ index, parts }) => {
    const names = partsOf(parts, "other").flatMap(({ found = [] }) => found);
    return renamed(names, move.from, move.to).map((name): [number, string] => [index, name]);
  });
}

/** Loads the tools in the target. Where only a search can do that, one is put before the turn that needs it. */
export function loadTools(exchanges: readonly Exchange[], hosted: [number, string][], move: Move): Exchange[] {
  const { from, to, isRepair, report } = move;
  // A history that stays with its kind of search has been accepted as it is.
  const mayInvent = !isRepair || from.search !== to.search;
  const seen = new Set<string>();
  const load = (names: readonly string[], index: number): string[] =>
    [...new Set(names)].filter((name) => {
      if (seen.has(name) || name === to.searchName || !to.named(name)) return false;
      seen.add(name);
      if (!to.use(name)) report(index, "dropped", `${quote(name)} is not loaded: ${to.provider.name} takes no more.`);
      // Through the pair, any tool can be called as it is.
      return to.definesInHistory && !to.pairName && to.unlisted(name) !== undefined;
    });

  let next = 0;
  return exchanges.flatMap((exchange) => {
    const index = exchange.model.at(-1)?.index;
    if (index === undefined) return [exchange];
    const calls = callsIn(exchange.model).filter(({ namespace }) => !namespace);
    const used = calls.map(({ name }) => name);
    for (let find = hosted[next]; find && find[0] <= index; find = hosted[++next]) {
      // A repair keeps the provider's own search, so that goes on defining what it found.
      if (isRepair) load([find[1]], index);
      else used.push(find[1]);
    }
    const unloaded = load(used, index);
    for (const call of calls) {
      if (call.result && (call.result.found || call.name === to.searchName)) load(foundBy(call.result, to), index);
    }
    return unloaded.length > 0 && mayInvent ? [inventSearch(unloaded, index, move), exchange] : [exchange];
  });
}

function inventSearch(found: string[], index: number, { to, report }: Move): Exchange {
  const query = found.join(" ");
  report(index, "invented", `A search comes before this turn, since only that can load ${quote(query, 300)}.`);
  const id = hashedId(query);
  const search = to.named(to.searchName) as ConvertedTool;
  const call: CallPart = { type: "call", id, ...to.spell(to.searchName, encodeArguments(search, { query })) };
  call.result = { type: "result", id, isError: false, content: [describeFound(found, to)], found, call };
  return {
    model: [{ role: "assistant", index, parts: [call] }],
    after: [{ role: "user", index, parts: [call.result] }],
  };
}
