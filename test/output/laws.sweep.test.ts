import { adaptOutput } from "toolwire";
import { expect, it } from "vitest";
import { providerOf } from "../../src/profile/profile.js";
import { encodeArguments } from "../../src/tool/decode.js";
import { convertOutput, outputDialectOf } from "../../src/tool/output-schema.js";
import { awkwardTools } from "../support/awkward-tools.js";
import { validatorFor } from "../support/oracle.js";
import { sampleOrdinary } from "../support/ordinary.js";
import { profileNamed } from "../support/profiles.js";
import { clone, createRandom } from "../support/random.js";
import { violations, wireSchemaOf } from "../support/rules/index.js";
import { sampleArguments, spoil } from "../support/sample.js";
import { hasData, realServers } from "../support/shared-data.js";
import { sharePairs } from "../support/sweep.js";
import { asDefinition, saying } from "./support.js";

const PROFILES = [
  "openaiResponses",
  "anthropic",
  "gemini",
  "gemini openapi",
  "openaiChat to claude",
  "openaiChat to gemini",
].map(profileNamed);

/** Gives whether an answer made the round trip. With `inList`, the root is a list of what the schema admits. */
async function checkLaws(inner, inList, { profile, target, family }, random) {
  const { $schema, ...items } = inner;
  const schema = inList ? { ...($schema && { $schema }), type: "array", items: { ...items, $id: "item" } } : inner;
  const before = JSON.stringify(schema);
  const { format, decode } = adaptOutput(schema, profile);
  const definition = asDefinition(target, format);
  const request = target === "gemini" ? [{ functionDeclarations: [definition] }] : [definition];
  expect(violations(target, request, family), "accepted").toEqual([]);
  expect([JSON.stringify(schema), adaptOutput(clone(schema), profile).format], "pure").toEqual([before, format]);

  const { tool, isWrapped } = convertOutput(schema, "answer", outputDialectOf(providerOf(profile)));
  const whole = (value) => (inList ? [value] : value);
  const encode = (value) => encodeArguments(tool, isWrapped ? { value: whole(value) } : whole(value));
  const spoiled = decode(saying(target, encode(spoil(sampleArguments(inner, random), random))));
  if (spoiled.ok) expect((await validatorFor(inner))(inList ? spoiled.value[0] : spoiled.value), "sound").toBe(true);

  // The name makes the sampler keep the blanks and nulls that the schema admits.
  const sample = await sampleOrdinary({ name: "update_answer", inputSchema: inner }, random);
  if (!sample) return false;
  const wire = encode(sample.value);
  expect((await validatorFor(wireSchemaOf(definition)))(wire), "valid on the wire").toBe(true);
  expect(decode(saying(target, wire)), "expressible").toEqual({ ok: true, value: whole(sample.value) });
  return true;
}

async function sweep(tools, quickCount) {
  const pairs = sharePairs([...tools.entries()], PROFILES, quickCount);
  const broken = [];
  let judged = 0;
  for (const [[index, { name, inputSchema }], entry] of pairs) {
    try {
      judged += Number(await checkLaws(inputSchema, index % 3 === 0, entry, createRandom(index)));
    } catch (error) {
      broken.push(`${name} on ${entry.label}: ${error.message}`);
    }
  }
  expect(broken).toEqual([]);
  expect(judged).toBeGreaterThan(pairs.length / 2);
}

it("awkward schemas keep the laws as answers", () => sweep(awkwardTools(), 12));

it.skipIf(!hasData)("real tools' schemas keep the laws as answers", { timeout: 1_200_000 }, () =>
  sweep(Object.values(realServers()).flat(), 12),
);
