import type { Tool } from "@modelcontextprotocol/client";
import type { ArgumentsResult } from "../../src/arguments/validate.js";
import { DEFAULT_LIMITS } from "../../src/base/limits.js";
import type { McpTool } from "../../src/base/mcp.js";
import { SEARCH_TOOL_NAME } from "../../src/base/wire-name.js";
import type { Provider } from "../../src/profile/profile.js";
import { listNames } from "../../src/search/reply.js";
import { searchTool } from "../../src/search/search-tool.js";
import { type ConvertedTool, convertTool } from "../../src/tool/convert.js";
import { decodeArguments } from "../../src/tool/decode.js";
import { parseTool } from "../../src/tool/parse.js";

/** The tool that calls what a search found. */
const CALL_TOOL_NAME = "tool_call";

/** Two tools that stand for all the others, for a host that lists only once. */
export class SearchPair {
  readonly #tools: ConvertedTool[];
  readonly #servers: string;

  constructor(servers: readonly string[], provider: Provider) {
    this.#servers = listNames(servers);
    this.#tools = [searchTool(servers, CALL_TOOL_NAME), CALL_TOOL].map((tool) =>
      convertTool(parseTool(tool, { override: {}, limits: DEFAULT_LIMITS }), provider),
    );
  }

  get listed(): Tool[] {
    return this.#tools.map(
      ({ source, definition, conversion }) =>
        ({ ...source, description: definition.description, inputSchema: conversion.schema }) as Tool,
    );
  }

  /** Gives nothing for a tool that is not one of the two. */
  decode(name: string, sent: unknown): ArgumentsResult | undefined {
    const tool = this.#tools.find((candidate) => candidate.name === name);
    return tool && decodeArguments(tool, sent);
  }

  /** The answer to a search. It has whole schemas, not cards, since the model gets to see nothing else of a tool. */
  describe(found: readonly Tool[]): string {
    if (found.length === 0) return `No tool matches. Try other words, or a server's name: ${this.#servers}.`;
    const lines = found.map(({ name, description, inputSchema }) => JSON.stringify({ name, description, inputSchema }));
    return [`Call these through ${CALL_TOOL_NAME}:`, ...lines].join("\n\n");
  }
}

const CALL_TOOL: McpTool = {
  name: CALL_TOOL_NAME,
  description: `Calls a tool that ${SEARCH_TOOL_NAME} found.`,
  inputSchema: {
    type: "object",
    properties: {
      name: { type: "string", description: "The tool's exact name." },
      arguments: { type: "object", description: "Its arguments, as its inputSchema says.", additionalProperties: true },
    },
    required: ["name"],
    // An argument that is written beside `arguments` would otherwise be lost, and the tool would run without it.
    additionalProperties: false,
  },
  annotations: { readOnlyHint: false, destructiveHint: true },
};
