import { normalizeArguments } from "toolwire";
import { describe, expect, it } from "vitest";
import { integer, normalized, object, text, toolOf } from "../support/tools.js";

const KINDS = ["read", "create", "write"];
const nullable = { type: ["string", "null"] };

/** What becomes of `value` on an optional property, on a read, a create and a write tool. */
function fates(schema, value, rule?) {
  const override = rule && { properties: { "/field": rule } };
  return KINDS.map((kind) => {
    const args = normalized(toolOf(kind, { field: schema }), { field: value }, override);
    if (args === "refused") return args;
    if (!("field" in args)) return "absent";
    expect(args.field).toEqual(value);
    return "value";
  }).join(" ");
}

describe("null", () => {
  it.each([
    [text, "absent absent absent"],
    [nullable, "absent value value"],
    [{ type: "string", nullable: true }, "absent value value"],
    [{ type: "string", enum: ["a"], nullable: true }, "absent value value"],
    [{ ...nullable, enum: ["a"] }, "absent absent absent"],
    [{ anyOf: [text, { type: "null" }], default: null }, "absent value value"],
    [{ oneOf: [nullable, { type: "null" }] }, "absent absent absent"],
    [{ not: { type: "null" } }, "absent absent absent"],
    [{}, "absent value value"],
    [{ type: "object", description: "Pass null to clear." }, "absent absent absent"],
  ])("on %j", (schema, expected) => expect(fates(schema, null)).toBe(expected));

  it.each([
    "Use null to clear.",
    "Null to clear or omit to keep",
    "Use null to clear (omit to keep current)",
    "Due date (null to clear, omit to not change)",
    "Pass null to clear it, or don't pass it to keep it",
    "Pass null to unassign if not needed",
    "Omit to keep, null to clear",
    "If null, the assignee is removed.",
    "Set to `null` to remove the label.",
    "A null value clears the field.",
    "If not provided it is unchanged and null clears it",
    "Passing null, the field is cleared",
    "Null clears it and an empty string is not allowed",
    "null deletes the field",
    "User ID. Null to remove",
    "Pass null or empty string to unassign the issue.",
    "To remove the due date, set it to null.",
    "The milestone (e.g. v1). Cleared when null. Not required.",
  ])("clears where the description says %j", (description) => {
    expect(fates({ ...text, description }, null)).toBe("absent value value");
  });

  it.each([
    "Null does not clear the field.",
    "If null, the field is unchanged, use empty string to clear",
    "Null means no change, empty string clears it",
    "When null or omitted the value stays the same, pass 0 to remove it",
    "ID of the user to remove, if null the current user is used",
    "Whether to remove rows with null values",
    "If true, null cells are removed",
    "Cannot be cleared with null.",
    "The label to remove (pass null for all).",
    "Null clears nothing.",
    "Passing null to clear is not supported.",
    "Null to remove the owner isn't allowed",
    "Using null to clear has no effect",
    "Path. Null bytes remove the rest of it.",
    "Don't pass null to remove it.",
    "Never null. Use remove_label to remove one.",
    "Context to use (optional - defaults to null)",
    'Use "null" to remove the filter.',
    "Null values are removed from the output.",
    "Removes null entries.",
    "Null keeps the value, and an empty string clears it.",
  ])("is absent where the description says %j", (description) => {
    expect(fates({ ...text, description }, null)).toBe("absent absent absent");
  });

  it("follows an override first", () => {
    expect(fates(text, null, { null: "value" })).toBe("value value value");
    expect(fates(nullable, null, { null: "absent" })).toBe("absent absent absent");
  });

  it("satisfies a rule about presence when it clears", () => {
    const tool = toolOf("write", { due: { ...text, description: "Null to clear." } }, { minProperties: 1 });
    expect(normalized(tool, { due: null })).toEqual({ due: null });
  });

  it("is never excused on a required property", () => {
    const properties = { due: { ...text, description: "Null to clear." } };
    expect(normalized(toolOf("write", properties, { required: ["due"] }), { due: null })).toBe("refused");
    expect(normalized(toolOf("write", properties, { allOf: [{ required: ["due"] }] }), { due: null })).toBe("refused");
  });
});

describe("a blank", () => {
  it.each([
    [{ enum: ["", "a"] }, "", "value value value"],
    [{ anyOf: [{ const: "" }, integer] }, "", "value value value"],
    [object({ age: integer }), "", "absent absent refused"],
    [{ type: "array" }, " ", "absent absent refused"],
    [{ type: ["integer", "null"] }, "", "absent absent refused"],
    [{ ...nullable, format: "date" }, "", "absent absent refused"],
    [{ type: ["integer", "null"], default: null }, "", "absent absent absent"],
    [integer, "", "absent absent absent"],
    [{ ...text, minLength: 1 }, "", "absent absent absent"],
    [{ ...text, format: "uri" }, " ", "absent absent absent"],
    [{ type: ["number", "string"] }, "", "absent absent absent"],
    [{ anyOf: [text, { type: "array" }] }, "\t", "absent absent absent"],
    [{ anyOf: [{ ...text, format: "uri" }, text] }, "", "absent absent value"],
    [{ ...nullable, format: "date", default: null, description: "None to clear." }, "", "absent absent refused"],
    [text, " \n", "value value value"],
    [{}, " ", "value value value"],
    [{ ...text, default: "," }, "", "value value value"],
    [text, "", "absent absent value"],
    [nullable, "", "absent absent value"],
    [{}, "", "absent absent value"],
  ])("on %j, as %j", (schema, blank, expected) => expect(fates(schema, blank)).toBe(expected));

  it("follows an override first, though never past the schema", () => {
    expect(fates(text, "", { blank: "value" })).toBe("value value value");
    expect(fates(object({}), "", { blank: "absent" })).toBe("absent absent absent");
    expect(fates(integer, "", { blank: "value" })).toBe("refused refused refused");
  });

  it("stays on a required property, unless rejectBlankRequired says otherwise", () => {
    const tool = toolOf("create", { list: { type: "array", items: object({ title: text }, { required: ["title"] }) } });
    const args = { list: [{ title: " " }] };
    expect(normalized(tool, args)).toEqual(args);
    expect(normalizeArguments(tool, args, { rejectBlankRequired: true }).error.issues[0].path).toBe("/list/0/title");
  });
});

describe("an empty value", () => {
  it.each([
    [integer, 0, "value value value"],
    [{ type: "array" }, [], "value value value"],
    [object({ a: text }), {}, "value value value"],
    [{ ...integer, minimum: 1 }, 0, "absent absent refused"],
    [{ const: true }, false, "absent absent refused"],
    [{ type: "array", minItems: 1 }, [], "absent absent refused"],
    [object({ a: text }, { required: ["a"] }), {}, "absent absent refused"],
    [{ ...integer, minimum: 2 }, 1, "refused refused refused"],
  ])("on %j, as %j", (schema, value, expected) => expect(fates(schema, value)).toBe(expected));
});

describe("an object of placeholders", () => {
  const filter = object({ age: integer, range: object({ from: integer }) });

  it.each([
    [filter, { age: "" }, "absent absent refused"],
    [filter, { age: null, range: { from: null } }, "absent absent refused"],
    [filter, '{"age":null}', "absent absent refused"],
    [{ ...filter, required: ["range"] }, { range: { from: null } }, "absent absent refused"],
    [{ ...filter, required: ["age"] }, { age: null }, "absent absent refused"],
    [object({ owner: nullable }, { required: ["owner"] }), { owner: null }, "value value value"],
    [{ type: "object", additionalProperties: integer }, { key: null }, "refused refused refused"],
  ])("on %j, as %j", (schema, value, expected) => expect(fates(schema, value)).toBe(expected));

  it("is refused on a write tool where blanks would leave an empty element or entry", () => {
    const tool = toolOf("write", { list: { type: "array", items: filter }, map: { additionalProperties: filter } });
    expect([{ list: [{ age: "" }] }, { map: { a: { age: "" } } }].map((args) => normalized(tool, args))).toEqual([
      "refused",
      "refused",
    ]);
    expect(normalized(tool, { list: [{ age: null }] })).toEqual({ list: [{}] });
  });

  it("is emptied or refused where it is required", () => {
    const sendTo = (kind) => normalized(toolOf(kind, { filter }, { required: ["filter"] }), { filter: { age: "" } });
    expect([sendTo("read"), sendTo("write")]).toEqual([{ filter: {} }, "refused"]);
  });
});

describe("at any depth", () => {
  const item = object({ id: integer, note: text });

  it("reaches into arrays, maps, tuples, unions and references", () => {
    const tool = toolOf(
      "read",
      {
        list: { type: "array", items: { $ref: "#/$defs/item" } },
        map: { type: "object", additionalProperties: item },
        pair: { type: "array", items: [text, item] },
        either: { anyOf: [text, item] },
      },
      { $defs: { item } },
    );
    const shaped = (value) => ({ list: [value], map: { key: value }, pair: ["", value], either: value });
    const result = normalizeArguments(tool, shaped({ id: 1, note: null }));
    expect(result.arguments).toEqual(shaped({ id: 1 }));
    expect(result.changes.map(({ path }) => path)).toEqual([
      "/list/0/note",
      "/map/key/note",
      "/pair/1/note",
      "/either/note",
    ]);
  });

  it("never drops an element, a free-form entry or an undeclared key", () => {
    const args = { list: ["", null], map: { a: "", b: null }, extra: null };
    expect(normalized(toolOf("read", { list: { type: "array" }, map: { type: "object" } }), args)).toEqual(args);
  });

  it("counts a key that any branch or condition declares", () => {
    const closed = (properties) =>
      object(properties, { required: Object.keys(properties), additionalProperties: false });
    const union = toolOf("create", {}, { oneOf: [closed({ svg: text }), closed({ link: text })] });
    expect(normalized(union, { svg: null, link: "x" })).toEqual({ link: "x" });
    expect(normalized(union, { svg: "", link: "x" })).toEqual({ link: "x" });
    const open = toolOf("read", {}, { anyOf: [object({ item }), object({ other: text })] });
    expect(normalized(open, { item: { id: 1, note: null }, other: null })).toEqual({ item: { id: 1 } });
    const conditional = toolOf(
      "read",
      { mode: text },
      { if: { required: ["mode"] }, then: object({ level: integer }) },
    );
    expect(normalized(conditional, { mode: "x", level: null })).toEqual({ mode: "x" });
  });

  const [loose, listOf] = [{ type: "object" }, (items) => ({ type: "array", items })];
  const mapOf = (additionalProperties) => ({ type: "object", additionalProperties });
  it.each([
    ["arrays", listOf, (value) => [value]],
    ["maps", mapOf, (value) => ({ key: value })],
    ["objects", (where) => object({ where }), (value) => ({ where: value })],
    ["arrays in objects", (where) => object({ where: listOf(where) }), (value) => ({ where: [value] })],
  ])("counts a key that a branch declares deeper down, in a union of %s", (_, wrap, wrapValue) => {
    for (const other of [loose, object({ release: text })]) {
      for (const anyOf of [[item, other].map(wrap), [other, item].map(wrap)]) {
        const sent = { filter: wrapValue({ id: 1, note: null, free: null }) };
        expect(normalized(toolOf("read", { filter: { anyOf } }), sent)).toEqual({
          filter: wrapValue({ id: 1, free: null }),
        });
      }
    }
  });

  it("gives no say deeper down to a branch that the tag rules out", () => {
    const tagged = (op, data) => object({ op: { const: op }, data }, { required: ["op"] });
    const tool = toolOf("read", { step: { anyOf: [tagged("item", item), tagged("raw", loose)] } });
    const sent = (op) => ({ step: { op, data: { id: 1, note: null } } });
    expect(normalized(tool, sent("raw"))).toEqual(sent("raw"));
    expect(normalized(tool, sent("item"))).toEqual({ step: { op: "item", data: { id: 1 } } });
  });

  it("does not drop a clearing null to make another branch fit", () => {
    const branches = [
      object({ id: integer, owner: nullable }, { required: ["id"] }),
      object({ slug: text }, { additionalProperties: false }),
    ];
    expect(normalized(toolOf("write", {}, { anyOf: branches }), { slug: "x", owner: null })).toBe("refused");
  });

  it("applies an override to one use of a definition, and one level of a recursion", () => {
    const node = object({ owner: nullable, children: { type: "array", items: { $ref: "#/$defs/node" } } });
    const tool = toolOf("read", { tree: { $ref: "#/$defs/node" } }, { $defs: { node } });
    const override = { properties: { "/tree/children/*/owner": { null: "value" } } };
    const args = { tree: { owner: null, children: [{ owner: null, children: [{ owner: null }] }] } };
    expect(normalized(tool, args, override)).toEqual({ tree: { children: [{ owner: null, children: [{}] }] } });
  });
});
