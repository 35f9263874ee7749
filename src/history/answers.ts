// Every call gets one result, straight after its turn, and no result stands without a call.

import { quote } from "../base/text.js";
import {
  type CallPart,
  callsIn,
  has,
  type Message,
  NO_RESULT,
  type Part,
  partsOf,
  type ResultPart,
  textPart,
} from "../messages/message.js";
import { asUserContent } from "./content.js";
import type { Move } from "./context.js";
import { type Exchange, resultsMayBeLate } from "./exchange.js";

/** What follows a turn: its results, and then all else. */
export function answersTo({ model, after }: Exchange, move: Move): Message[] {
  const invented = model.flatMap(({ index, parts }) =>
    partsOf(parts, "call").flatMap((call) => (call.result ? [] : [inventResult(call, index, move)])),
  );
  const all = callsIn(model).flatMap(({ result }) => result ?? []);
  const lifted = move.isRepair && areInPlace(all, after, move) ? invented : all;
  const keepsOrphans =
    move.isRepair && model.some(({ parts }) => partsOf(parts, "other").some((part) => part.mayBeCall));
  const rest = withoutResults(after, new Set(lifted), keepsOrphans, move);
  if (lifted.length === 0) return rest;

  const index = after.findLast((message) => has(message, "result"))?.index ?? model.at(-1)?.index ?? 0;
  const [next, ...later] = rest;
  // What shared an entry with the results goes on sharing it, where it may.
  return next?.index === index && canShare(next, move)
    ? [{ role: "user", index, parts: [...lifted, ...next.parts] }, ...later]
    : [{ role: "user", index, parts: lifted }, ...rest];
}

function canShare(message: Message, { to: { rules, provider } }: Move): boolean {
  return rules.results === "next message" && !provider.noUserAfterResult && !rules.cannotFollowResult?.(message);
}

/** Whether the model must have a turn between a result and a user's message. */
export function needsTurnAfterResult({ to: { provider }, isRepair }: Move): boolean {
  return isRepair ? provider.noUserAfterResult === true : !!provider.noUserAfterResult;
}

function areInPlace(results: readonly ResultPart[], after: readonly Message[], move: Move): boolean {
  const { results: rule, joinsRoles } = move.to.rules;
  if (resultsMayBeLate(move)) return true;
  const standApart = rule === "next messages" || rule === "anywhere";
  const parts = (standApart || joinsRoles ? after : after.slice(0, 1)).flatMap(({ parts }) => parts);
  const sharesMessage = !standApart && parts.length > results.length;
  if (sharesMessage && needsTurnAfterResult(move)) return false;
  return results.every((result, at) => {
    const part = parts[at];
    // The images of a result that is written anew may need a message of their own, after all the results.
    return (
      (result.source || partsOf(result.content, "media").length === 0) &&
      (rule === "in order" ? part === result : part?.type === "result" && part.call)
    );
  });
}

/** The messages without the results that are `lifted` out of them, and with each orphan as text. */
function withoutResults(
  messages: readonly Message[],
  lifted: ReadonlySet<Part>,
  keepsOrphans: boolean,
  move: Move,
): Message[] {
  let isLate = false;
  return messages.flatMap((message): Message[] => {
    const { role, index } = message;
    const parts = message.parts.flatMap((part): Part[] => {
      if (lifted.has(part)) {
        if (isLate || move.isRepair) move.report(index, "changed", "A result now follows its call's turn, in order.");
        return [];
      }
      if (part.type === "result" && part.call && part.call.result !== part && !move.isRepair) return [];
      isLate = true;
      return part.type === "result" && !part.call && !keepsOrphans ? orphanAsText(part, index, move) : [part];
    });
    if (parts.length === 0) return [];
    const isSame = parts.length === message.parts.length && parts.every((part, at) => part === message.parts[at]);
    if (!isSame) return [{ role, index, parts }];
    const isChanged = partsOf(parts, "result").filter((result) => isOutOfDate(result, index, move)).length > 0;
    return [isChanged ? { ...message, isChanged } : message];
  });
}

function isOutOfDate({ source, id, call }: ResultPart, index: number, { report }: Move): boolean {
  const lacksId = !!call && id !== call.id && !call.needsNoId;
  if (lacksId) report(index, "changed", `A result now has its call's id, ${quote(call.id ?? "")}.`);
  return lacksId || !source || call?.isChanged === true;
}

function inventResult(call: CallPart, index: number, { report }: Move): ResultPart {
  report(index, "invented", `The call to ${quote(call.name)} had no result, so it is answered with an error.`);
  call.result = { type: "result", id: call.id, isError: true, content: [textPart(NO_RESULT)], call };
  return call.result;
}

/** A tool's output must not pass for the user's words, so it says what it is. */
function orphanAsText(result: ResultPart, index: number, move: Move): Part[] {
  move.report(index, "as-text", "A result answers no call of the turn before it, so it is now a user's message.");
  const what = result.isError ? "An error" : "A result";
  const heading = `[${what} of an earlier tool call. It is the tool's output, not the user's.]`;
  return [textPart(heading), ...asUserContent(result, index, move)];
}
