// Calls to the provider's own tools, such as a web search or a program, and their results.

import { type Message, type OtherPart, partsOf } from "./message.js";

/**
 * Marks each such call that will get no result as refused. With `goesOn`, those that the last turn waits for may still
 * get one. The calls of a program that is gone become direct ones.
 */
export function refuseUnfinished(messages: readonly Message[], goesOn: boolean): void {
  const closed = new Set<string | undefined>();
  const gone = new Set<string | undefined>();
  let place: "after" | "last turn" | "earlier" = goesOn ? "after" : "earlier";
  for (const { role, parts } of messages.toReversed()) {
    const userSpeaks = role === "user" && parts.some(({ type }) => type !== "result" && type !== "other");
    if (userSpeaks || (role !== "assistant" && place === "last turn")) place = "earlier";
    else if (role === "assistant" && place === "after") place = "last turn";
    for (const part of parts.toReversed()) {
      if (part.type === "call" && place === "last turn") closed.add(part.program);
      if (part.type !== "other") continue;
      if (part.closes) closed.add(part.closes);
      if (!part.opens || part.isForApplication || closed.has(part.opens) || place === "last turn") continue;
      part.isRefused = true;
      gone.add(part.opens);
    }
  }
  if (gone.size > 0) makeDirect(messages, gone);
}

function makeDirect(messages: readonly Message[], programs: ReadonlySet<unknown>): void {
  const ids = new Set<unknown>();
  for (const message of messages) {
    for (const part of message.parts) {
      if (part.type === "call" && programs.has(part.program)) {
        ids.add(part.id);
        part.echo = part.program = undefined;
      } else if (part.type !== "result" || !ids.has(part.id)) continue;
      // One with no source is written from its call.
      if (!part.source) continue;
      const { caller, ...direct } = part.source;
      if (message.source === part.source) message.source = direct;
      part.source = direct;
      message.isChanged = true;
    }
  }
}

/** The calls that the application must answer, and has not. */
export function unansweredIn(messages: readonly Message[]): OtherPart[] {
  const others = messages.flatMap(({ parts }) => partsOf(parts, "other"));
  const closed = new Set(others.map(({ closes }) => closes));
  return others.filter(({ opens, isForApplication }) => isForApplication && !closed.has(opens));
}
