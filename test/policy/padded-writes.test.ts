import { createToolset, normalizeArguments } from "toolwire";
import { anthropic, openaiChat } from "toolwire/providers";
import { describe, expect, it } from "vitest";
import { responseWith } from "../support/profiles.js";
import { hasData, realServers } from "../support/shared-data.js";
import { adapt, blamed, integer, normalized, object, text, toolOf } from "../support/tools.js";

const clearable = { type: ["string", "null"] };
const labels = { type: "array", items: text };
const patch = { type: "array", minItems: 1 };
const save = toolOf("write", { owner: clearable, cycle: clearable, body: text, labels, points: integer, patch });
const refusal = (...args) => normalizeArguments(...args).error.message;

describe("on a write tool", () => {
  it("a stray beside two erasures is refused, and each is named", () => {
    const message = refusal(save, { points: null, owner: null, body: "", labels: [] });
    expect(message).toContain("It would erase /owner, /body, /labels. Omit every argument that should stay as it is");
  });

  it("erasures pass with no stray, and so does one beside one stray null", () => {
    expect(normalized(save, { owner: null, cycle: null })).toEqual({ owner: null, cycle: null });
    expect(normalized(save, { owner: null, points: null })).toEqual({ owner: null });
  });

  it.each([
    [{ owner: null, points: "" }, "/owner"],
    [{ body: "", points: "" }, "/body"],
    [{ labels: [], points: null, patch: null }, "/labels"],
  ])("one erasure is refused beside a stray blank or two strays: %j", (sent, erased) => {
    expect(refusal(save, sent)).toContain(`looks padded. It would erase ${erased}.`);
  });

  describe("where padding leaves no stray", () => {
    const fields = { title: clearable, owner: clearable, body: text, labels };
    const form = toolOf("write", { id: text, ...fields }, { required: ["id"] });
    const filled = { title: "New", owner: null, body: "", labels: [] };

    it("every optional property with three erasures is refused, in any object and spelling", () => {
      const { owner: Owner, ...others } = filled;
      for (const message of [
        refusal(form, { id: "1", ...filled }),
        refusal(form, { id: "1", ...others, Owner }),
        refusal(toolOf("write", { rows: { type: "array", items: object(fields) } }), { rows: [filled] }),
      ]) {
        expect(message).toMatch(/Omit every argument that should stay as it is.* split the call/);
      }
    });

    it("so is one whose erasures are all empty lists", () => {
      const tool = toolOf("write", { title: text, labels, watchers: labels, links: labels });
      expect(refusal(tool, { title: "New", labels: [], watchers: [], links: [] })).toContain("split the call");
    });

    it.each([
      [form, { id: "1", owner: null, body: "", labels: [] }],
      [form, { id: "1", ...filled, body: "Kept" }],
      [toolOf("write", { owner: clearable, body: text, labels }), { owner: null, body: "", labels: [] }],
    ])("a call that leaves one out, erases two or has only three passes (%#)", (tool, sent) => {
      expect(normalized(tool, sent)).toEqual(sent);
    });

    it("under strict, a null leaves one out, and set_null is no erasure", () => {
      const { decode } = adapt(form, openaiChat({ strict: true }));
      expect(decode({ id: "1", ...filled, owner: { set_null: true } }).arguments).toEqual({ id: "1", ...filled });
      expect(decode({ id: "1", ...filled }).arguments).toEqual({ id: "1", title: "New", body: "", labels: [] });
    });
  });

  it("set_null in quotes is refused, and not saved as text", () => {
    const sent = { body: "x", owner: '{"set_null": true}' };
    expect(adapt(save, openaiChat({ strict: true })).decode(sent).error.message).toContain("not in quotes");
    expect(adapt(save, openaiChat()).decode(sent).arguments).toEqual(sent);
  });

  it("an override vouches for an erasure", () => {
    const vouching = { properties: { "/owner": { null: "value" } } };
    expect(normalized(save, { points: null, owner: null, cycle: null }, vouching)).toEqual({
      owner: null,
      cycle: null,
    });
  });

  it('a null that toolwire offered is no stray, and the text "null" always is', () => {
    const { decode } = adapt(toolOf("write", { body: text, labels, points: integer }), openaiChat());
    expect(decode({ points: null, body: "", labels: [] }).arguments).toEqual({ body: "", labels: [] });
    expect(blamed(decode({ points: "null", body: "", labels: [] }))).toEqual(["/body", "/labels"]);
  });

  it("set_null vouches for its null", () => {
    const { decode } = adapt(save, openaiChat({ strict: true }));
    const sent = { owner: { set_null: true }, cycle: { set_null: true }, points: "" };
    expect(decode(sent).arguments).toEqual({ owner: null, cycle: null });
  });

  it.each([
    [{ Owner: null }, {}],
    [{ owner: null, Owner: null }, {}],
    [{ link: '{"to":null,"id":1}' }, { link: { id: 1 } }],
    [{ links: { item: { to: null, id: 1 } } }, { links: [{ id: 1 }] }],
    [{ links: [{ to: { set_null: true }, id: null }] }, { links: [{ to: null }] }],
    [{ arguments: { owner: { set_null: true } } }, { owner: null }],
  ])("under strict, only set_null clears, whatever is repaired: %j", (sent, expected) => {
    const link = object({ to: clearable, id: integer });
    const tool = toolOf("write", { owner: clearable, link, links: { type: "array", items: link } });
    expect(adapt(tool, openaiChat({ strict: true })).decode(sent).arguments).toEqual(expected);
  });

  it("any refusal names the erasure too, so that the retry does not carry it through", () => {
    expect(refusal(save, { body: "", patch: [] })).toMatch(/\/patch: .*\nIt would erase \/body\./);
  });

  it.each([
    ["delete_many", "ids", null],
    ["update_many", "filter", null],
    ["update_many", "where", "null"],
  ])("%s does not run for everything when %s is %j", (name, key, value) => {
    const tool = { name, inputSchema: object({ [key]: { type: key === "ids" ? "array" : "object" } }) };
    expect(refusal(tool, { [key]: value })).toContain("Only if you mean to give none at all, leave it out");
    expect(adapt(tool, openaiChat()).decode({ [key]: null }).arguments).toEqual({});
  });
});

describe("the model is told of a dropped null", () => {
  async function replyTo(tool, args, profile = anthropic(), target = "anthropic") {
    const response = responseWith(target, [{ name: tool.name, arguments: args }]);
    const done = () => ({ content: [{ type: "text", text: "Saved." }] });
    return JSON.stringify(await createToolset([tool], profile).dispatch(response, done));
  }

  it("on a write tool, after the result", async () => {
    expect(await replyTo(save, { points: null })).toMatch(
      /Saved\..*null was ignored at \/points, so nothing was cleared/,
    );
  });

  it("on a read tool, where its description gives null a meaning", async () => {
    const list = toolOf("read", { owner: { ...clearable, description: "null for unassigned" }, page: integer });
    expect(await replyTo(list, { owner: null, page: null })).toContain("null was ignored at /owner, so");
  });

  it("unless toolwire offered it", async () => {
    const tool = toolOf("write", { points: integer });
    expect(await replyTo(tool, { points: null }, openaiChat(), "openai-chat")).not.toContain("ignored");
  });
});

it("a field of the server's definition does not make it a schema for answers", () => {
  const tool = { ...toolOf("write", { filter: object({ age: integer }) }), isAnswer: true };
  expect(refusal(tool, { filter: { age: "" } })).toContain("holds only blanks or nulls");
});

describe("overrides", () => {
  it.each([
    [{ "/points": { empty: "absent" } }, { points: 0, labels: ["a"] }, { labels: ["a"] }],
    [
      { "/**": { empty: "absent", blank: "absent" }, "/body": { blank: "value" } },
      { labels: [], body: "" },
      { body: "" },
    ],
    [{ "/owner": { null: "refused" } }, { owner: null }, "refused"],
    [{ "/**": { blank: "refused" } }, { body: " " }, "refused"],
    [{ "/labels": { empty: "refused" } }, { labels: [] }, "refused"],
  ])("%j turns %j into %j", (properties, sent, expected) => {
    expect(normalized(save, sent, { properties })).toEqual(expected);
  });

  const tools = {
    a: [{ name: "update_x", inputSchema: object({}) }],
    b: [{ name: "a/update_x", inputSchema: object({}) }],
  };
  const described = (overrides) =>
    createToolset(tools, anthropic(), { overrides })
      .list()
      .map(({ description }) => description);

  it("take globs, of which the more literal wins, and an exact key beats them all", () => {
    const says = (description) => ({ description });
    expect(described({ "a/update_*": says("long"), "a/*": says("short") })[0]).toBe("long");
    expect(described({ update_x: says("exact"), "a/update_x*": says("glob") })[0]).toBe("exact");
  });

  it("never take one server's tool for another's", () => {
    expect(described({ "a/update_x": { description: "mine" } })).toEqual(["mine", undefined]);
    expect(described({ "a/*": { description: "mine" } })).toEqual(["mine", undefined]);
  });
});

describe.skipIf(!hasData)("on real tools", () => {
  const having = (name) =>
    Object.values(realServers())
      .flat()
      .filter((tool) => tool.name === name);

  it("save_issue with every optional property null clears nothing", () => {
    const tools = having("save_issue");
    expect(tools.length).toBeGreaterThan(0);
    for (const tool of tools) {
      const padded = Object.fromEntries(Object.keys(tool.inputSchema.properties).map((key) => [key, null]));
      expect(adapt(tool, anthropic()).decode({ ...padded, id: "A-1" }).error.message).toContain("It would erase");
    }
  });

  it("delete-many with a null filter deletes nothing", () => {
    const [tool] = having("delete-many");
    expect(refusal(tool, { database: "d", collection: "c", filter: null })).toContain("/filter: expected an object");
  });
});
