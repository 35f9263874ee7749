// The server that the conformance suite's scenarios describe, on the MCP SDK, over stdio and in either revision.
import { setTimeout as delay } from "node:timers/promises";
import { CLIENT_CAPABILITIES_META_KEY, ProtocolError, Server } from "@modelcontextprotocol/server";
import { serveStdio } from "@modelcontextprotocol/server/stdio";

const PNG = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8DwHwAFBQIAX8jx0gAAAABJRU5ErkJggg==";
const WAV = "UklGRiYAAABXQVZFZm10IBAAAAABAAEAQB8AAAB9AAACABAAZGF0YQIAAAAAAA==";

const text = (value) => ({ type: "text", text: typeof value === "string" ? value : JSON.stringify(value) });
const image = { type: "image", data: PNG, mimeType: "image/png" };
const embedded = (uri) => ({ type: "resource", resource: { uri, mimeType: "text/plain", text: "Embedded." } });
const said = (value) => ({ content: [text(value)] });
const form = (properties, message = "Please fill this in.") => ({
  method: "elicitation/create",
  params: { message, requestedSchema: { type: "object", properties } },
});
const field = (name, type = "string") => form({ [name]: { type } });
const sampling = (prompt) => ({
  method: "sampling/createMessage",
  params: { messages: [{ role: "user", content: text(prompt) }], maxTokens: 100 },
});
const ROOTS = { method: "roots/list", params: {} };
const titled = (...values) => values.map((value) => ({ const: value, title: value.toUpperCase() }));

async function inSteps(values, step) {
  for (const value of values) await step(value).then(() => delay(50));
  return said("Done.");
}

const TOOLS = {
  test_simple_text: () => said("This is a simple text response for testing."),
  test_image_content: () => ({ content: [image] }),
  test_audio_content: () => ({ content: [{ type: "audio", data: WAV, mimeType: "audio/wav" }] }),
  test_embedded_resource: () => ({ content: [embedded("test://embedded-resource")] }),
  test_multiple_content_types: () => ({ content: [text("Mixed:"), image, embedded("test://mixed-content-resource")] }),
  test_error_handling: () => ({ ...said("This tool intentionally returns an error for testing"), isError: true }),
  test_tool_with_progress: (_, { notify, _meta: { progressToken } = {} }) =>
    inSteps([0, 50, 100], async (progress) => {
      if (progressToken !== undefined)
        await notify({ method: "notifications/progress", params: { progressToken, progress, total: 100 } });
    }),
};

const LEGACY_TOOLS = {
  test_tool_with_logging: (_, { log }) => inSteps(["started", "processing", "completed"], (data) => log("info", data)),
  test_sampling: async ({ prompt }, { send }) => said(await send(sampling(prompt))),
  test_elicitation: async ({ message }, { send }) =>
    said(await send(form({ username: { type: "string" }, email: { type: "string" } }, message))),
  test_elicitation_sep1034_defaults: async (_, { send }) =>
    said(
      await send(
        form({
          name: { type: "string", default: "John Doe" },
          age: { type: "integer", default: 30 },
          score: { type: "number", default: 95.5 },
          status: { type: "string", enum: ["active", "inactive", "pending"], default: "active" },
          verified: { type: "boolean", default: true },
        }),
      ),
    ),
  test_elicitation_sep1330_enums: async (_, { send }) =>
    said(
      await send(
        form({
          untitledSingle: { type: "string", enum: ["option1", "option2", "option3"] },
          titledSingle: { type: "string", oneOf: titled("value1", "value2", "value3") },
          legacyEnum: { type: "string", enum: ["opt1", "opt2", "opt3"], enumNames: ["One", "Two", "Three"] },
          untitledMulti: { type: "array", items: { type: "string", enum: ["option1", "option2", "option3"] } },
          titledMulti: { type: "array", items: { anyOf: titled("value1", "value2", "value3") } },
        }),
      ),
    ),
};

/** Asks each round's questions until they are answered. The state is the round's number. */
function asking(rounds, finish = () => said("state-ok")) {
  return (_, { inputResponses, requestState }) => {
    const state = requestState();
    if (state !== undefined && !/^\d$/.test(state)) throw new ProtocolError(-32602, "The state has been changed.");
    const at = Number(state ?? 0);
    const next = Object.keys(rounds[at]).every((key) => inputResponses?.[key]) ? at + 1 : at;
    return rounds[next]
      ? { resultType: "input_required", inputRequests: rounds[next], requestState: String(next) }
      : finish();
  };
}

const modernTools = (server) => ({
  test_input_required_result_elicitation: asking([{ user_name: field("name") }]),
  test_input_required_result_sampling: asking([{ capital_question: sampling("What is the capital of France?") }]),
  test_input_required_result_list_roots: asking([{ client_roots: ROOTS }]),
  test_input_required_result_request_state: asking([{ confirm: field("ok", "boolean") }]),
  test_input_required_result_tampered_state: asking([{ confirm: field("ok", "boolean") }]),
  test_input_required_result_multiple_inputs: asking([
    { user_name: field("name"), greeting: sampling("Generate a greeting"), client_roots: ROOTS },
  ]),
  test_input_required_result_multi_round: asking([{ step1: field("name") }, { step2: field("color") }]),
  test_input_required_result_capabilities: (args, context) =>
    asking([
      context.envelope[CLIENT_CAPABILITIES_META_KEY].elicitation ? { name: field("name") } : { hi: sampling("Hi") },
    ])(args, context),
  test_missing_capability: asking([{ hi: sampling("Hi") }]),
  test_streaming_elicitation: asking([{ name: field("name") }]),
  test_logging_tool: (_, { log }) => log("info", "Logged.").then(() => said("Done.")),
  test_trigger_tool_change() {
    added.push(`test_added_${added.length}`);
    return server.sendToolListChanged().then(() => said("Done."));
  },
  test_trigger_prompt_change: () => server.sendPromptListChanged().then(() => said("Done.")),
});
const added = [];

const messages = (...blocks) => ({ messages: blocks.map((content) => ({ role: "user", content })) });
const PROMPTS = {
  test_simple_prompt: () => messages(text("This is a simple prompt for testing.")),
  test_prompt_with_arguments: ({ arg1, arg2 }) =>
    messages(text(`Prompt with arguments: arg1='${arg1}', arg2='${arg2}'`)),
  test_prompt_with_embedded_resource: ({ resourceUri }) => messages(embedded(resourceUri), text("Process it.")),
  test_prompt_with_image: () => messages(image, text("Analyze it.")),
  test_input_required_result_prompt: asking([{ user_context: field("context") }], () => messages(text("Thanks."))),
};
const RESOURCES = {
  "test://static-text": { mimeType: "text/plain", text: "This is the content of the static text resource." },
  "test://static-binary": { mimeType: "image/png", blob: PNG },
  "test://watched-resource": { mimeType: "text/plain", text: "Watched." },
};
const ARGUMENTS = {
  test_sampling: ["prompt"],
  test_elicitation: ["message"],
  test_prompt_with_arguments: ["arg1", "arg2"],
  test_prompt_with_embedded_resource: ["resourceUri"],
};

function toolNamed(name) {
  const required = ARGUMENTS[name] ?? [];
  const properties = Object.fromEntries(required.map((key) => [key, { type: "string" }]));
  return { name, description: name, inputSchema: { type: "object", properties, required } };
}

function read({ uri }) {
  const [, id] = /^test:\/\/template\/(\w+)\/data$/.exec(uri) ?? [];
  const content = id ? { mimeType: "application/json", text: JSON.stringify({ id }) } : RESOURCES[uri];
  if (!content) throw new ProtocolError(-32602, "Resource not found", { uri });
  return { contents: [{ uri, ...content }] };
}

serveStdio(({ era }) => {
  const lists = { tools: { listChanged: true }, prompts: { listChanged: true }, resources: { subscribe: true } };
  const server = new Server(
    { name: "conformance", version: "1" },
    { capabilities: { ...lists, logging: {}, completions: {} } },
  );
  const tools = { ...TOOLS, ...(era === "modern" ? modernTools(server) : LEGACY_TOOLS) };
  const handlers = {
    "tools/list": () => ({ tools: [...Object.keys(tools), ...added].map(toolNamed) }),
    "tools/call": ({ name, arguments: args }, context) => tools[name](args, context),
    "prompts/list": () => ({
      prompts: Object.keys(PROMPTS).map((name) => ({
        name,
        description: name,
        arguments: ARGUMENTS[name]?.map((key) => ({ name: key, required: true })),
      })),
    }),
    "prompts/get": ({ name, arguments: args }, context) => PROMPTS[name](args, context),
    "resources/list": () => ({
      resources: Object.keys(RESOURCES).map((uri) => ({ uri, name: uri, description: uri })),
    }),
    "resources/templates/list": () => ({
      resourceTemplates: [{ uriTemplate: "test://template/{id}/data", name: "data" }],
    }),
    "resources/read": read,
    "resources/subscribe": () => ({}),
    "resources/unsubscribe": () => ({}),
    "completion/complete": () => ({ completion: { values: ["paris", "park"] } }),
  };
  for (const [method, handle] of Object.entries(handlers))
    server.setRequestHandler(method, ({ params }, { mcpReq }) => handle(params, mcpReq));
  return server;
});
