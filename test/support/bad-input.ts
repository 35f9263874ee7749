import type { McpTool } from "toolwire";
import { containingItself, type Json, named, nest, ref, times, tool, withValue } from "./bad-input-parts.js";

interface BadInput {
  label: string;
  make(): unknown;
  /** It takes more than a tenth of a second, so only the long suite has it. */
  isCostly?: boolean;
}

export const healthyTool: McpTool = {
  name: "get_weather",
  inputSchema: { type: "object", properties: { city: { type: "string" } }, required: ["city"] },
};

/** `note` is the code of the note that must be there. `isSent`: the tool is still offered. */
export const badTools: (BadInput & { note?: string; isSent?: boolean })[] = [
  { label: "20,000 levels", note: "tool-too-large", make: () => tool(nest(20_000, {}, (inner) => withValue(inner))) },
  {
    label: "40 definitions that each use the one before twice",
    isSent: true,
    make: () =>
      tool(
        withValue(ref(39), {
          $defs: named(40, (at) => (at ? { properties: { a: ref(at - 1), b: ref(at - 1) } } : {})),
        }),
      ),
  },
  {
    label: "40 unions that each offer the one before twice",
    note: "tool-too-large",
    make: () =>
      tool(withValue(ref(39), { $defs: named(40, (at) => (at ? { anyOf: [ref(at - 1), ref(at - 1)] } : {})) })),
  },
  {
    label: "an enum of 300,000 members",
    note: "tool-too-large",
    make: () => tool(withValue({ enum: times(300_000, (at) => `m${at}`) })),
  },
  { label: "an object that contains itself", note: "tool-too-large", make: () => tool(containingItself()) },
  {
    label: "a default that contains itself",
    note: "tool-too-large",
    make: () => tool(withValue({ default: containingItself() })),
  },
  {
    label: "a chain of 15,000 references",
    isCostly: true,
    note: "tool-too-large",
    make: () => tool(withValue(ref(0), { $defs: named(15_000, (at) => (at < 14_999 ? ref(at + 1) : {})) })),
  },
  {
    label: "references that loop",
    note: "tool-unreadable",
    make: () => tool(withValue(ref(0), { $defs: { p0: ref(1), p1: { anyOf: [ref(0)] } } })),
  },
  {
    label: "a remote reference",
    note: "tool-unreadable",
    make: () => tool(withValue({ $ref: "https://example.invalid/schema.json" })),
  },
  { label: "a dangling reference", note: "keyword-ignored", isSent: true, make: () => tool(withValue(ref(0))) },
  { label: "a dangling root", note: "tool-unreadable", make: () => tool(ref(0)) },
  { label: "null in the list", note: "tool-unreadable", make: () => null },
  { label: "no name", note: "tool-unreadable", make: () => ({ inputSchema: { type: "object" } }) },
  { label: "inputSchema: null", note: "schema-repaired", isSent: true, make: () => tool(null) },
  { label: "a root that is no object", note: "tool-unreadable", make: () => tool({ type: "string" }) },
  { label: 'type: "text"', note: "keyword-ignored", isSent: true, make: () => tool(withValue({ type: "text" })) },
  {
    label: 'pattern: "(["',
    note: "keyword-ignored",
    isSent: true,
    make: () => tool(withValue({ type: "string", pattern: "([" })),
  },
  {
    label: "an enum of 50,000 members",
    isCostly: true,
    isSent: true,
    make: () => tool(withValue({ enum: times(50_000, (at) => at) })),
  },
  {
    label: "15,000 required properties",
    isCostly: true,
    isSent: true,
    make: () =>
      tool({
        type: "object",
        properties: named(15_000, () => ({ type: "string" })),
        required: times(15_000, (at) => `p${at}`),
      }),
  },
  {
    label: "5,000 keys that all rename alike",
    isCostly: true,
    isSent: true,
    make: () =>
      tool({
        type: "object",
        properties: Object.fromEntries(
          times(5_000, (at) => [`a ${String.fromCharCode(0x4e00 + at)}`, { type: "string" }]),
        ),
      }),
  },
  {
    label: "an allOf of 5,000 objects",
    isCostly: true,
    isSent: true,
    make: () => tool({ allOf: times(5_000, (at) => ({ properties: { [`p${at}`]: { type: "string" } } })) }),
  },
  {
    label: "a root union of 3,000 objects",
    isCostly: true,
    isSent: true,
    make: () => tool({ anyOf: times(3_000, (at) => ({ properties: { [`p${at}`]: { type: "string" } } })) }),
  },
  {
    label: "a root union of 9,000 objects that each clear a key",
    isCostly: true,
    isSent: true,
    make: () => tool({ anyOf: times(9_000, (at) => ({ properties: { [`p${at}`]: { type: ["string", "null"] } } })) }),
  },
  {
    label: "a root union of 6,000 objects that share a key",
    isCostly: true,
    isSent: true,
    make: () => tool({ anyOf: times(6_000, (at) => ({ properties: { shared: { type: "string", maxLength: at } } })) }),
  },
  {
    label: "a union of 2,000 tagged objects",
    isCostly: true,
    isSent: true,
    make: () =>
      tool(withValue({ oneOf: times(2_000, (at) => withValue({ const: `p${at}` }, { required: ["value"] })) })),
  },
  {
    label: "a union of 5,000 constants",
    isCostly: true,
    isSent: true,
    make: () => tool(withValue({ oneOf: times(5_000, (at) => ({ const: at })) })),
  },
  {
    label: "30 unions side by side",
    isSent: true,
    make: () =>
      tool(
        withValue({
          allOf: times(30, (at) => ({
            anyOf: times(2, (side) => ({ properties: { [`p${at}_${side}`]: { type: "string" } } })),
          })),
        }),
      ),
  },
  {
    label: "unions beside properties, 25 deep",
    isSent: true,
    make: () =>
      tool(
        nest(25, { type: "string" }, (inner) =>
          withValue(inner, { anyOf: times(3, (at) => ({ properties: { [`p${at}`]: { type: "string" } } })) }),
        ),
      ),
  },
  {
    label: "20 definitions that all use each other",
    isCostly: true,
    isSent: true,
    make: () => tool(withValue(ref(0), { $defs: named(20, () => ({ type: "object", properties: named(20, ref) })) })),
  },
];

const nestedUnions = (): McpTool => {
  const branch = (tag: string): Json => ({ type: "object", properties: { value: ref(0), [tag]: { type: "integer" } } });
  return tool(
    withValue(ref(0), { $defs: { p0: { anyOf: [branch("a"), branch("b"), branch("c"), { type: "integer" }] } } }),
  );
};
const integers = tool(withValue({ type: "array", items: { type: "integer" } }));

/** `code` is the refusal's, or left out where the call must pass. */
export const badCalls: (BadInput & { tool: McpTool; code?: string })[] = [
  {
    label: "20 MB of text",
    code: "too-large",
    tool: tool(withValue({ type: "string" })),
    make: () => JSON.stringify({ value: "x".repeat(20e6) }),
  },
  {
    label: "20 MB in an object",
    code: "too-large",
    tool: tool(withValue({ type: "string" })),
    make: () => ({ value: "x".repeat(20e6) }),
  },
  {
    label: "20 MB of wide characters",
    isCostly: true,
    code: "too-large",
    tool: tool(withValue({ type: "string" })),
    make: () => ({ value: "界".repeat(7e6) }),
  },
  {
    label: "50,000 levels of text",
    code: "too-large",
    tool: tool(withValue({})),
    make: () => `{"value":${"[".repeat(50_000)}${"]".repeat(50_000)}}`,
  },
  {
    label: "50,000 levels in an object",
    code: "too-large",
    tool: tool(withValue({})),
    make: () => nest(50_000, 1, (value) => ({ value })),
  },
  { label: "arguments that contain themselves", code: "too-large", tool: tool(withValue({})), make: containingItself },
  {
    label: "one part shared 2^60 times",
    isCostly: true,
    code: "too-large",
    tool: tool(withValue({})),
    make: () => ({ value: nest(60, 1, (inner) => [inner, inner]) }),
  },
  {
    label: "5 MB of valid text",
    isCostly: true,
    tool: tool(withValue({ type: "string", maxLength: 6e6, pattern: "^[a-z ]+$" })),
    make: () => ({ value: "word ".repeat(1e6) }),
  },
  {
    label: "50,000 distinct objects",
    isCostly: true,
    tool: tool(withValue({ type: "array", uniqueItems: true, items: withValue({ type: "integer" }) })),
    make: () => ({ value: times(50_000, (value) => ({ value })) }),
  },
  {
    label: "a megabyte in a wrong value",
    code: "invalid-arguments",
    tool: tool(withValue({ type: "integer" })),
    make: () => ({ value: "x".repeat(1e6) }),
  },
  {
    label: "a megabyte in an unknown key",
    code: "invalid-arguments",
    tool: tool(withValue({}, { additionalProperties: false })),
    make: () => ({ ["k".repeat(1e6)]: 1 }),
  },
  {
    label: "10,000 wrong elements",
    code: "invalid-arguments",
    tool: integers,
    make: () => ({ value: times(10_000, () => "wrong") }),
  },
  {
    label: "a million wrong elements",
    isCostly: true,
    code: "invalid-arguments",
    tool: integers,
    make: () => ({ value: times(1e6, () => "wrong") }),
  },
  {
    label: "no tag, for a union of 2,000 tagged objects",
    isCostly: true,
    code: "invalid-arguments",
    tool: tool({ anyOf: times(2_000, (at) => withValue({ const: at }, { required: ["value"] })) }),
    make: () => ({ other: null }),
  },
  {
    label: "a near miss of ^(\\w+\\s?)*$",
    code: "invalid-arguments",
    tool: tool(withValue({ type: "string", pattern: "^(\\w+\\s?)*$" })),
    make: () => ({ value: `${"a".repeat(50_000)}!` }),
  },
  {
    label: "unions nested 100 deep, padded",
    tool: nestedUnions(),
    make: () => nest(100, 1, (value) => ({ value, a: "7" })),
  },
  {
    label: "unions nested 100 deep, wrong at the bottom",
    isCostly: true,
    code: "invalid-arguments",
    tool: nestedUnions(),
    make: () => nest(100, "wrong", (value) => ({ value })),
  },
];
