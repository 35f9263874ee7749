// Every turn stands where the target allows it.

import { quote } from "../base/text.js";
import { makeCallsLegal } from "../messages/calls.js";
import { callsIn, has, type Message, NO_ANSWER, textPart } from "../messages/message.js";
import { answersTo, needsTurnAfterResult } from "./answers.js";
import type { Move } from "./context.js";
import type { Exchange } from "./exchange.js";

const OPENING = "(The conversation begins.)";
const GO_ON = "(The conversation goes on.)";

/** The messages of the whole history, with their calls in a form and themselves in an order that the target takes. */
export function putInOrder(exchanges: readonly Exchange[], move: Move): Message[] {
  const { rules, provider } = move.to;
  const turns = exchanges.flatMap(({ model }) => model);
  makeCallsLegal(turns, provider, move.report, { areMoved: !move.isRepair });
  const ordered: Message[] = [];
  const invent = (role: Message["role"], text: string, index: number, reason: string): void => {
    move.report(index, "invented", `A message that says ${quote(text)} comes before this one: ${reason}.`);
    ordered.push({ role, index, parts: [textPart(text)] });
  };
  const all = exchanges.flatMap((exchange) => [...turnOf(exchange, move), ...answersTo(exchange, move)]);
  const takesSystem = provider.takesSystem ?? rules.takesSystem;
  for (const given of all) {
    const last = ordered.at(-1);
    const isMisplaced = isInstruction(given) && takesSystem?.(last) === false;
    // A block such as one that adds a tool has a meaning only in a system message.
    const message = isMisplaced && !has(given, "other") ? asUsers(given, move) : given;
    const { role, index } = message;
    if (isMisplaced && role === "system") {
      invent("user", last ? GO_ON : OPENING, index, `${provider.name} wants a system message to follow the user`);
    } else if (!last) {
      const isStrict = !move.isRepair || provider.needsOpening || has(message, "call");
      if (role === "assistant" && rules.userComesFirst && isStrict) {
        invent("user", OPENING, index, `${provider.name} wants the user to begin`);
      }
    } else if (role === "user" && rules.noUserAfterSystem && isInstruction(last)) {
      invent("assistant", NO_ANSWER, index, `${provider.name} wants the model's turn after a system message`);
    } else if (role !== "assistant" && last.role === "user" && !has(message, "result")) {
      if (needsTurnAfterResult(move) && has(last, "result")) {
        invent("assistant", NO_ANSWER, index, "this model wants its own turn after a result");
      } else if (rules.rolesAlternate && areNewNeighbours(last, message)) {
        // Merging the two would change an entry that a request has already sent.
        invent("assistant", NO_ANSWER, index, `${provider.name} wants the roles to alternate`);
      }
    }
    ordered.push(message);
  }
  return ordered;
}

/** A system message with no content only changes a setting, and may stand anywhere. */
function isInstruction({ role, parts }: Message): boolean {
  return role === "system" && parts.some(({ type, source }) => source || type !== "other");
}

function asUsers({ index, parts }: Message, { report }: Move): Message {
  report(index, "changed", "A system message is now the user's, since this model takes none in that place.");
  return { role: "user", index, parts };
}

/** Some models take two messages of one role in a row, so a repair leaves alone those that were given so. */
function areNewNeighbours(first: Message, second: Message): boolean {
  return !first.source || !second.source || second.index > first.index + 1;
}

/** A move makes one message of a turn, with its calls last. A repair merges only what the API would refuse apart. */
function turnOf({ model }: Exchange, move: Move): Message[] {
  const [first] = model;
  if (!first) return [];
  if (!move.isRepair) {
    const said = model.flatMap(({ parts }) => parts.filter(({ type }) => type !== "call"));
    const { index } = model.find((message) => has(message, "call")) ?? first;
    return [{ role: "assistant", index, parts: [...said, ...callsIn(model)] }];
  }
  const { results, userComesFirst, rolesAlternate, joinsRoles } = move.to.rules;
  if (rolesAlternate && model.some(({ index }, at) => index > first.index + at)) return merge(model, move);
  const firstCall = model.findIndex((message) => has(message, "call"));
  if (firstCall < 0 || joinsRoles) return model;
  const others = model.filter((message) => !has(message, "call"));
  if (results === "anywhere") {
    const late = others[firstCall];
    if (!late || !move.to.provider.callsComeLast) return model;
    move.report(late.index, "changed", "This message now comes before its turn's calls.");
    return [...others, ...model.filter((message) => has(message, "call"))];
  }
  if (move.to.rules.callsMayStandApart && others.length === 0) return model;
  const start = userComesFirst ? 0 : firstCall;
  return [...model.slice(0, start), ...merge(model.slice(start), move)];
}

function merge(messages: Message[], { report }: Move): Message[] {
  const [head, ...rest] = messages;
  if (!head || rest.length === 0) return messages;
  let { source = {} } = head;
  for (const { index, extras = [], source: own } of rest) {
    report(index, "changed", "This message is merged into the model's message before it.");
    for (const field of extras) {
      if (source[field]) report(index, "dropped", `The field ${quote(field)} is dropped.`);
      else source = { ...source, [field]: own?.[field] };
    }
  }
  return [{ ...head, source, parts: messages.flatMap(({ parts }) => parts), isChanged: true }];
}
