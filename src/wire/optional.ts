// An optional property gains null, which is dropped again. Where null is forced, a marker stands for a meant one.
//   { type: "string" }  →  { type: ["string", "null"] };  a clearing null  →  { set_null: true }

import { isObject } from "../base/json.js";
import { freeName } from "../base/text.js";
import { nullMeaningAcross } from "../policy/null.js";
import { declares, propertySchema } from "../schema/children.js";
import { addNull, admitsNull, withBranch } from "../schema/null.js";
import type { Schema } from "../schema/schema.js";
import { shapesOf } from "../schema/shapes.js";
import { type Codec, follow, type Lowered, locate, UNCHANGED } from "./codec.js";
import { addSentence } from "./describe.js";
import type { Walk } from "./walk.js";

/** Offers null on the optional property `key` of `owners`, which are one shape, or the branches of a merged union. */
export function lowerOptional(lowered: Lowered, owners: readonly Schema[], key: string, walk: Walk): Lowered {
  if (!walk.optional) return lowered;
  const { policy } = walk;
  const isRefused = policy.override.properties && nullMeaningAcross(owners, key, policy) === "refused";
  if (isRefused && walk.optional === "nullable") return lowered;
  walk.rewrites++;
  const schema = admitsNull(lowered.schema) ? lowered.schema : addNull(lowered.schema);
  // A tool with a clearing null is not widened, so a null that is new here is absent, and the policy will drop it.
  if (walk.optional === "nullable") return schema === lowered.schema ? lowered : { schema, codec: lowered.codec };

  const meaning = policy.mayKeepNull || owners.length > 1 ? nullMeaningAcross(owners, key, policy) : "absent";
  if (meaning === "clear" || meaning === "required") return withMarker(schema, lowered.codec, owners, key, walk);
  return { schema, codec: lowered.codec ? nullIsUnset(lowered.codec) : ONLY_NULL_IS_UNSET };
}

function withMarker(
  schema: Schema,
  inner: Codec | undefined,
  owners: readonly Schema[],
  key: string,
  { policy }: Walk,
): Lowered {
  const shapes = owners.flatMap((owner) => shapesOf(propertySchema(owner, key)));
  const marker = freeName("set_null", (name) => shapes.some((shape) => declares(shape, name)));
  const markerSchema: Schema = {
    type: "object",
    properties: { [marker]: { type: "boolean", enum: [true] } },
    required: [marker],
    additionalProperties: false,
  };
  // Where the property takes a string, a marker in quotes would reach the server as a value.
  const how = `write the object {"${marker}": true}, not in quotes`;
  const sentence = policy.isAnswer
    ? `To give null as its value, ${how}. A plain null leaves it out.`
    : `To set it to null (to clear it), ${how}. A plain null leaves it as it is.`;
  return {
    schema: addSentence(withBranch(schema, markerSchema), sentence),
    codec: nullIsUnset(inner ?? UNCHANGED, marker),
  };
}

function nullIsUnset(inner: Codec, marker?: string): Codec {
  const isMarker = (wire: unknown): boolean =>
    marker !== undefined && isObject(wire) && wire[marker] === true && Object.keys(wire).length === 1;
  return {
    decode(wire, path, diagnostics) {
      if (wire !== null) return isMarker(wire) ? null : inner.decode(wire, path, diagnostics);
      diagnostics.changes.push({ path, code: "null-dropped", from: null });
      return undefined;
    },
    encode(value) {
      if (value === null && marker) return { [marker]: true };
      return value === null || value === undefined ? null : inner.encode(value);
    },
    locate: (keys, wire) => locate(inner, keys, wire),
    follow(start) {
      const mayBeMarker = marker && isObject(start) && Object.keys(start).every((key) => key === marker);
      return mayBeMarker ? undefined : follow(inner, start);
    },
  };
}

const ONLY_NULL_IS_UNSET = nullIsUnset(UNCHANGED);
