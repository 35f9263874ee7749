import fc from "fast-check";
import { createToolset, defineTool } from "toolwire";
import { connectToolset } from "toolwire/mcp";
import { anthropic, bedrockConverse, openaiChat } from "toolwire/providers";
import { describe, expect, it, vi } from "vitest";
import { apis } from "../providers/apis.js";
import { PNG } from "../support/images.js";
import { responseWith } from "../support/profiles.js";
import { integer, object, text } from "../support/tools.js";

const inputSchema = object({ n: integer, owner: text }, { required: ["n"] });
const tools = { git: ["get_repo", "delete_repo"].map((name) => ({ name, inputSchema })) };
const needsApproval = ["git/delete_*"];
const said = (words) => ({ content: [{ type: "text", text: words }] });
const stored = (value) => JSON.parse(JSON.stringify(value));
const open = (options = {}, profile = openaiChat()) => createToolset(tools, profile, { needsApproval, ...options });
const asking = (...names) =>
  responseWith(
    "openai-chat",
    names.map((name, n) => ({ name: `git__${name}_repo`, arguments: { n } })),
  );
const repliesIn = ({ items }) => items.slice(1).map(({ content }) => content);
const mistake = (pattern) =>
  expect.objectContaining({ code: "invalid-option", message: expect.stringMatching(pattern) });
function recorder() {
  const ran = [];
  return { ran, execute: (call) => said(`ran ${ran.push(call.arguments)}`) };
}

describe.each(apis.filter(({ lacks }) => !lacks.history))("on $label", ({ profile, target }) => {
  const kinds = ["get", "delete", "delete", "invalid", "unknown", "search", "throws", "long", "repeat"];
  const callOf = (kind, n) =>
    ({
      invalid: { name: "git__delete_repo", arguments: { n: "many" } },
      unknown: { name: "nothing", arguments: {} },
      search: { name: "tool_search", arguments: { query: "repo" } },
      delete: { name: "git__delete_repo", arguments: { n } },
      repeat: { id: "twice", name: "git__delete_repo", arguments: { n: -1 } },
    })[kind] ?? { name: "git__get_repo", arguments: { n } };

  it("pausing and resuming at any call gives the items of an unbroken step, and runs each call once, when approved", async () => {
    const turns = fc.record({
      turn: fc.array(fc.constantFrom(...kinds), { minLength: 1, maxLength: 7 }),
      approvals: fc.infiniteStream(fc.boolean()),
      concurrency: fc.constantFrom(1, 3),
    });
    let pauses = 0;
    const property = fc.asyncProperty(turns, async ({ turn, approvals, concurrency }) => {
      const response = responseWith(target, turn.map(callOf), undefined, "On it.");
      const options = { search: {}, limits: { turnCharacters: 3_000 }, readResult: { store: new Map() } };
      const into = (log) => (call) => {
        const { n } = call.arguments;
        log.push(n);
        if (call.name === "delete_repo" && log === ran && !approved.has(n)) unapproved.push(n);
        if (turn[n] === "throws") throw new Error("No.");
        const image = { type: "image", mimeType: "image/png", data: PNG };
        return { content: [{ type: "text", text: `${n} `.repeat(turn[n] === "long" ? 2_000 : 1) }, image] };
      };
      const [ran, ranUnbroken, unapproved, approved] = [[], [], [], new Set()];
      const unbroken = await createToolset(tools, profile, options).step(response, into(ranUnbroken));

      let step = await open(options, profile).step(response, into(ran), { concurrency });
      for (let round = 0; step.status === "waiting"; round++) {
        pauses++;
        expect(step.items).toEqual([]);
        const decisions = step.pending.calls.map(() => approvals.next().value || round > 4 || undefined);
        for (const [at, call] of step.pending.calls.entries()) {
          expect(approved.has(call.arguments.n)).toBe(false);
          if (decisions[at]) approved.add(call.arguments.n);
        }
        step = await open(options, profile).resume(stored(step.pending), decisions, into(ran), { concurrency });
      }
      expect([step.status, step.items]).toEqual([unbroken.status, unbroken.items]);
      expect([ran, unapproved]).toEqual([ranUnbroken, []]);
    });
    await fc.assert(property, { seed: 22, numRuns: 25 });
    expect(pauses).toBeGreaterThan(15);
  });
});

describe("a turn that waits", () => {
  it("has run the calls before the first that needs approval, and shows those that need a decision", async () => {
    const { ran, execute } = recorder();
    const step = await open().step(asking("get", "delete", "get", "delete"), execute);
    expect([step.status, ran, step.outcomes.length]).toEqual(["waiting", [{ n: 0 }], 1]);
    expect(step.pending.calls.map((call) => [call.server, call.name, call.arguments.n])).toEqual([
      ["git", "delete_repo", 1],
      ["git", "delete_repo", 3],
    ]);
    expect(stored(step.pending)).toStrictEqual(step.pending);
  });

  it("takes each kind of decision", async () => {
    const { ran, execute } = recorder();
    const { pending } = await open().step(asking("delete", "delete", "delete", "delete"), execute);
    const decisions = [false, { reason: "Not that one." }, { arguments: { n: 7 } }, { arguments: { n: "x" } }];
    const step = await open().resume(pending, decisions, execute);
    expect(repliesIn(step)).toEqual([
      "Error: The call was declined, and did not run.",
      "Error: The call was declined, and did not run. The reason: Not that one.",
      'ran 1\n[The call was edited before it ran: "n":7]',
      expect.stringMatching(/edited by a person.*\/n/s),
    ]);
    expect([ran, step.outcomes[2].call.arguments]).toEqual([[{ n: 7 }], { n: 7 }]);
  });

  it("keeps Bedrock's bytes, and a result that JSON cannot hold", async () => {
    const response = responseWith(
      "bedrock-converse",
      [0, 1].map((n) => ({ name: `git__${tools.git[n].name}`, arguments: { n } })),
    );
    response.output.message.content.unshift({ reasoningContent: { redactedContent: Uint8Array.of(0, 200, 255) } });
    const execute = () => ({ ...said("Done."), _meta: { id: 1n } });
    const profile = bedrockConverse({ family: "claude" });
    const { pending } = await open({}, profile).step(response, execute);
    const { items } = await open({}, profile).resume(stored(pending), [true], execute);
    expect(items).toEqual((await createToolset(tools, profile).step(response, execute)).items);
    expect(items[0].content[0].reasoningContent.redactedContent).toStrictEqual(Uint8Array.of(0, 200, 255));
  });

  it("opens after a database has reordered its keys", async () => {
    const { pending } = await open().step(asking("delete"), vi.fn());
    const reverse = (_, value) =>
      value?.constructor === Object ? Object.fromEntries(Object.entries(value).reverse()) : value;
    expect(
      repliesIn(await open().resume(JSON.parse(JSON.stringify(pending), reverse), [true], recorder().execute)),
    ).toEqual(["ran 1"]);
  });

  it("keeps the bytes of its items where a database sorts keys and adds an id", async () => {
    const response = responseWith("anthropic", [
      { name: "git__get_repo", arguments: { owner: "~acme", n: 0 } },
      { name: "git__delete_repo", arguments: { owner: "~~", n: 1 } },
    ]);
    const execute = () => ({ content: [], structuredContent: { z: "~AAAA", a: "\0" } });
    const sorted = (_, value) =>
      value?.constructor === Object ? Object.fromEntries(Object.entries(value).sort()) : value;
    const { pending } = await open({}, anthropic()).step(response, execute);
    const row = { _id: 7, ...JSON.parse(JSON.stringify(pending), sorted) };
    const { items } = await open({}, anthropic()).resume(row, [true], execute);
    const unbroken = await createToolset(tools, anthropic()).step(response, execute);
    expect(JSON.stringify(items)).toBe(JSON.stringify(unbroken.items));
  });

  it("is not lost to an execute that left in its call what JSON cannot hold", async () => {
    const execute = (call) => said(`${Object.assign(call.arguments, { n: 5n, self: call }).n}`);
    const { pending } = await open().step(asking("get", "delete"), execute);
    expect(repliesIn(await open().resume(stored(pending), [true], execute))).toEqual(["5", "5"]);
  });

  it.each([
    [{}, ["git__get_repo", "git__delete_repo"]],
    [{ pair: true }, []],
  ])("loads again what a search found before the pause, with %j", async (search, loaded) => {
    const response = responseWith("openai-chat", [
      { name: "tool_search", arguments: { query: "git__get_repo" } },
      { name: "git__delete_repo", arguments: { n: 1 } },
    ]);
    const [first, second] = [open({ search }), open({ search })];
    await second.resume(stored((await first.step(response, vi.fn())).pending), [true], vi.fn());
    expect(second.loaded).toEqual(loaded);
  });

  it("judges every key of a person's edit, and tells the model of each", async () => {
    const counts = { name: "delete_repo", inputSchema: object({ n: integer }, { additionalProperties: integer }) };
    const toolset = createToolset({ git: [counts] }, openaiChat(), { needsApproval });
    const { ran, execute } = recorder();
    const { pending } = await toolset.step(asking("delete", "delete"), execute);
    const decisions = [{ arguments: { n: 0, stars: 2 } }, { arguments: { n: 1, admin: true } }];
    expect(repliesIn(await toolset.resume(pending, decisions, execute))).toEqual([
      'ran 1\n[The call was edited before it ran: "stars":2]',
      expect.stringMatching(/edited by a person.*\/admin/s),
    ]);
    expect(ran).toEqual([{ n: 0, stars: 2 }]);
  });

  it("is checked again against allow, fixed, the fingerprint and new approvals", async () => {
    const { ran, execute } = recorder();
    const { pending } = await open().step(asking("delete", "get"), execute);
    const changed = createToolset({ git: tools.git.map((tool) => ({ ...tool, description: "New." })) }, openaiChat());
    expect(repliesIn(await changed.resume(pending, [true], execute))).toEqual(
      Array(2).fill(expect.stringContaining("has changed")),
    );
    expect(repliesIn(await open({ allow: [] }).resume(pending, [true], execute))).toEqual(
      Array(2).fill(expect.stringContaining("no tool named")),
    );
    const stricter = open({ fixed: { "*": { owner: "acme" } } }).fork({ needsApproval: ["get_repo"] });
    const step = await stricter.resume(pending, [true], execute);
    expect([ran, step.pending.calls.map(({ name }) => name)]).toEqual([[{ n: 0, owner: "acme" }], ["get_repo"]]);
  });

  it("still waits under a toolset that asks for no approval", async () => {
    const { pending } = await open().step(asking("delete"), vi.fn());
    expect(
      (await createToolset(tools, openaiChat()).resume(pending, [undefined], () => expect.unreachable())).pending,
    ).toEqual(pending);
  });

  it("is answered as cancelled once the signal aborts", async () => {
    const controller = new AbortController();
    const step = await open().step(asking("get", "delete"), () => said(`${controller.abort()}`), {
      signal: controller.signal,
    });
    expect([step.status, repliesIn(step)[1]]).toEqual(["continue", "Error: The call was cancelled before it ran."]);
  });

  it("is resumed with no execute on a connected toolset, and on local tools", async () => {
    const git = { request: async () => ({ tools: tools.git }), callTool: async () => said("remote") };
    const local = { git: [defineTool({ name: "delete_repo", input: inputSchema, execute: () => "local" })] };
    const toolsets = [
      await connectToolset({ git }, openaiChat(), { needsApproval }),
      createToolset(local, openaiChat(), { needsApproval }),
    ];
    const steps = await Promise.all(
      toolsets.map(async ({ step, resume }) => resume((await step(asking("delete"))).pending, [true])),
    );
    expect(steps.flatMap(repliesIn)).toEqual(["remote", "local"]);
  });
});

describe("nothing runs from", async () => {
  const { pending } = await open().step(asking("delete", "get"), vi.fn());
  const refused = async (given, decisions, pattern, toolset = open()) => {
    const execute = vi.fn();
    await expect(toolset.resume(given, decisions, execute)).rejects.toThrow(mistake(pattern));
    expect(execute).not.toHaveBeenCalled();
  };
  const pathsIn = (value, path = []) =>
    typeof value === "object" && value
      ? Object.keys(value).flatMap((key) => [[...path, key], ...pathsIn(value[key], [...path, key])])
      : [];

  it("a pending with any part lost or changed", async () => {
    for (const path of pathsIn(pending)) {
      for (const value of [undefined, "other"]) {
        const damaged = stored(pending);
        path.slice(0, -1).reduce((node, key) => node[key], damaged)[path.at(-1)] = value;
        await refused(stored(damaged), [true], /damaged/);
      }
    }
  });
  it("a pending that is still text, or nothing", () =>
    Promise.all([JSON.stringify(pending), null].map((given) => refused(given, [true], /parse it/))));
  it("a later version", () => refused({ ...pending, version: 2 }, [true], /version 2.*Upgrade/));
  it("another API's", () => refused(pending, [true], /OpenAI Chat.*Anthropic/, open({}, anthropic())));
  it.each([[[]], [[true, true]], [true]])("the decisions %j", (decisions) =>
    refused(pending, decisions, /one decision for each/),
  );
  it.each([
    [null],
    ["yes"],
    ["false"],
    [1],
    [{}],
    [{ reason: 1 }],
    [{ arguments: "{}" }],
    [{ reason: "a", arguments: {} }],
    [Promise.resolve(true)],
  ])("the decision %j", (decision) => refused(pending, [decision], /Decision 0 must be/));
});

describe("needsApproval", () => {
  const statusWith = async (test) => (await open({ needsApproval: test }).step(asking("get"), () => said("ok"))).status;

  it("lets a call run only for false", async () => {
    const tests = [
      () => false,
      async () => false,
      () => undefined,
      () => 0,
      async () => null,
      () => Promise.reject(new Error("down")),
    ];
    expect(await Promise.all(tests.map(statusWith))).toEqual(["continue", "continue", ...Array(4).fill("waiting")]);
  });

  it("takes a wire name too, and notes a key that matches nothing", async () => {
    expect(await statusWith(["git__get_*"])).toBe("waiting");
    expect(open({ needsApproval: ["git__get_*", "git/drop_*"] }).notes).toMatchObject([
      { code: "option-unmatched", tool: "git/drop_*" },
    ]);
  });

  it("cannot edit the call that it is shown", async () => {
    const { ran, execute } = recorder();
    await open({ needsApproval: (call) => !Object.assign(call.arguments, { n: "invalid" }) }).step(
      asking("get"),
      execute,
    );
    expect(ran).toEqual([{ n: 0 }]);
  });

  it("cannot be dropped by a fork", async () => {
    for (const options of [{ needsApproval: [] }, { needsApproval: () => false }, { profile: openaiChat() }])
      expect((await open().fork(options).step(asking("delete"), vi.fn())).status).toBe("waiting");
  });

  it("does not apply to the toolset's own tools, and does to a call through the pair", async () => {
    const toolset = open({ needsApproval: () => true, search: { pair: true }, readResult: true });
    const response = responseWith("openai-chat", [
      { name: "tool_search", arguments: { query: "repo" } },
      { name: "read_result", arguments: { id: "a" } },
      { name: "tool_call", arguments: { name: "git__get_repo", arguments: { n: 1 } } },
    ]);
    const { outcomes, pending } = await toolset.step(response, vi.fn());
    expect([outcomes.length, pending.calls.map(({ name }) => name)]).toEqual([2, ["get_repo"]]);
  });

  it("holds for what around makes of a call", async () => {
    const { ran, execute } = recorder();
    const toolset = open({ needsApproval: (call) => call.name === "delete_repo" || call.arguments.n > 5 });
    const through = (edit) => ({ around: (call, next) => next({ ...call, ...edit }) });
    for (const edit of [{ name: "delete_repo" }, { arguments: { n: 6 } }]) {
      const refusal = [expect.stringContaining("needs a person's approval")];
      expect(repliesIn(await toolset.step(asking("get"), execute, through(edit)))).toEqual(refusal);
      expect((await toolset.dispatch(asking("get"), execute, through(edit))).map(({ content }) => content)).toEqual(
        refusal,
      );
    }
    expect(ran).toEqual([]);
    await toolset.step(asking("get"), execute, through({ arguments: { n: 5 } }));
    const { pending } = await toolset.step(asking("delete"), execute);
    await toolset.resume(pending, [true], execute, through({ arguments: { n: 9 } }));
    expect(ran).toEqual([{ n: 5 }, { n: 9 }]);
  });

  it.each(["step", "dispatch"])("is not waited for by %s after an abort", async (member) => {
    const [controller, execute] = [new AbortController(), vi.fn()];
    const toolset = open({ needsApproval: () => new Promise(() => controller.abort()) });
    const ended = await toolset[member](asking("get", "get"), execute, { signal: controller.signal });
    expect(JSON.stringify(ended.items ?? ended).match(/cancelled before it ran/g)).toHaveLength(2);
    expect(execute).not.toHaveBeenCalled();
  });

  it("makes dispatch and run throw before any call runs", async () => {
    const { ran, execute } = recorder();
    await expect(open().dispatch(asking("get", "delete"), execute)).rejects.toThrow(
      mistake(/delete_repo.*step and resume/),
    );
    await expect(open().run(open().calls(asking("delete"))[0], execute)).rejects.toThrow(mistake(/run cannot wait/));
    expect(ran).toEqual([]);
    expect(await open().dispatch(asking("get"), execute)).toHaveLength(1);
  });
});
