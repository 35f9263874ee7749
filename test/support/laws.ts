import assert from "node:assert/strict";
import { isDeepStrictEqual } from "node:util";
import { createToolset, normalizeArguments } from "toolwire";
import { validatorFor } from "./oracle.js";
import { sampleOrdinary } from "./ordinary.js";
import { definitionsIn, fieldsOf } from "./profiles.js";
import { clone, put } from "./random.js";
import { violations, wireSchemaOf } from "./rules/index.js";
import { sampleArguments, spoil } from "./sample.js";

const show = (...values) => values.map((value) => JSON.stringify(value)).join("\n");

const unchanged = (args) => ({ ok: true, arguments: args, changes: [] });

function deepFreeze(value) {
  if (typeof value === "object" && value !== null) Object.values(Object.freeze(value)).forEach(deepFreeze);
  return value;
}

/**
 * The six laws for one tool on one profile. Each rejects where it is broken, and otherwise gives how many
 * values it really judged, so that a suite can show that it is not empty.
 */
export function lawsFor(givenTool, { profile, target, family, offersNull, forcesNull }) {
  const tool = deepFreeze(clone(givenTool));
  const toolset = createToolset([tool], profile);
  const [definition] = definitionsIn(toolset.tools);
  const hasNote = (code) => toolset.notes.some((note) => note.code === code);
  const judges = () => Promise.all([validatorFor(wireSchemaOf(definition)), validatorFor(tool.inputSchema)]);
  const decode = (args) => toolset.decode({ name: fieldsOf(definition).name, arguments: args });
  const encode = (args) => toolset.encode({ name: tool.name, arguments: args }).arguments;

  const ordinary = async (random) => {
    const sample = await sampleOrdinary(tool, random);
    if (sample) assert.deepEqual(normalizeArguments(tool, sample.value), unchanged(sample.value));
    return sample;
  };
  const slipped = (random) => {
    const spoiled = spoil(sampleArguments(tool.inputSchema, random), random);
    return random.chance(0.5) ? spoiled : encode(spoiled);
  };

  return {
    toolset,
    definition,

    async accepted() {
      assert.ok(definition, show(toolset.notes));
      assert.deepEqual(violations(target, toolset.tools, family), []);
      return 1;
    },

    async paired(random) {
      const [fitsWire, fitsOriginal] = await judges();
      const sample = await ordinary(random);
      if (!sample) return 0;
      const { value, gaps } = sample;
      // Strict has padded every gap already.
      if (forcesNull && fieldsOf(definition).strict) {
        assert.deepEqual(decode(encode(value)).arguments, value);
        return gaps.length;
      }
      let judged = 0;
      for (const { object, key } of gaps.slice(0, 8)) {
        // A null that is all an object holds falls under the rule for such objects.
        if (object !== value && Object.keys(object).length === 0) continue;
        put(object, key, null);
        const padded = clone(value);
        delete object[key];
        const isDropped = isDeepStrictEqual(normalizeArguments(tool, padded).arguments, value);
        const isOffered = fitsWire(encode(padded));
        if (offersNull && isDropped && !hasNote("not-widened")) assert.ok(isOffered, `not offered: ${show(padded)}`);
        if (isDropped) assert.deepEqual(decode(encode(padded)).arguments, value);
        const isLoosened = ["constraint-described", "union-merged", "json-text", "null-allowed"].some(hasNote);
        if (isOffered && !fitsOriginal(padded) && !isLoosened) {
          assert.ok(offersNull, `null offered: ${show(padded)}`);
          const decoded = decode(encode(padded));
          assert.ok(decoded.ok && !isDeepStrictEqual(decoded.arguments, padded), `not dropped: ${show(padded)}`);
        }
        judged++;
      }
      return judged;
    },

    async expressible(random) {
      const [fitsWire] = await judges();
      const sample = await ordinary(random);
      if (!sample) return 0;
      const wire = encode(deepFreeze(sample.value));
      assert.ok(fitsWire(wire), `invalid on the wire: ${show(sample.value, wire)}`);
      for (const sent of [deepFreeze(wire), JSON.stringify(wire)]) {
        const call = decode(sent);
        assert.deepEqual(call.ok ? call.arguments : call.error, sample.value);
      }
      return 1;
    },

    async sound(random) {
      const [, fitsOriginal] = await judges();
      const call = decode(deepFreeze(slipped(random)));
      assert.deepEqual(call, clone(call));
      if (!call.ok) assert.ok(call.error.issues.length > 0 && call.error.message.length < 2_000, show(call));
      else if (!hasNote("null-allowed")) assert.ok(fitsOriginal(call.arguments), show(call));
      return Number(call.ok);
    },

    async idempotent(random) {
      const call = decode(slipped(random));
      if (call.ok) assert.deepEqual(normalizeArguments(tool, call.arguments), unchanged(call.arguments));
      return Number(call.ok && call.changes.length > 0);
    },

    // The tool and the arguments are frozen throughout, so any change to them throws.
    async pure() {
      const again = createToolset([{ name: "first", inputSchema: { type: "object" } }, clone(tool)], profile);
      assert.equal(show(definitionsIn(again.tools)[1]), show(definition));
      assert.equal(show(definitionsIn(toolset.tools)[0]), show(definition));
      return 1;
    },
  };
}

export const LAWS = ["accepted", "paired", "expressible", "sound", "idempotent", "pure"];
