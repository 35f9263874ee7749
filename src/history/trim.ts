// The steps of a trim: shorten old results and media, drop old turns, and repair what that has broken.

import { callsIn, type Message, type Part, setParts, textIn, textPart } from "../messages/message.js";
import { leftOut } from "../results/content.js";
import { measureMedia } from "../results/media.js";
import type { Move, MovedHistory } from "./context.js";
import { filterFor, replaceMedia } from "./media.js";
import { repair } from "./repair.js";
import { estimateTokens, mediaIn, mediaTokens, tokensOf } from "./tokens.js";
import { staysWhole, turnsOf } from "./turns.js";

/** The options of `trimHistory`. */
export interface TrimOptions {
  /** For the history alone. Leave room for the tools, the system prompt and the answer. */
  maxTokens: number;
  /** Counts an entry's JSON text, without the bytes of its media. By default four characters are a token. */
  countTokens?: ((text: string) => number) | undefined;
}

/** Each trim costs the prompt cache, so it makes room for many turns. */
const SHARE_TO_KEEP = 0.5;
const SHORTENED = "[This result is left out, to make room in the conversation.]";
const NO_ROOM = "the conversation has no more room for it";

/** Gives `undefined` for a history that is within the budget, and within the provider's limits on media. */
export function trim(given: Message[], move: Move, options: TrimOptions): MovedHistory | undefined {
  const { maxTokens, countTokens: count = estimateTokens } = options;
  const all = given.flatMap(({ parts }) => mediaIn(parts)).map((part) => Object.assign(part, measureMedia(part)));
  // A piece that is refused even alone is no reason to make room.
  const media = all.filter((part) => filterFor(move)(part) === part);
  const withinLimits = filterFor(move);
  const fitting = media.filter((part) => withinLimits(part) === part).length;
  const costs = new Map(given.map((message) => [message, tokensOf(message.source, message.parts, count)]));
  let tokens = [...costs.values()].reduce((sum, cost) => sum + cost, 0);
  if (tokens <= maxTokens && fitting === media.length) return undefined;

  const target = maxTokens * (tokens > maxTokens ? SHARE_TO_KEEP : 1);
  const oldMedia = new Set<Part>(media.slice(0, fitting < media.length ? -Math.ceil(fitting * SHARE_TO_KEEP) : 0));
  const save = (message: Message, saved: number): void => {
    tokens -= saved;
    costs.set(message, (costs.get(message) ?? 0) - saved);
  };

  function shorten(message: Message): void {
    replaceMedia(message, move, (part) => {
      if (part.type !== "media" || (tokens <= target && !oldMedia.has(part))) return undefined;
      save(message, mediaTokens(part) - count(NO_ROOM) * 2);
      return leftOut(part.label, NO_ROOM);
    });
    for (const [at, part] of message.parts.entries()) {
      if (tokens <= target || part.type !== "result" || staysWhole(part, move)) continue;
      const cost = part.isRefused ? count(JSON.stringify(textIn(part.content))) : tokensOf(part.source, [], count);
      // A line needs its id and its fields too.
      const saved = cost - count(SHORTENED) * 3;
      if (saved <= 0) continue;
      move.report(message.index, "as-text", "An old result is now one line.");
      message.parts[at] = { ...part, source: undefined, isRefused: false, content: [textPart(SHORTENED)] };
      save(message, saved);
    }
  }

  function edit(): Message[] {
    const turns = turnsOf(given, move);
    for (const message of turns.old) shorten(message);
    const gone = new Set<Message>();
    for (const turn of turns.inOrderOfDropping) {
      if (tokens <= target) break;
      for (const message of turn) {
        gone.add(message);
        if (!turns.pinned.has(message)) save(message, costs.get(message) ?? 0);
      }
    }
    if (tokens > maxTokens) {
      const advice = `What a trim must keep has about ${Math.round(tokens)} tokens, which is more than maxTokens.`;
      move.report(given.length - 1, "next-request", advice);
    }
    // A result may come after a later turn than its call's.
    const goneCalls = new Set<unknown>(callsIn([...gone]));
    return given.filter((message) => {
      const isKept = (part: Part): boolean =>
        part.type === "result"
          ? !gone.has(message) && !goneCalls.has(part.call)
          : !gone.has(message) || turns.pinned.has(message);
      if (message.parts.every(isKept)) return true;
      move.report(message.index, "dropped", "An old entry is dropped, to make room.");
      setParts(message, message.parts.filter(isKept));
      return message.parts.length > 0;
    });
  }
  return repair(given, move, false, edit);
}
