// LangChain has no one way to mark a tool strict or to return an image: each chat model reads its own.

import type { ContentBlock } from "@langchain/core/messages";
import type { JsonObject } from "../../base/json.js";
import type { Api, Envelope, WireTool } from "../../profile/profile.js";
import { type Content, dataUrl, PDF_NAME } from "../../results/content.js";

/** How one of LangChain's chat models wants a tool and its result. */
export interface Adapter {
  extras(tool: WireTool): JsonObject;
  /** Where it is left out, media are named: the model would send their blocks as JSON text. */
  toBlock?(piece: Content): ContentBlock;
  /** The `model_provider` of its messages, where the API gives every finished response a stop reason. */
  alwaysEnds?: string;
}

const ANTHROPIC: Adapter = {
  alwaysEnds: "anthropic",
  extras: ({ strict }) => (strict ? { strict } : {}),
  toBlock: (piece) =>
    typeof piece === "string"
      ? { type: "text", text: piece }
      : { type: piece.image ? "image" : "file", mimeType: piece.mimeType, data: piece.data },
};

const OPENAI_CHAT: Adapter = {
  extras: (tool) => ({ providerToolDefinition: { type: "function", function: tool } }),
};

const OPENAI_RESPONSES: Adapter = {
  alwaysEnds: "openai",
  // It takes Chat's shape, and sends `strict: null` unless a `strict` stands outside. Null makes every property required.
  extras: (tool) => ({ providerToolDefinition: { type: "function", function: tool, strict: tool.strict } }),
  toBlock(piece) {
    if (typeof piece === "string") return { type: "input_text", text: piece };
    if (piece.image) return { type: "input_image", image_url: dataUrl(piece) };
    return { type: "input_file", filename: PDF_NAME, file_data: dataUrl(piece) };
  },
};

/** Goes by the shape that the profile gives a tool. */
export function adapterFor(envelope: Envelope<Api>, tool: WireTool): Adapter {
  const definition = envelope.define(tool) as JsonObject;
  if ("input_schema" in definition) return ANTHROPIC;
  if ("function" in definition) return OPENAI_CHAT;
  return "strict" in definition ? OPENAI_RESPONSES : { extras: () => ({}) };
}
