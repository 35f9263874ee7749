import type { ClientCapabilities } from "@modelcontextprotocol/client";
import { messageOf } from "../../src/base/text.js";
import { hasName } from "../../src/tool/parse.js";
import type { Terminal } from "../command/terminal.js";
import { SOURCE_FLAGS, SOURCE_HELP, type Source, withTools } from "./source.js";

/** The flags of a command that judges a server's tools, and their lines in its help. */
export const SURVEY_FLAGS = { ...SOURCE_FLAGS, timeout: { type: "string" } } as const;
export const SURVEY_HELP = `  --timeout SECONDS how long a server may take to start and list its tools; 60 by default

${SOURCE_HELP}`;

const EVERY_CAPABILITY: ClientCapabilities = {
  roots: { listChanged: true },
  sampling: { tools: {} },
  elicitation: { form: {}, url: {} },
  tasks: { requests: { sampling: { createMessage: {} }, elicitation: { create: {} } } },
  extensions: { "io.modelcontextprotocol/ui": { mimeTypes: ["text/html;profile=mcp-app"] } },
};

/**
 * Every tool that some host would be offered, and the first line on the server's stdout that was no message. A server
 * lists tools according to its client, so it is asked by one with every capability, and then by one with none.
 */
export async function surveyTools(source: Source & { timeout?: string | undefined }, terminal: Terminal) {
  const seconds = Number(source.timeout ?? 60);
  if (!(seconds > 0 && seconds <= 86_400)) throw new Error("--timeout takes seconds: more than 0, and a day at most.");
  const list = (capabilities: ClientCapabilities) =>
    withTools(source, terminal, (listed) => listed, capabilities, seconds);
  const { tools, strayLine } = await list(EVERY_CAPABILITY);
  if (source.tools !== undefined) return { tools, strayLine };
  const names = new Set(tools.filter(hasName).map(({ name }) => name));
  const plain = await list({}).catch((error) => {
    terminal.warn(`A client with no capabilities gets no tools. ${messageOf(error)}`);
    return undefined;
  });
  const further = plain?.tools.filter((tool) => hasName(tool) && !names.has(tool.name)) ?? [];
  return { tools: [...tools, ...further], strayLine: strayLine ?? plain?.strayLine };
}
