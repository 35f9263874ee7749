import { anthropic, gemini, openaiChat, openaiResponses } from "toolwire/providers";
import { expect, it } from "vitest";
import { adapt, object, received, text, toolOf } from "../support/tools.js";

const sent = (properties, profile) => adapt(toolOf("read", properties), profile).schema.properties;
const list = (maxItems) => ({ type: "array", items: text, maxItems });

it("describes a bound beyond int64 for Claude, and for no other", () => {
  const count = { type: "integer", minimum: -(2 ** 62), maximum: 2 ** 63 };
  const described = { type: "integer", minimum: -(2 ** 62), description: "(maximum: 9223372036854776000)" };
  for (const profile of [anthropic(), openaiChat({ family: "claude" })]) {
    expect(sent({ count }, profile)).toEqual({ count: described });
  }
  expect(sent({ count }, gemini())).toEqual({ count });
});

it("describes the largest maxItems for Gemini, until the rest add up to 960", () => {
  expect(sent({ a: list(900), b: list(60) }, gemini())).toEqual({ a: list(900), b: list(60) });
  const { schema, decode } = adapt(toolOf("read", { a: list(900), b: list(61) }), gemini());
  expect(schema.properties).toEqual({ a: { type: "array", items: text, description: "(maxItems: 900)" }, b: list(61) });
  expect(received(decode({ a: Array(901).fill("x") }))).toBe("refused");
});

it("describes a rule once in a shared part, though 2^40 paths lead to it", () => {
  const next = (at) => ({ $ref: `#/$defs/step${at + 1}` });
  const steps = Array.from({ length: 40 }, (_, at) => [`step${at}`, object({ a: next(at), b: next(at) })]);
  const last = { type: "string", pattern: "^(?=a)", description: "The last step. ".repeat(5) };
  const tool = toolOf("read", { first: next(-1) }, { $defs: { ...Object.fromEntries(steps), step40: last } });
  expect(JSON.stringify(adapt(tool, openaiResponses()).schema).split("(pattern: ^(?=a))")).toHaveLength(2);
});

it("gives an enum or a const its type for Gemini behind a gateway", () => {
  const properties = { a: { enum: ["x", "y"] }, b: { const: 1 } };
  expect(sent(properties, openaiChat({ family: "gemini" }))).toEqual({
    a: { type: "string", enum: ["x", "y"] },
    b: { type: "integer", enum: [1] },
  });
  expect(sent(properties, gemini()).a).toEqual(properties.a);
});

it("invents no null from another branch of a strict union", () => {
  const union = { anyOf: [object({ assignee: { type: ["string", "null"] } }), object({ title: text, body: text })] };
  const change = { title: "x", body: "b" };
  for (const [tool, args] of [
    [toolOf("write", { change: union }), { change }],
    [toolOf("write", { change: union }), { change: { title: "x" } }],
    [toolOf("write", { change: union }), { change: { assignee: null } }],
    [toolOf("write", {}, union), change],
  ]) {
    const { encode, decode } = adapt(tool, openaiResponses({ strict: true }));
    expect(received(decode(encode(args)))).toEqual(args);
  }
});
