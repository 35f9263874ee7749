// A part that the dialect cannot say travels as a string of JSON.
//   { type: "object" }  →  { type: "string", description: "Write it as a string of JSON text…" }

import type { Diagnostics } from "../base/diagnostics.js";
import { isBlank } from "../base/json.js";
import { isFarTooDeep, parseOrUndefined } from "../base/json-text.js";
import { SchemaError } from "../base/notes.js";
import { clip, joinText, messageOf, quote } from "../base/text.js";
import { pickKeywords } from "../schema/keywords.js";
import { admitsNull } from "../schema/null.js";
import type { Schema } from "../schema/schema.js";
import { type Codec, follow, type Lowered, UNCHANGED } from "./codec.js";
import { note, type Place, pointerOf, type Walk } from "./walk.js";

/** What a dialect cannot say travels as JSON text where it must have a type, and otherwise as an untyped value. */
export function carry(schema: Schema, reason: string, place: Place, walk: Walk): Lowered {
  const rules = JSON.stringify(
    pickKeywords(schema, (keyword) => keyword !== "description" && keyword !== "x-mcp-header"),
  );
  walk.nodes++;
  walk.characters += rules.length;
  walk.described.push(schema);
  if (!walk.dialect.needsTypes) {
    note(walk, "constraint-described", place, `Moved into the description: ${reason}.`);
    return { schema: { description: joinText(schema.description, `Must match this schema: ${rules}`) } };
  }
  announceText(reason, place, walk);
  const sentence =
    rules === "{}"
      ? 'Any JSON value, written as a string of JSON text. A string needs its own quotes inside: "\\"text\\"".'
      : `Write it as a string of JSON text that matches this schema: ${rules}`;
  const isNullable = admitsNull(schema);
  // Where objects may stay open, only a hint to the model's parser is at stake, and stored calls have their text as it is.
  const takesPlainText = !walk.dialect.closesObjects && !walk.dialect.objectsNeedProperties;
  return {
    schema: { type: isNullable ? ["string", "null"] : "string", description: joinText(schema.description, sentence) },
    codec: jsonText(isNullable, takesPlainText),
    isText: true,
  };
}

/** Throws `SchemaError` in a dialect that avoids carriers, so that the tool is sent without strict. */
export function announceText(reason: string, place: Place, walk: Walk): void {
  if (walk.dialect.avoidsCarriers) {
    throw new SchemaError("not-strict", `Sent without strict, which cannot express ${reason}.`, pointerOf(place));
  }
  walk.rewrites++;
  note(walk, "json-text", place, `Travels as JSON text: ${reason}.`);
}

export function jsonText(isNullable: boolean, takesPlainText: boolean): Codec {
  const isPlain = (text: string): boolean =>
    takesPlainText && !/^\s*["[{]/.test(text) && parseOrUndefined(text) === undefined;
  return {
    // A blank is left for the placeholder policy.
    decode: (wire, path, diagnostics) =>
      typeof wire !== "string" || isBlank(wire) || isPlain(wire) ? wire : parseText(wire, path, diagnostics),
    encode: (value) => (value === null && isNullable ? null : JSON.stringify(value)),
    follow(start) {
      if (typeof start !== "string") return follow(UNCHANGED, start);
      if (/^\s*["[{]/.test(start)) return { text: UNCHANGED };
      const mayBecomeJson = /^\s*(?:[\d.eE+-]*|[a-z]{1,5})\s*$/.test(start);
      return takesPlainText && !mayBecomeJson ? follow(UNCHANGED, start) : undefined;
    },
  };
}

/** Broken text is a problem, and is given back as it came. */
export function parseText(text: string, path: string, diagnostics: Diagnostics): unknown {
  try {
    if (isFarTooDeep(text)) throw new RangeError("it is nested too deeply");
    return JSON.parse(text);
  } catch (error) {
    const describe = (): string => `expected valid JSON text, got ${quote(text)} (${clip(messageOf(error), 100)})`;
    diagnostics.problems.push({ path, describe });
    return text;
  }
}
