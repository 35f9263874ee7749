// What each release really wrote, by way of write.ts: 0.1 is commit 7ddb8a5, and 0.2 is 04a74b8. Never write them again.
import { readFileSync } from "node:fs";
import { createToolset } from "toolwire";
import { moveHistory } from "toolwire/history";
import * as exported from "toolwire/providers";
import { describe, expect, it, vi } from "vitest";
import { scratchFile, toolwire } from "../cli/support.js";
import { HISTORY_KEY } from "../history/judge/view.js";
import { refusals, transcriptOf } from "../history/judge.js";
import { definitionsIn, fieldsOf } from "../support/profiles.js";

const providers = { ...exported };
const API_OF = { openaiResponses: "responses", openaiChat: "chat", bedrockConverse: "converse" };
const labelOf = ([factory, settings]) => `${factory}(${JSON.stringify(settings)})`;
const bytesOf = (tools) => definitionsIn(tools).map((definition) => JSON.stringify(definition));
const essentials = ({ server, name, arguments: args }) => ({ server, name, arguments: args });

function read(release) {
  const lines = readFileSync(new URL(`released/stored/${release}.jsonl`, import.meta.url), "utf8");
  const [setup, ...records] = lines
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
  const open = ([factory, settings], options = {}) =>
    createToolset(setup.servers, providers[factory](settings), { overrides: setup.overrides, ...options });
  const labelled = (record) => ({ ...record, label: labelOf(record.profile) });
  const wires = records.flatMap(({ profiles = [], ...record }) => profiles.map((profile) => ({ ...record, profile })));
  const conversations = records.filter(({ kind }) => kind === "conversation");
  return { release, ...setup, open, wires: wires.map(labelled), conversations: conversations.map(labelled) };
}
const RELEASES = ["0.1", "0.2"].map(read);

/** 0.2 corrected these definitions of 0.1: an untyped enum behind a router, and what the new families refuse. */
const CORRECTED = [
  [/gemini-2\.5|auto|deepseek|MiniMax|GLM/, ["list_books"]],
  [/grok|mistral/, ["list_books", "create_room"]],
  [/qwen|kimi/, ["list_books", "create_room", "set_cell"]],
];
const correctedIn = (release, label) => (release === "0.1" && CORRECTED.find(([ids]) => ids.test(label))?.[1]) || [];
const needsMigration = (release, label) => release === "0.1" && /qwen|kimi/.test(label);

describe.each(RELEASES)("what $release stored", ({ release, servers, overrides, meant, open, ...stored }) => {
  function expectSameDefinitions(tools, storedTools, label) {
    const corrected = correctedIn(release, label);
    const kept = (list) =>
      definitionsIn(list).map((definition) => {
        const { name = "" } = fieldsOf(definition);
        return corrected.some((part) => name.includes(part)) ? name : JSON.stringify(definition);
      });
    expect(kept(tools)).toEqual(kept(storedTools));
  }

  it.each(stored.wires)(
    "on $label has the same definitions, names and arguments",
    ({ profile, label, tools, calls }) => {
      const toolset = open(profile);
      expectSameDefinitions(toolset.tools, tools, label);
      const reader = needsMigration(release, label) ? open(["openaiChat", { model: "unknown" }]) : toolset;
      expect(calls.map((call) => essentials(reader.decode(call)))).toEqual(meant);
      if (correctedIn(release, label).length === 0) expect(meant.map((call) => toolset.encode(call))).toEqual(calls);
    },
  );

  describe.each(stored.conversations)("in a conversation on $label with $search", (conversation) => {
    const { profile, label, search, loaded, history, calls } = conversation;
    const api = API_OF[profile[0]] ?? profile[0];
    // Both releases appended what a search found, unless it was native.
    const asBefore = { native: false, ...search };

    it("resumes from the loaded list with the same request", () => {
      const toolset = open(profile, { search: { ...asBefore, loaded } });
      expect(toolset.loaded).toEqual(loaded);
      expectSameDefinitions(toolset.tools, conversation.tools, label);
    });

    it("resumes under the same options with every tool that it had, and is accepted as it is", () => {
      const toolset = open(profile, { search: { ...search, loaded } });
      expect(toolset.loaded).toEqual(loaded);
      const ours = (tools) => bytesOf(tools).filter((bytes) => !/"tool_(search|call)"/.test(bytes));
      if (correctedIn(release, label).length === 0) {
        expect(ours(toolset.tools)).toEqual(expect.arrayContaining(ours(conversation.tools)));
      }
      expect(refusals({ api }, { tools: toolset.tools, [HISTORY_KEY[api]]: history })).toEqual([]);
      const repaired = moveHistory(history, { from: toolset, to: toolset });
      expect([repaired.history, repaired.notes]).toEqual([history, []]);
    });

    it.each([asBefore, search])("has calls that still run and are answered, with %j", async (settings) => {
      const toolset = open(profile, { search: settings });
      const execute = vi.fn(() => ({ content: [{ type: "text", text: "Done." }] }));
      const outcomes = [];
      for (const call of structuredClone(calls)) outcomes.push(await toolset.run(call, execute));
      expect(execute.mock.calls.map(([call]) => essentials(call))).toEqual(conversation.meant);
      if (settings === asBefore) expect(toolset.loaded).toEqual(loaded);
      const replies = JSON.stringify(toolset.reply(outcomes));
      expect(replies.match(/call_\d/g)).toEqual(calls.map(({ id }) => id));
    });

    it.skipIf(needsMigration(release, label))("moves to another API with what each call meant", () => {
      const [from, to] = [open(profile, { search: { ...search, loaded } }), open(["gemini", {}])];
      const made = transcriptOf("gemini", moveHistory(history, { from, to }).history).calls.slice(2, -1);
      expect(made.map(({ args, result }) => [args, result])).toEqual(
        conversation.meant.map((call) => [to.encode(call).arguments, `${call.name} is done.`]),
      );
    });
  });

  it("has an override file that the command reads", async () => {
    const files = ["--tools", scratchFile(servers["floor plans"]), "--overrides", scratchFile(overrides)];
    const { out } = await toolwire(["call", ...files, "--dry-run", "assign_desk", "--desk", "D4", "--tag", ""]);
    expect(JSON.parse(out).arguments).toEqual({ desk: "D4" });
  });
});

const [first] = RELEASES;

it.each(first.conversations.filter(({ label }) => needsMigration("0.1", label)))(
  'a move gives back the string "5" that 0.1 stored on $label',
  ({ profile, search, loaded, history: stored, meant }) => {
    const options = { overrides: first.overrides, search: { ...search, loaded } };
    const toolset = createToolset(first.servers, providers.openaiChat(profile[1]), options);
    const cellsIn = (history) =>
      transcriptOf("chat", history)
        .calls.slice(4, -1)
        .map(({ name, args }) => toolset.decode({ name, arguments: args }).arguments.value);
    expect(cellsIn(stored)).toEqual([5, 5, "two words"]);

    // The upgrade step: 0.1 treated Qwen and Kimi as it treated any model that it did not know.
    const from = createToolset(first.servers, providers.openaiChat({ model: "unknown" }), options);
    const { history } = moveHistory(stored, { from, to: toolset });

    expect(cellsIn(history)).toEqual(meant.slice(2).map((call) => call.arguments.value));
    const resultsOf = (messages) => transcriptOf("chat", messages).calls.map(({ result }) => result);
    expect(resultsOf(history)).toEqual(resultsOf(stored));
  },
);
