// The SDK's providers rewrite schemas too, so these judge the requests that leave them.
import fc from "fast-check";
import { createToolset, normalizeArguments } from "toolwire";
import { toAiSdkTools } from "toolwire/ai-sdk";
import { describe, expect, it } from "vitest";
import { argumentsIn, converse } from "../support/ai-sdk.js";
import { arbitraryTool } from "../support/arbitraries.js";
import { validatorFor } from "../support/oracle.js";
import { definitionsIn, everyProfile, fieldsOf, profileNamed } from "../support/profiles.js";
import { createRandom } from "../support/random.js";
import { violations, wireSchemaOf } from "../support/rules/index.js";
import { sampleArguments } from "../support/sample.js";
import { hasData, realServers } from "../support/shared-data.js";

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
async function roundTrip({ profile, target, family }, list, intents) {
  const toolset = createToolset(list, profile);
  const received = [];
  const tools = toAiSdkTools(toolset, (call) => {
    received.push({ name: call.name, arguments: call.arguments });
    return { content: [] };
  });
  const calls = intents.map((intent) => toolset.encode(intent));
  const { requests } = await converse(target, calls.length > 0 ? [{ calls }] : [], { tools, toolCallConcurrency: 1 });

  expect(violations(target, requests[0].tools, family)).toEqual([]);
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

/** For each tool, arguments that need no normalizing and that the toolset gives back without the SDK. */
function sampleIntents(list, profile) {
  const toolset = createToolset(list, profile);
  return list.flatMap((tool, index) => {
    const intent = { name: tool.name, arguments: sampleArguments(tool.inputSchema, createRandom(index)).value };
    const { ok, changes } = normalizeArguments(tool, intent.arguments);
    if (!ok || changes.length > 0) return [];
    const wire = toolset.encode(intent);
    // The SDK's JSON parser refuses this key.
    if (JSON.stringify(wire).includes('"__proto__"')) return [];
    return [{ name: tool.name, arguments: toolset.decode(wire).arguments ?? expect.fail(`${tool.name} is refused`) }];
  });
}

// Google's provider sends every schema as `parametersJsonSchema`, so the OpenAPI dialect arrives in another form.
const isSentAsIs = (label) => label !== "gemini openapi";

describe.each(everyProfile)("the AI SDK's requests, on $label", (entry) => {
  it("keep awkward schemas accepted and expressible", async () => {
    const list = AWKWARD.map(([name, inputSchema]) => ({ name, description: "Does it.", inputSchema }));
    const intents = AWKWARD.map(([name, , args]) => ({ name, arguments: args }));
    const { calls, sent, own } = await roundTrip(entry, list, intents);
    const invalid = calls.filter((call, index) => !validatorFor(wireSchemaOf(sent[index]))(call.arguments));
    expect(invalid).toEqual([]);
    if (isSentAsIs(entry.label)) expect(sent.map(essentials)).toEqual(own.map(essentials));
  });

  it("keep generated schemas accepted", async () => {
    const list = fc
      .sample(arbitraryTool, { seed: 1, numRuns: 100 })
      .map((tool, index) => ({ ...tool, name: `${tool.name}_${index}` }));
    const { sent } = await roundTrip(entry, list, []);
    expect(sent).toHaveLength(100);
  });
});

const realProfiles = ["openaiResponses", "openaiChat strict", "anthropic strict", "gemini", "gemini openapi"];

describe.skipIf(!hasData)("the AI SDK's requests, with 1,515 real tools", () => {
  it.each(realProfiles)("hold the toolset's schemas, and calls come back, on %s", async (label) => {
    const entry = profileNamed(label);
    let [tools, called] = [0, 0];
    for (const list of Object.values(realServers())) {
      const { calls, sent, own } = await roundTrip(entry, list, sampleIntents(list, entry.profile));
      if (isSentAsIs(label)) expect(sent.map(essentials)).toEqual(own.map(essentials));
      tools += sent.length;
      called += calls.length;
    }
    expect(tools).toBe(1_515);
    expect(called).toBeGreaterThan(1_000);
  });
});
