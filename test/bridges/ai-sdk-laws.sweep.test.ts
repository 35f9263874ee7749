// The SDK's providers rewrite schemas too, so these judge the requests that leave them.
import fc from "fast-check";
import { createToolset } from "toolwire";
import { toAiSdkTools } from "toolwire/ai-sdk";
import { describe, expect, it } from "vitest";
import { argumentsIn, converse } from "../support/ai-sdk.js";
import { arbitraryTool } from "../support/arbitraries.js";
import { validatorFor } from "../support/oracle.js";
import { sampleOrdinary } from "../support/ordinary.js";
import { aiSdkProfiles, definitionsIn, fieldsOf, profileNamed } from "../support/profiles.js";
import { createRandom } from "../support/random.js";
import { violations, wireSchemaOf } from "../support/rules/index.js";
import { hasData, realServers } from "../support/shared-data.js";
import { bySuite, share, sharePairs } from "../support/sweep.js";

globalThis.AI_SDK_LOG_WARNINGS = false;

const object = (properties, more = {}) => ({ type: "object", properties, ...more });
const text = { type: "string" };

/** Each with arguments that must reach the server as they are. */
const AWKWARD = [
  ["no_arguments", { type: "object" }, {}],
  ["clearing_null", object({ id: text, owner: { type: ["string", "null"] } }), { owner: null }],
  ["free_form", object({ data: { type: "object" }, any: {} }), { data: { a: [1] }, any: 4 }],
  ["open_object", object({ a: text }, { additionalProperties: true }), { a: "x", more: 1 }],
  ["tuple", object({ at: { type: "array", prefixItems: [text, { type: "number" }] } }), { at: ["x", 1] }],
  ["odd_members", object({ pick: { enum: [1, "", 'a "b"'] }, one: { const: 7 } }), { pick: "", one: 7 }],
  ["odd_keys", object({ "filter[a b]": text, $top: text, type: text }), { "filter[a b]": "x", $top: "1" }],
  ["lookahead", object({ code: { type: "string", pattern: "^(?!x)\\w+$" } }), { code: "abc" }],
  [
    "root_union",
    { type: "object", oneOf: [object({ a: text }, { required: ["a"] }), object({ b: text }, { required: ["b"] })] },
    { b: "x" },
  ],
  [
    "recursion",
    object(
      { tree: { allOf: [{ $ref: "#/$defs/Tree" }] } },
      { $defs: { Tree: object({ name: text, children: { type: "array", items: { $ref: "#/$defs/Tree" } } }) } },
    ),
    { tree: { name: "a", children: [{ name: "b" }] } },
  ],
  ...[false, { type: "integer" }, { type: ["string", "number"] }].map((propertyNames, index) => [
    `name_rule_${index}`,
    object({ map: { type: "object", additionalProperties: text, propertyNames }, a: text }),
    { a: "x" },
  ]),
  [
    "name_rule_in_recursion",
    object(
      { tree: { $ref: "#/$defs/Tree" } },
      {
        $defs: {
          Tree: object({ next: { $ref: "#/$defs/Tree" }, map: { type: "object", propertyNames: { type: "integer" } } }),
        },
      },
    ),
    { tree: { next: { map: {} } } },
  ],
  ["constructor", object({ a: text }), { a: "x" }],
];

/** Sends the tools, has the model write each intent, and checks the request, the history and what the server got. */
async function roundTrip({ label, profile, target, family }, list, intents) {
  const toolset = createToolset(list, profile);
  const received = [];
  const tools = toAiSdkTools(toolset, (call) => {
    received.push({ name: call.name, arguments: call.arguments });
    return { content: [] };
  });
  const calls = intents.map((intent) => toolset.encode(intent));
  const { requests } = await converse(target, calls.length > 0 ? [{ calls }] : [], { tools, toolCallConcurrency: 1 });

  expect(violations(target, requests[0].tools, family), label).toEqual([]);
  expect(received).toEqual(intents);
  expect(argumentsIn(requests.at(-1))).toEqual(calls.map((call) => call.arguments));
  return { calls, sent: definitionsIn(requests[0].tools), own: definitionsIn(toolset.tools) };
}

/** The SDK's OpenAI provider removes `propertyNames`, which decoding still enforces. */
const essentials = (definition) => {
  const { name, description = "", strict = false } = fieldsOf(definition);
  const schema = JSON.stringify(wireSchemaOf(definition), (key, value) =>
    key === "propertyNames" ? undefined : value,
  );
  return { name, description, strict, schema: JSON.parse(schema) };
};

/** Ordinary arguments for most of the tools. */
async function sampleIntents(list) {
  const samples = await Promise.all(list.map((tool, index) => sampleOrdinary(tool, createRandom(index))));
  // The SDK's JSON parser refuses this key.
  const isSayable = (sample) => sample && !JSON.stringify(sample.value).includes('"__proto__"');
  return list.flatMap(({ name }, at) => (isSayable(samples[at]) ? [{ name, arguments: samples[at].value }] : []));
}

// Google's provider sends every schema as `parametersJsonSchema`, so the OpenAPI dialect arrives in another form.
const isSentAsIs = (label) => label !== "gemini openapi";

describe("the AI SDK's requests", () => {
  it.each(share(aiSdkProfiles, 4))("keep awkward schemas accepted and expressible on $label", async (entry) => {
    const list = AWKWARD.map(([name, inputSchema]) => ({ name, description: "Does it.", inputSchema }));
    const intents = AWKWARD.map(([name, , args]) => ({ name, arguments: args }));
    const { calls, sent, own } = await roundTrip(entry, list, intents);
    const judges = await Promise.all(sent.map((definition) => validatorFor(wireSchemaOf(definition))));
    expect(calls.filter((call, index) => !judges[index](call.arguments))).toEqual([]);
    if (isSentAsIs(entry.label)) expect(sent.map(essentials)).toEqual(own.map(essentials));
  });

  it("keep generated schemas accepted on each profile", async () => {
    const list = fc
      .sample(arbitraryTool, bySuite({ quick: { seed: 2, numRuns: 3 }, slow: { seed: 1, numRuns: 100 } }))
      .map((tool, index) => ({ ...tool, name: `${tool.name}_${index}` }));
    for (const entry of aiSdkProfiles) expect((await roundTrip(entry, list, [])).sent).toHaveLength(list.length);
  });

  it.skipIf(!hasData)("hold the schemas of real tools, and calls come back", async () => {
    const entries = ["openaiResponses", "openaiChat strict", "anthropic strict", "gemini", "gemini openapi"];
    let [tools, called] = [0, 0];
    for (const [list, entry] of sharePairs(Object.values(realServers()), entries.map(profileNamed), 2)) {
      const { calls, sent, own } = await roundTrip(entry, list, await sampleIntents(list));
      if (isSentAsIs(entry.label)) expect(sent.map(essentials)).toEqual(own.map(essentials));
      expect(sent).toHaveLength(list.length);
      tools += sent.length;
      called += calls.length;
    }
    expect(called / tools).toBeGreaterThan(2 / 3);
  });
});
