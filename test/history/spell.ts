// Writes a scripted conversation as each API stores it. All that only its own provider can read holds the word SECRET.
import { PNG } from "../support/images.js";

export const PDF = btoa("%PDF-1.4 a report");
const URLS = { image: `data:image/png;base64,${PNG}`, pdf: `data:application/pdf;base64,${PDF}` };
const bytesOf = (data) => Uint8Array.from(Buffer.from(data, "base64"));
const json = (args) => (typeof args === "string" ? args : JSON.stringify(args));
const flagged = ({ text, isError }) => (isError ? `Error: ${text}` : text);
const some = (condition, ...items) => (condition ? items : []);

const responsesMedia = (media) =>
  media === "image"
    ? { type: "input_image", image_url: URLS.image, detail: "auto" }
    : { type: "input_file", filename: "q3 report.pdf", file_data: URLS.pdf };
const anthropicMedia = (media) => ({
  type: media === "image" ? "image" : "document",
  source: {
    type: "base64",
    media_type: media === "image" ? "image/png" : "application/pdf",
    data: media === "image" ? PNG : PDF,
  },
});
const geminiMedia = (media) => ({
  inlineData: media === "image" ? { mimeType: "image/png", data: PNG } : { mimeType: "application/pdf", data: PDF },
});
const converseMedia = (media, name) =>
  media === "image"
    ? { image: { format: "png", source: { bytes: bytesOf(PNG) } } }
    : { document: { format: "pdf", name, source: { bytes: bytesOf(PDF) } } };

/** For each API, the entries of a `system`, `user`, `model` or `results` step. `at` is the step's place. */
const SPELLINGS = {
  responses: {
    system: ({ text }) => [{ role: "developer", content: text }],
    user: ({ text, media }) => [
      { role: "user", content: media ? [{ type: "input_text", text }, responsesMedia(media)] : text },
    ],
    model: ({ text, thinks, searches, calls = [] }, at) => [
      ...some(thinks, { type: "reasoning", id: `rs_${at}`, summary: [], encrypted_content: "SECRET" }),
      ...some(searches, { type: "web_search_call", id: `ws_${at}`, status: "completed", action: { query: "SECRET" } }),
      ...some(text !== undefined, {
        type: "message",
        id: `msg_${at}`,
        role: "assistant",
        status: "completed",
        content: [
          { type: "output_text", text, annotations: some(searches, { type: "url_citation", title: "SECRET" }) },
        ],
      }),
      ...calls.map(({ id, name, args }, nth) => ({
        type: "function_call",
        id: `fc_${at}_${nth}`,
        call_id: id,
        name,
        arguments: json(args),
      })),
    ],
    results: ({ results }) =>
      results.map((result) => ({
        type: "function_call_output",
        call_id: result.id,
        output: result.media
          ? [{ type: "input_text", text: flagged(result) }, responsesMedia(result.media)]
          : flagged(result),
      })),
  },
  chat: {
    system: ({ text }) => [{ role: "system", content: text }],
    user({ text, media }) {
      const part =
        media === "image"
          ? { type: "image_url", image_url: { url: URLS.image } }
          : { type: "file", file: { filename: "a.pdf", file_data: URLS.pdf } };
      return [{ role: "user", content: media ? [{ type: "text", text }, part] : text }];
    },
    model: ({ text = null, thinks, isBare, calls = [] }) => [
      {
        role: "assistant",
        content: text,
        ...(!isBare && { refusal: null }),
        ...(thinks && { reasoning_content: "SECRET" }),
        ...(calls.length > 0 && {
          tool_calls: calls.map(({ id, name, args }) => ({
            id,
            type: "function",
            function: { name, arguments: json(args) },
          })),
        }),
      },
    ],
    results: ({ results }) =>
      results.map((result) => ({ role: "tool", tool_call_id: result.id, content: flagged(result) })),
  },
  anthropic: {
    system: () => [],
    user: ({ text, media }) => [
      { role: "user", content: media ? [{ type: "text", text }, anthropicMedia(media)] : text },
    ],
    model: ({ text, thinks, searches, calls = [] }, at) => [
      {
        role: "assistant",
        content: [
          ...some(thinks, { type: "thinking", thinking: "SECRET", signature: "SECRET" }),
          ...some(
            searches,
            { type: "server_tool_use", id: `srvtoolu_${at}`, name: "web_search", input: { query: "SECRET" } },
            { type: "web_search_tool_result", tool_use_id: `srvtoolu_${at}`, content: [] },
          ),
          ...some(text !== undefined, { type: "text", text, citations: searches ? [{ cited_text: "SECRET" }] : null }),
          ...calls.map(({ id, name, args }) => ({ type: "tool_use", id, name, input: args })),
        ],
      },
    ],
    results: ({ results }) => [
      {
        role: "user",
        content: results.map(({ id, text, isError, media }) => ({
          type: "tool_result",
          tool_use_id: id,
          content: media ? [{ type: "text", text }, anthropicMedia(media)] : text,
          ...(isError && { is_error: true }),
        })),
      },
    ],
  },
  gemini: {
    system: () => [],
    user: ({ text, media }) => [{ role: "user", parts: [{ text }, ...some(media, geminiMedia(media))] }],
    model: ({ text, thinks, searches, calls = [] }) => [
      {
        role: "model",
        parts: [
          ...some(thinks, { text: "SECRET", thought: true }),
          ...some(searches, { toolCall: { toolType: "GOOGLE_SEARCH_WEB", args: { query: "SECRET" } } }),
          ...some(text !== undefined, { text }),
          ...calls.map(({ id, name, args }, nth) => ({
            functionCall: { ...(id && { id }), name, args },
            ...(nth === 0 && { thoughtSignature: "SECRET" }),
          })),
        ],
      },
    ],
    results: ({ results }) => [
      {
        role: "user",
        parts: results.map(({ id, name, text, isError, media }) => ({
          functionResponse: {
            ...(id && { id }),
            name,
            response: { [isError ? "error" : "output"]: text },
            ...(media && { parts: [geminiMedia(media)] }),
          },
        })),
      },
    ],
  },
  converse: {
    system: () => [],
    user: ({ text, media }, at) => [
      { role: "user", content: [{ text }, ...some(media, converseMedia(media, `report ${at}`))] },
    ],
    model: ({ text, thinks, calls = [] }) => [
      {
        role: "assistant",
        content: [
          ...some(thinks, { reasoningContent: { reasoningText: { text: "SECRET", signature: "SECRET" } } }),
          ...some(text !== undefined, { text }),
          ...calls.map(({ id, name, args }) => ({ toolUse: { toolUseId: id, name, input: args } })),
        ],
      },
    ],
    results: ({ results }, at) => [
      {
        role: "user",
        content: results.map(({ id, text, isError, media }, nth) => ({
          toolResult: {
            toolUseId: id,
            content: [{ text }, ...some(media, converseMedia(media, `result ${at} ${nth}`))],
            ...(isError && { status: "error" }),
          },
        })),
      },
    ],
  },
};

/** The entries of each step, apart. */
export const spellSteps = (api, steps) => steps.map((step, at) => SPELLINGS[api][step.kind](step, at));
export const spell = (api, steps) => spellSteps(api, steps).flat();

export const user = (text, media?) => ({ kind: "user", text, media });
export const says = (text, rest = {}) => ({ kind: "model", text, ...rest });
export const calls = (...list) => ({ kind: "model", calls: list });
export const results = (...list) => ({ kind: "results", results: list });
