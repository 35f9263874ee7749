import { toStandardJsonSchema } from "@valibot/to-json-schema";
import { adaptOutput } from "toolwire";
import {
  anthropic,
  bedrockConverse,
  gemini,
  geminiInteractions,
  geminiLive,
  ollamaChat,
  openaiChat,
  openaiRealtime,
  openaiResponses,
} from "toolwire/providers";
import * as v from "valibot";
import { describe, expect, it } from "vitest";
import { z } from "zod";
import { profileNamed, responseWith } from "../support/profiles.js";
import { integer, object, text } from "../support/tools.js";
import { saying, schemaIn } from "./support.js";

const verdict = object({ title: text }, { required: ["title"], additionalProperties: false });
const onChat = (schema, said) => adaptOutput(schema, openaiChat()).decode(saying("openai-chat", said));

it("gives each API its own field", () => {
  const [name, schema, strict, responseMimeType] = ["verdict", verdict, true, "application/json"];
  const profiles = [openaiResponses(), openaiChat(), anthropic(), gemini(), gemini({ dialect: "openapi" })];
  expect(profiles.map((profile) => adaptOutput(verdict, profile, { name }).format)).toEqual([
    { type: "json_schema", name, schema, strict },
    { type: "json_schema", json_schema: { name, schema, strict } },
    { type: "json_schema", schema },
    { responseMimeType, responseJsonSchema: schema },
    {
      responseMimeType,
      responseSchema: { type: "OBJECT", properties: { title: { type: "STRING" } }, required: ["title"] },
    },
  ]);
});

it.each([
  [
    bedrockConverse({ family: "claude" }),
    { type: "json_schema", structure: { jsonSchema: { name: "answer", schema: JSON.stringify(verdict) } } },
    (text) => ({ stopReason: "end_turn", output: { message: { content: [{ text }] } } }),
  ],
  [
    geminiInteractions(),
    { type: "text", mime_type: "application/json", schema: verdict },
    (text) => ({ status: "completed", steps: [{ type: "model_output", content: [{ type: "text", text }] }] }),
  ],
  [ollamaChat(), { properties: verdict.properties }, (content) => ({ done: true, message: { content } })],
])("serves a further API, %#", (profile, expected, responseSaying) => {
  const { format, decode } = adaptOutput(verdict, profile);
  expect(format).toMatchObject(expected);
  expect(decode(responseSaying('{"title":"a"}')).value).toEqual({ title: "a" });
});

describe.each([
  ["openaiResponses", "max_output_tokens", "content_filter"],
  ["openaiChat", "length", "content_filter"],
  ["anthropic", "max_tokens", "refusal"],
  ["gemini", "MAX_TOKENS", "SAFETY"],
])("on %s", (label, cutOff, blocked) => {
  const { profile, target } = profileNamed(label);
  const decode = (schema, said, reason?) => adaptOutput(schema, profile).decode(saying(target, said, reason));

  it("gives an error for whatever is not a whole, valid answer", () => {
    const results = [
      decode(verdict, { title: "a" }, cutOff),
      decode(verdict, { title: "a" }, blocked),
      decode(object({}), " "),
      adaptOutput(verdict, profile).decode(responseWith(target, [{ name: "get_me", arguments: {} }])),
      decode(verdict, '{"title":'),
      decode(object({}), "null"),
      decode(verdict, { title: [] }),
    ];
    expect(results.map(({ error }) => error.code).join(" ")).toBe(
      "incomplete refused incomplete incomplete invalid-json invalid-output invalid-output",
    );
    expect(results.at(-1).error.message).toMatch(/^The answer does not match its schema:\n- \/title: expected/);
  });

  it("keeps blanks, empty values and required nulls, and drops a null that the schema refuses", () => {
    const schema = object(
      { note: text, tags: { type: "array", items: text }, n: integer, owner: { type: ["string", "null"] }, due: text },
      { required: ["owner"] },
    );
    const value = { note: "", tags: [], n: 0, owner: null };
    expect(decode(schema, { ...value, due: null })).toEqual({ ok: true, value });
  });

  it("wraps a root that is no object, and enforces what the provider cannot", () => {
    const schema = { type: "array", items: integer, uniqueItems: true };
    expect(JSON.stringify(adaptOutput(schema, profile).format)).toMatch(/"description":"[^}]*uniqueItems/);
    expect(decode(schema, { value: [1, 2] })).toEqual({ ok: true, value: [1, 2] });
    expect(decode(schema, { value: [1, 1] }).error.issues).toMatchObject([{ path: "/value" }]);
  });
});

it("tells a meant null from a property that is left out, where null is forced", () => {
  const schema = object({ a: { type: ["string", "null"] }, b: { type: ["string", "null"] } });
  expect(schemaIn(adaptOutput(schema, openaiChat()).format).properties.a.description).toContain("leaves it out");
  expect(onChat(schema, { a: { set_null: true }, b: null }).value).toEqual({ a: null });
});

it("keeps the references of a wrapped schema pointing at that schema", () => {
  const nested = {
    type: "array",
    items: { anyOf: [{ $ref: "#/$defs/leaf" }, { $ref: "#" }] },
    $defs: { leaf: integer },
  };
  expect(onChat(nested, { value: [1, [2, []]] }).value).toEqual([1, [2, []]]);
  expect(onChat(nested, { value: [{ value: [] }] }).error.issues).toMatchObject([{ path: "/value/0" }]);
  expect(onChat(nested, { value: [["x"]] }).error.issues).toMatchObject([{ path: "/value/0/0" }]);
  expect(onChat({ $ref: "#/$defs/verdict", $defs: { verdict } }, { title: "a" }).value).toEqual({ title: "a" });
});

it("takes any object for a bare one", () => {
  const [key] = Object.keys(schemaIn(adaptOutput({ type: "object" }, openaiChat()).format).properties);
  expect(onChat({ type: "object" }, { [key]: '{"a":1}' }).value).toEqual({ a: 1 });
});

it("sends as JSON text what is past Anthropic's budget, and no more", () => {
  const wide = object(Object.fromEntries(Array.from({ length: 25 }, (_, at) => [`p${at}`, integer])));
  const outer = adaptOutput(object({ title: text, wide }), anthropic());
  expect(outer.notes).toMatchObject([{ code: "json-text", path: "/wide" }]);
  expect(outer.decode(saying("anthropic", { title: "a", wide: '{"p1":1}' })).value).toEqual({
    title: "a",
    wide: { p1: 1 },
  });
  expect(adaptOutput(wide, anthropic()).decode(saying("anthropic", { value: '{"p1":1}' })).value).toEqual({ p1: 1 });
});

it("runs a library's own defaults, transforms and checks", () => {
  const schema = z.object({ zone: z.string().default("UTC"), n: z.number().refine((n) => n !== 13, "is unlucky") });
  expect(onChat(schema, { zone: null, n: 1 })).toEqual({ ok: true, value: { zone: "UTC", n: 1 } });
  expect(onChat(z.array(schema), { value: [{ n: 13 }] }).error.issues).toEqual([
    { path: "/value/0/n", message: "is unlucky" },
  ]);
  expect(onChat(toStandardJsonSchema(v.nullable(v.string())), { value: null })).toEqual({ ok: true, value: null });
});

it("skips commentary, and quotes a refusal", () => {
  const { decode } = adaptOutput(verdict, openaiResponses());
  const message = (part, phase?) => ({ type: "message", phase, content: [part] });
  const output = [message({ text: "Let me see." }, "commentary"), message({ text: '{"title":"a"}' })];
  expect(decode({ output }).value).toEqual({ title: "a" });
  const refusals = [
    decode({ output: [message({ type: "refusal", refusal: "I can't." })] }),
    adaptOutput(verdict, openaiChat()).decode({ choices: [{ message: { refusal: "I can't." } }] }),
    adaptOutput(verdict, anthropic()).decode({
      content: [],
      stop_reason: "refusal",
      stop_details: { explanation: "I can't." },
    }),
  ];
  for (const { error } of refusals) expect(error.message).toBe(`The answer was refused: "I can't.".`);
});

it.each([
  ["OpenAI Realtime has no structured output", () => adaptOutput(verdict, openaiRealtime())],
  ["Gemini Live has no structured output", () => adaptOutput(verdict, geminiLive())],
  ["name must", () => adaptOutput(verdict, anthropic(), { name: "a b" })],
  ["cannot use this schema", () => adaptOutput({ $ref: "other.json" }, anthropic())],
  ["toStandardJsonSchema", () => adaptOutput(v.string(), anthropic())],
  [
    "async",
    () =>
      onChat(
        z.object({}).refine(async () => true),
        {},
      ),
  ],
  ["Expected", () => adaptOutput(verdict, anthropic()).decode(saying("gemini", {}))],
])("throws on a mistake, saying %j", (words, mistake) => expect(mistake).toThrow(words));

it.each([{ score: 0 }, { tags: [] }, { note: { text: "" } }])(
  "refuses the invalid %j, and does not drop it",
  (said) => {
    const parts = {
      score: z.number().min(1),
      tags: z.array(z.string()).min(1),
      note: z.object({ text: z.string().min(1) }),
    };
    const { error } = adaptOutput(z.object(parts).partial(), anthropic()).decode(saying("anthropic", said));
    expect(error.code).toBe("invalid-output");
  },
);

it.each([
  ["Zod", z.object({ at: z.string().transform((at) => new URL(at)) })],
  [
    "Valibot",
    toStandardJsonSchema(
      v.object({
        at: v.pipe(
          v.string(),
          v.transform((at) => new URL(at)),
        ),
      }),
    ),
  ],
])("gives an error, and does not throw, where a %s transform throws on the answer", (_, schema) => {
  expect(onChat(schema, { at: "nowhere" }).error).toMatchObject({
    code: "invalid-output",
    issues: [{ message: "Invalid URL" }],
  });
});
