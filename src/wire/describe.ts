// A keyword that the provider refuses moves into the description. Validation is the inverse.
//   { type: "integer", minimum: 1 }  →  { type: "integer", description: "(minimum: 1)" }

import { clip, joinText } from "../base/text.js";
import type { Schema } from "../schema/schema.js";
import { note, type Place, type Walk } from "./walk.js";

/** A wire schema in the making, and the keywords that it cannot hold. */
export interface Draft {
  wire: Schema;
  moved?: Schema;
}

/** Takes a keyword off the wire, to be described. */
export function move(draft: Draft, keyword: string, value: unknown): void {
  draft.moved ??= {};
  draft.moved[keyword] = value;
  if (keyword in draft.wire) delete draft.wire[keyword];
}

/** Adds to the end of a description. */
export function addSentence(wire: Schema, sentence: string): Schema {
  wire.description = joinText(wire.description, sentence);
  return wire;
}

/** `minimum: 1; pattern: ^\d+$`. A pattern is not quoted, since a model would read its doubled backslashes. */
function listKeywords(schema: Schema): string {
  let list = "";
  for (const keyword in schema) {
    const value = keyword === "pattern" || keyword === "format" ? schema[keyword] : JSON.stringify(schema[keyword]);
    list += `${list && "; "}${keyword}: ${value}`;
  }
  return list;
}

/** The sentence that tells the model what was moved, if anything was. */
export function describeMoved(draft: Draft, place: Place, walk: Walk): string | undefined {
  const { moved } = draft;
  if (!moved) return undefined;
  walk.described.push(moved);
  const keywords = clip(Object.keys(moved).join(", "), 200);
  note(walk, "constraint-described", place, `Moved into the description: ${keywords}.`);
  const sentence = `(${listKeywords(moved)})`;
  walk.characters += sentence.length;
  return sentence;
}

/** The draft's schema, with what was moved in its description. */
export function finish(draft: Draft, place: Place, walk: Walk): Schema {
  const sentence = describeMoved(draft, place, walk);
  return sentence ? addSentence(draft.wire, sentence) : draft.wire;
}
