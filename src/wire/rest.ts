// Where objects are closed, an open one gains a property for its undeclared keys.
//   { id: 1, x: 2 }  →  { id: 1, other_properties: '{"x":2}' }

import type { Diagnostics } from "../base/diagnostics.js";
import { childPointer, isBlank, isEmpty, isObject, type JsonObject, setOwn } from "../base/json.js";
import { freeName, quote } from "../base/text.js";
import { conditionalProperties } from "../schema/children.js";
import { pickKeywords } from "../schema/keywords.js";
import type { Schema } from "../schema/schema.js";
import { type Codec, followParts, locate, UNCHANGED } from "./codec.js";
import type { Draft } from "./describe.js";
import { announceText, jsonText, parseText } from "./json-text.js";
import type { Place, Walk } from "./walk.js";

const OTHERS = jsonText(true, false);

/** Whether an object says that it takes keys which it does not declare. Silence does not count. */
export function allowsOthers(shape: Schema): boolean {
  if (shape.patternProperties && !isEmpty(shape.patternProperties)) return true;
  if (shape.additionalProperties !== undefined) return shape.additionalProperties !== false;
  return conditionalProperties(shape).size > 0;
}

/** Adds to a closed object one property that holds all its undeclared keys as JSON text. */
export function addRest(shape: Schema, keys: string[], draft: Draft, inner: Codec, place: Place, walk: Walk): Codec {
  announceText("an object's undeclared properties", place, walk);
  const properties = draft.wire.properties as Record<string, Schema>;
  const declared = new Set(keys);
  const name = freeName("other_properties", (wanted) => declared.has(wanted) || wanted in properties);
  const isRule = (keyword: string): boolean =>
    keyword === "patternProperties" || (keyword === "additionalProperties" && shape[keyword] !== true);
  const described = pickKeywords(shape, isRule);
  walk.described.push(described);
  const rules = JSON.stringify(described);
  walk.characters += rules.length;
  const sentence = "Any properties that are not listed here, as one JSON object written as a string of JSON text.";
  const isForced = walk.optional === "required";
  properties[name] = {
    type: isForced ? ["string", "null"] : "string",
    description: rules === "{}" ? sentence : `${sentence} Its schema: ${rules}`,
  };
  const nothing = isForced ? null : undefined;

  const read = (text: unknown, path: string, diagnostics: Diagnostics): JsonObject => {
    if (text === null || text === undefined) return {};
    if (isBlank(text) && walk.policy.kind !== "write") {
      diagnostics.changes.push({ path, code: "blank-dropped", from: text });
      return {};
    }
    const others = typeof text === "string" && !isBlank(text) ? parseText(text, path, diagnostics) : text;
    if (isObject(others)) return others;
    const otherwise = isForced ? "write null" : "leave it out";
    const describe = (): string => `expected the JSON text of an object. If there is nothing to add, ${otherwise}`;
    diagnostics.problems.push({ path, describe });
    return {};
  };

  return {
    decode(given, path, diagnostics) {
      if (!isObject(given)) return given;
      const { [name]: text, ...own } = given;
      const value = inner.decode(own, path, diagnostics) as JsonObject;
      const restPath = childPointer(path, name);
      for (const [key, other] of Object.entries(read(text, restPath, diagnostics))) {
        const describe = (): string => `must not hold ${quote(key)}, which has a place of its own`;
        if (declared.has(key) || Object.hasOwn(value, key)) diagnostics.problems.push({ path: restPath, describe });
        else setOwn(value, key, other);
      }
      return value;
    },
    encode(value) {
      if (!isObject(value)) return value;
      const [own, others]: [JsonObject, JsonObject] = [{}, {}];
      for (const key of Object.keys(value)) setOwn(declared.has(key) ? own : others, key, value[key]);
      const text = isEmpty(others) ? nothing : JSON.stringify(others);
      return { ...(inner.encode(own) as JsonObject), ...(text === undefined ? {} : { [name]: text }) };
    },
    locate(path, given) {
      const isInText =
        !declared.has(path[0]) && path[0] !== name && !(isObject(given) && Object.hasOwn(given, path[0]));
      return isInText ? { keys: [name, ...path], spell: UNCHANGED.encode } : locate(inner, path, given);
    },
    follow: (start) => followParts(inner, start, (key, partAt) => (key === name ? { codec: OTHERS } : partAt(key))),
  };
}
