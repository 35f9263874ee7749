// Each API's request in one shape, so that a rule is written once.

export const listOf = (content) => (typeof content === "string" ? [{ type: "text", text: content }] : (content ?? []));
export const ofKind = (blocks, kind) => blocks.filter((block) => block.kind === kind);

function parsed(text) {
  try {
    return typeof text === "string" ? JSON.parse(text) : undefined;
  } catch {
    return undefined;
  }
}

/** `data` is base64, or bytes on Converse. A link or an uploaded file has none. */
const media = (form, type?, data?) => ({ kind: "media", form, type, data });
const formOf = (type = "") => /^(image|audio|video)\//.exec(type)?.[1] ?? "document";

function mediaAt(form, url = "") {
  const head = /^data:([^;,]*);base64,/.exec(url);
  if (head) return media(form, head[1], url.slice(head[0].length));
  return media(form, /\.mp3$/.test(url) ? "audio/mpeg" : undefined);
}

function openaiPart(part) {
  if (/text$/.test(part.type)) return { kind: "text", text: part.text };
  if (part.type === "input_image") return mediaAt("image", part.image_url);
  if (part.type === "image_url") return mediaAt("image", part.image_url.url);
  if (part.type === "input_file") return mediaAt("document", part.file_data ?? part.file_url);
  if (part.type === "file") return mediaAt("document", part.file.file_data);
  return part.type === "input_audio" ? media("audio") : { kind: "unknown" };
}

function responsesItem(item) {
  const { type, call_id: id, caller } = item;
  const isClient = item.execution === "client";
  if (type === "function_call") return { kind: "call", id, name: item.name, args: parsed(item.arguments), caller };
  if (type === "function_call_output") return { kind: "result", id, inner: read(item.output, openaiPart), caller };
  if (type === "tool_search_call" && isClient) return { kind: "call", id, name: "tool_search", args: item.arguments };
  if (type === "tool_search_output" && isClient) return { kind: "result", id, inner: [] };
  if (type === "reasoning") return { kind: "reasoning", signature: item.encrypted_content };
  return { kind: type === "additional_tools" ? "tools" : "unknown" };
}

function anthropicBlock(block) {
  const { type, id, source, caller } = block;
  if (type === "text") return { kind: "text", text: block.text };
  if (type === "tool_use") return { kind: "call", id, name: block.name, args: block.input, caller };
  if (type === "tool_result") {
    const inner = block.content === "" ? [] : read(block.content, anthropicBlock);
    return { kind: "result", id: block.tool_use_id, inner, isError: block.is_error || block.status === "failed" };
  }
  if (type === "tool_reference") return { kind: "reference", name: block.tool_name };
  if (type === "thinking") return { kind: "reasoning", text: block.thinking, signature: block.signature };
  if (type === "redacted_thinking") return { kind: "reasoning", signature: block.data };
  if (type !== "image" && type !== "document") return { kind: "unknown" };
  return media(type, source.media_type, source.type === "base64" ? source.data : undefined);
}

const camelCased = (object) =>
  Object.fromEntries(
    Object.entries(object).map(([key, value]) => [key.replace(/_(.)/g, (_, first) => first.toUpperCase()), value]),
  );

function geminiPart(given) {
  const { functionCall: call, functionResponse: result, thoughtSignature: signature, ...part } = camelCased(given);
  if (call) return { kind: "call", id: call.id, name: call.name, args: call.args ?? {}, signature };
  if (result) {
    const { id, name, response, parts } = result;
    const inner = [{ kind: "text", text: response?.output ?? response?.error }, ...read(parts, geminiPart)];
    return { kind: "result", id, name, response, inner, isError: !!response?.error };
  }
  const { mimeType, data } = camelCased(part.inlineData ?? part.fileData ?? {});
  if (mimeType) return media(formOf(mimeType), mimeType, data);
  return { kind: part.thought ? "reasoning" : "text" in part ? "text" : "unknown", text: part.text, signature };
}

function converseBlock(block) {
  const { toolUse: call, toolResult: result, reasoningContent: reasoning, text } = block;
  if (call?.type === "server_tool_use" || result?.type) return { kind: "unknown" };
  if (call) return { kind: "call", id: call.toolUseId, name: call.name, args: call.input };
  if (result) {
    const inner = read(result.content, converseBlock);
    return { kind: "result", id: result.toolUseId, inner, isError: result.status === "error" };
  }
  if (reasoning) return { kind: "reasoning", signature: reasoning.redactedContent, ...reasoning.reasoningText };
  const form = ["image", "document", "video"].find((key) => key in block);
  if (!form) return { kind: text === undefined ? "unknown" : "text", text };
  const { format, name, source } = block[form];
  return { ...media(form, `${format === "pdf" ? "application" : form}/${format}`, source.bytes), name, source };
}

function interactionsItem({ type, text, mime_type, data }) {
  return type === "text" ? { kind: "text", text } : media(type, mime_type, data);
}

function interactionsStep(step) {
  const { type, id, call_id, name, signature } = step;
  if (type === "function_call") return { kind: "call", id, name, args: step.arguments };
  if (type === "function_result")
    return { kind: "result", id: call_id, name, inner: read(step.result, interactionsItem) };
  return { kind: type === "thought" ? "reasoning" : "unknown", signature };
}

/** A block keeps what it was read from, as `raw`. */
const read = (content, reader) => listOf(content).map((raw) => ({ ...reader(raw), raw }));

const TURNS = {
  responses(item) {
    if (item.role && item.type !== "additional_tools") return [item.role, read(item.content, openaiPart)];
    const blocks = read([item], responsesItem);
    return [item.role ?? (/_output$/.test(item.type) && item.execution !== "server" ? "user" : "model"), blocks];
  },
  chat(entry) {
    const { role, content, tool_calls, tool_call_id: id, reasoning_details } = entry;
    if (role === "tool") return ["user", [{ kind: "result", id, inner: read(content, openaiPart), raw: entry }]];
    const thoughts = read(reasoning_details, ({ text, signature, data }) => ({
      kind: "reasoning",
      text,
      signature: signature ?? data,
    }));
    const calls = read(tool_calls, ({ id, function: called, extra_content }) => ({
      kind: "call",
      id,
      name: called?.name,
      args: parsed(called?.arguments),
      signature: extra_content?.google?.thought_signature,
    }));
    return [role, [...thoughts, ...read(content, openaiPart), ...calls]];
  },
  anthropic: ({ role, content }) => [role, read(content, anthropicBlock)],
  gemini: ({ role = "user", parts }) => [role, read(parts, geminiPart)],
  converse: ({ role, content }) => [role, read(content, converseBlock)],
  interactions(step) {
    const role = step.type === "user_input" || step.type === "function_result" ? "user" : "model";
    const isMessage = step.type === "user_input" || step.type === "model_output";
    return [role, isMessage ? read(step.content, interactionsItem) : read([step], interactionsStep)];
  },
  ollama(entry) {
    const { role, content, images, tool_calls, tool_call_id: id, tool_name: name } = entry;
    // An image is bare base64, whose type the server finds out.
    const said = [...read(content || [], openaiPart), ...read(images, (data) => media("image", "", data))];
    if (role === "tool") return ["user", [{ kind: "result", id, name, inner: said, raw: entry }]];
    const calls = read(tool_calls, ({ id, function: { name, arguments: args } }) => ({ kind: "call", id, name, args }));
    return [role, [...said, ...calls]];
  },
};

export const HISTORY_KEY = {
  responses: "input",
  chat: "messages",
  anthropic: "messages",
  gemini: "contents",
  converse: "messages",
  interactions: "input",
  ollama: "messages",
};

export function historyIn(api, request) {
  const history = request[HISTORY_KEY[api]];
  return typeof history === "string" ? [{ role: "user", content: history }] : history;
}

export const toolsIn = (request) =>
  [request.toolConfig?.tools ?? request.tools ?? []].flat().flatMap((tool) => tool.functionDeclarations ?? [tool]);

/** A long conversation freezes its entries, so that each is read once. */
const known = Object.fromEntries(Object.keys(TURNS).map((api) => [api, new WeakMap()]));

function turnOf(api, entry) {
  const [role, blocks] = TURNS[api](entry);
  const withInner = blocks.flatMap((block) => [block, ...(block.inner ?? [])]);
  const turn = { role: role === "assistant" ? "model" : role, blocks, withInner, entry };
  if (Object.isFrozen(entry)) known[api].set(entry, turn);
  return turn;
}

/**
 * Each entry as `{ role, blocks, entry }`. A block's `kind` is `call`, `result`, `text`, `media`, `reasoning`,
 * `reference`, `tools` or `unknown`.
 */
export const turnsOf = (api, history) => history.map((entry) => known[api].get(entry) ?? turnOf(api, entry));

/** With those inside results. */
export const everyBlock = (turns) => [].concat(...turns.map(({ withInner }) => withInner));
