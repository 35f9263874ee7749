// Each rule of the judge of requests has a request that breaks it, and breaks nothing else.
import { readdirSync, readFileSync } from "node:fs";
import { expect, it } from "vitest";
import { HISTORY_KEY } from "../history/judge/view.js";
import { changeBetween, refusals, sign } from "../history/judge.js";
import { calls, results, says, spell, user } from "../history/spell.js";
import { JPEG, PNG, png } from "../support/images.js";
import { inProject } from "../support/project.js";

const MODELS = {
  responses: "gpt-6.2",
  chat: "gpt-5",
  anthropic: "claude-sonnet-5-6",
  gemini: "gemini-3-pro",
  converse: "us.anthropic.claude-sonnet-5-6",
};
const ask = user("Go.");
const call = (more = {}) => calls({ id: "c00000001", name: "get", args: {}, ...more });
const answer = (more = {}) => results({ id: "c00000001", name: "get", text: "Got.", ...more });
const LOOP = [ask, call(), answer()];

/** A request of steps for `spell`, and of entries as they are sent. `vendor` is not part of its body. */
function on(api, entries, { vendor, model = MODELS[api], ...fields } = {}) {
  const history = entries.flatMap((entry) => (entry.kind ? spell(api, [entry]) : [entry]));
  const head = api === "converse" ? { modelId: model, toolConfig: { tools: [{}] } } : { model };
  return { api, vendor, body: { ...head, ...fields, [HISTORY_KEY[api]]: history } };
}
const judge = ({ api, vendor, body }) => refusals({ api, vendor }, body);

const from = (role, ...content) => ({ role, content });
const image = (data, media_type = "image/png") => ({ type: "image", source: { type: "base64", media_type, data } });
const pdf = (text) => ({
  type: "document",
  source: { type: "base64", media_type: "application/pdf", data: btoa(text) },
});
const result = (content, more = {}) =>
  from("user", { type: "tool_result", tool_use_id: "c00000001", content, ...more });
const document = (name, bytes: unknown = new Uint8Array(1)) => ({
  document: { format: "pdf", name, source: { bytes } },
});
const reference = { type: "tool_reference", tool_name: "later" };
const TOOLS = [{ name: "get" }, { name: "later", defer_loading: true }];
const text = { type: "text", text: "See." };
const program = { type: "tool_use", id: "c00000001", name: "get", input: {}, caller: { tool_id: "srv" } };
const reasoning = { type: "reasoning", id: "rs_1", encrypted_content: "x" };
const message = (id) => ({ type: "message", id, role: "assistant", content: "So." });
const added = { type: "additional_tools", role: "developer", tools: [{ name: "later" }] };
const search = [
  { type: "tool_search_call", execution: "client", call_id: "s", arguments: {} },
  { type: "tool_search_output", execution: "client", call_id: "s", tools: [{ name: "get", defer_loading: true }] },
];
const parts = (role, ...list) => ({ role, parts: list });
const twoCalls = calls({ name: "get", args: {} }, { name: "put", args: {} });

/** Three answers, each after thinking that is signed over the request for it. `edit` then changes that request. */
function bound(api, edit, { model = MODELS[api], tools = TOOLS } = {}) {
  const request = on(api, [ask], { model, ...(api === "converse" ? { toolConfig: { tools } } : { tools }) });
  const history = request.body[HISTORY_KEY[api]];
  for (const name of ["a", "b", "c"]) {
    const signature = sign(api, request.body, name);
    const turn = {
      anthropic: [from("assistant", { type: "thinking", thinking: "", signature }, text)],
      converse: [from("assistant", { reasoningContent: { reasoningText: { signature } } }, { text: "So." })],
      chat: [{ role: "assistant", content: "So.", reasoning_details: [{ type: "reasoning.text", signature }] }],
      responses: [{ ...reasoning, id: `rs_${name}`, encrypted_content: signature }, message(`msg_${name}`)],
    };
    history.push(...turn[api], ...spell(api, [user(`After ${name}.`)]));
  }
  const body = structuredClone(request.body);
  edit(body[HISTORY_KEY[api]], body);
  return { ...request, body };
}
const dropThinking = (history, ...places) => places.map((at) => history[at].content.shift());

function returned() {
  let oldest: unknown;
  const request = bound("anthropic", (history) => ([oldest] = dropThinking(history, 1)));
  const { messages } = request.body;
  messages.push(from("assistant", { type: "thinking", signature: sign("anthropic", request.body, "d") }, text));
  messages.push(from("user", text));
  messages[1].content.unshift(oldest);
  return request;
}

const BROKEN = [
  ["id", on("chat", [ask, call({ id: "x".repeat(41) }), answer({ id: "x".repeat(41) })])],
  ["id", on("anthropic", [ask, call({ id: "a.b" }), answer({ id: "a.b" })])],
  ["id", on("chat", [ask, call({ id: "a" }), answer({ id: "a" })], { vendor: "mistral" })],
  ["repeated id", on("anthropic", [...LOOP, call(), answer()])],
  ["name", on("converse", [ask, call({ name: "a b" }), answer()])],
  ["arguments", on("chat", [ask, call({ args: '{"a":' }), answer()])],
  ...Object.keys(MODELS).flatMap((api) => [
    [
      ["as many results as calls", "call without result", ...(api === "gemini" ? ["results in order"] : [])],
      on(api, [ask, call(), ask]),
    ],
    [["as many results as calls", "result without call"], on(api, [ask, says("So."), answer()])],
  ]),
  [["call without result"], on("chat", [ask, call(), ask, answer()])],
  ["call without result", on("anthropic", [ask, call(), from("user", text, ...result("Got.").content)])],
  ["call without result", on("responses", [ask, call(), says("So."), answer()], { vendor: "deepseek" })],
  ["caller", on("responses", [ask, { ...spell("responses", [call()])[0], caller: { caller_id: "p" } }, answer()])],
  ["container", on("anthropic", [ask, from("assistant", program), answer()])],
  ["a program's results", on("anthropic", [ask, from("assistant", program), answer(), ask], { container: "c" })],
  ["call turn after a user's", on("gemini", [call(), answer()])],
  ["results in order", on("gemini", [ask, twoCalls, results({ name: "put", text: "" }, { name: "get", text: "" })])],
  ["role", on("gemini", [parts("system", { text: "Hi." })])],
  ["user after result", on("chat", [...LOOP, ask], { vendor: "vllm", model: "mistral-small" })],
  ["late system message", on("chat", [ask, from("system", text)], { vendor: "alibaba", model: "qwen3-max" })],
  ["system after the model", on("chat", [ask, says("So."), from("system", text), ask], { vendor: "mistral" })],
  ["system out of place", on("anthropic", [ask, from("system", text), ask])],
  ["opens with the model", on("converse", [says("So."), ask], { model: "amazon.nova-pro-v1:0" })],
  ["ends on the model", on("anthropic", [ask, says("So.")])],
  ["empty message", on("anthropic", [ask, from("assistant"), ask])],
  ["blank text", on("converse", [user(" ")])],
  ["blank text", on("anthropic", [ask, call(), result([text, { type: "text", text: "" }])])],
  ["empty part", on("gemini", [parts("user", {})])],
  ["half a surrogate pair", on("anthropic", [user("\ud83d")])],
  ["half a surrogate pair", on("gemini", [ask, call({ args: { a: "\ud83d" } }), answer()])],
  ["error content", on("anthropic", [ask, call(), result([], { is_error: true })])],
  ["error content", on("converse", [ask, call(), answer({ isError: true, media: "image" })])],
  ["is_error beside status", on("anthropic", [ask, call(), result("No.", { is_error: true, status: "failed" })])],
  ["status", on("converse", [ask, call(), answer({ isError: true })], { model: "writer.palmyra-x5-v1:0" })],
  ["long output", on("responses", [ask, call(), answer({ text: "x".repeat(10_485_761) })])],
  ["response", on("gemini", [ask, call(), answer({ text: { $ref: "#/a" } })])],
  ["calls without toolConfig", on("converse", LOOP, { toolConfig: undefined })],
  ["unsigned thinking", on("anthropic", [ask, from("assistant", { type: "thinking", thinking: "Hm." }, text), ask])],
  ["loop without thinking", on("anthropic", LOOP, { thinking: { type: "enabled" } })],
  ["signature", on("chat", LOOP, { vendor: "google", model: "gemini-3-pro" })],
  ["reasoning_content", on("chat", LOOP, { vendor: "deepseek", thinking: { type: "enabled" } })],
  ["reasoning_content", on("chat", [ask, says("So.", { thinks: true }), ask], { vendor: "groq" })],
  ["server call without result", on("anthropic", [ask, from("assistant", { type: "server_tool_use", id: "s" }), ask])],
  ["output-only field", on("responses", [ask, { ...message("msg_1"), created_by: "x" }])],
  ["repeated item id", on("responses", [ask, message("msg_1"), message("msg_1")])],
  ["item id", on("responses", [ask, message("a|b")])],
  ["item without its reasoning", on("responses", [ask, message("msg_1_after_rs_1")])],
  ["reasoning without its item", on("responses", [ask, reasoning, ask])],
  ["reasoning that was not stored", on("responses", [ask, { type: "reasoning" }, message("msg_1")], { store: false })],
  ["media outside a user's message", on("anthropic", [ask, from("assistant", image(PNG)), ask])],
  [
    "media in a tool message",
    on("chat", [ask, call(), { ...from("tool", { type: "image_url", image_url: {} }), tool_call_id: "c00000001" }]),
  ],
  ["media type", on("anthropic", [from("user", image(PNG, "image/svg+xml"))])],
  ["media source", on("converse", [from("user", { image: { format: "png", source: { s3Location: {} } } })])],
  ["document name", on("converse", [from("user", { text: "See." }, document("a.pdf"))])],
  ["document name", on("converse", [from("user", { text: "See." }, document("a"), document("a"))])],
  ["document without text", on("converse", [from("user", document("a"))])],
  ["bytes", on("converse", [from("user", { text: "See." }, document("a", "AA=="))])],
  ["too many media", on("converse", [from("user", { text: "See." }, ...[..."abcdef"].map((name) => document(name)))])],
  ["too many media", on("anthropic", [from("user", ...Array(101).fill(image(PNG)))])],
  ["too many pixels", on("anthropic", [from("user", image(png(8001)))])],
  ["too many pixels", on("anthropic", [from("user", ...Array(21).fill(image(png(2001))))])],
  ["too many pages", on("anthropic", [from("user", pdf("/Type /Page ".repeat(101)))])],
  ["large file", on("converse", [from("user", { text: "See." }, document("a", new Uint8Array(5e6)))])],
  ["large request", on("anthropic", [from("user", ...Array(26).fill(image(png(1, 1, 1e6))))])],
  ["image of another type", on("anthropic", [from("user", image(JPEG))])],
  ["half an image", on("anthropic", [from("user", image(PNG.slice(0, 60)))])],
  ["text beside a reference", on("anthropic", [ask, call(), result([text, reference])], { tools: TOOLS })],
  ["reference to no tool", on("anthropic", [ask, call(), result([reference])], { tools: [TOOLS[0]] })],
  ["every tool deferred", on("anthropic", [ask], { tools: [TOOLS[1]] })],
  [
    "cache_control on a deferred tool",
    on("anthropic", [ask], { tools: [TOOLS[0], { ...TOOLS[1], cache_control: {} }] }),
  ],
  ["deferred without tool_search", on("responses", [ask], { tools: TOOLS })],
  ["additional_tools", on("responses", [ask, { ...added, role: "user" }])],
  ["additional_tools at another host", on("responses", [ask, added], { vendor: "xai" })],
  ["missing namespace", on("responses", [ask, ...search, call(), answer()])],
  ...[
    bound("anthropic", (_, { tools }) => tools.push({ name: "new" })),
    bound("anthropic", (_, { tools }) => tools.pop()),
    bound("anthropic", (_, body) => (body.system = "Be brief.")),
    bound("anthropic", (history) => (history[2].content = "Shorter.")),
    bound("anthropic", (history) => history.splice(1, 2)),
    bound("converse", (_, { toolConfig }) => toolConfig.tools.push({})),
    bound("chat", (_, { tools }) => tools.push({}), { model: "anthropic/claude-sonnet-5.6" }),
  ].map((request) => ["thinking bound to another prefix", request]),
  ["gap in the thinking", bound("anthropic", (history) => dropThinking(history, 3))],
  ["thinking that returned", returned()],
  ["reasoning lost", bound("responses", (_, { tools }) => tools.push({}), { tools: [] })],
];

it.each(BROKEN)("the judge finds: %s", (rules, request) => {
  expect(judge(request)).toEqual([rules].flat());
});

it("every rule of the judge has such a request", () => {
  const folder = inProject("test/history/judge");
  const source = readdirSync(folder).map((file) => readFileSync(`${folder}/${file}`, "utf8"));
  const yields = source.join("\n").match(/\byield [^;{]*"/g);
  const rules = yields.flatMap((statement) => statement.match(/"[^"]+"/g).map((rule) => JSON.parse(rule)));
  expect(new Set(rules)).toEqual(new Set(BROKEN.flatMap(([broken]) => broken)));
});

it.each([
  ...Object.keys(MODELS).map((api) => [`a loop on ${api}`, on(api, [user("Go.", "pdf"), call(), answer()])]),
  ["a reference", on("anthropic", [ask, call(), result([reference])], { tools: TOOLS })],
  ["added tools", on("responses", [ask, added])],
  ["dropping the oldest thinking", bound("anthropic", (history) => dropThinking(history, 1, 3))],
  ["dropping the newest thinking", bound("converse", (history) => dropThinking(history, 5))],
  ["a further deferred tool", bound("anthropic", (_, { tools }) => tools.push({ name: "new", defer_loading: true }))],
  ["a cache mark", bound("anthropic", (history) => (history[1].content[1].cache_control = { type: "ephemeral" }))],
  ["new instructions on GPT", bound("responses", (_, body) => (body.instructions = "Be brief."), { tools: [] })],
  [
    "an edit after which all thinking goes",
    bound("anthropic", (history) => {
      dropThinking(history, 3, 5);
      history[2].content = "Shorter.";
    }),
  ],
])("the judge accepts %s", (_, request) => {
  expect(judge(request)).toEqual([]);
});

it("the judge tells what one request changed of the one before", () => {
  const before = { system: "Be brief.", tools: TOOLS, messages: ["a", "b"] };
  const changes = [
    { messages: ["a", "b", "c"] },
    { tools: [...TOOLS, {}] },
    { tools: TOOLS.toReversed() },
    { system: "Be long." },
    { messages: ["a"] },
  ].map((change) => changeBetween("anthropic", before, { ...before, ...change }));
  expect(changes).toEqual([undefined, "longer tools", "tools", "system", "history"]);
});
