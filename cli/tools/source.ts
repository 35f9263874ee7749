import type { ClientCapabilities } from "@modelcontextprotocol/client";
import type { JsonObject } from "../../src/base/json.js";
import type { McpResult, McpTool } from "../../src/base/mcp.js";
import { toNote } from "../../src/base/notes.js";
import { quote } from "../../src/base/text.js";
import { callToolOn, listToolsOf } from "../../src/mcp/client.js";
import type { ValuesOf } from "../command/command.js";
import type { Terminal } from "../command/terminal.js";
import { readToolsFile } from "../input/files.js";
import { REMOTE_FLAGS, REMOTE_HELP, remoteFrom } from "../remote/flags.js";
import { launchOf } from "../stdio/child.js";
import { Connection } from "./connection.js";

/** The flags that say where the tools come from. */
export const SOURCE_FLAGS = { tools: { type: "string" }, ...REMOTE_FLAGS } as const;

/** Their paragraph in a command's help. */
export const SOURCE_HELP = `SOURCE is one of:
  --tools FILE      a tools/list result, a provider's request, or just the tools; "-" is stdin
  -- COMMAND …      a stdio server
${REMOTE_HELP}`;

/** The values of `SOURCE_FLAGS`, and the command after `--`. */
export type Source = ValuesOf<typeof SOURCE_FLAGS> & { server: string[] | undefined };

/** Why these flags do not name one source, if they do not. */
export function faultOf({ tools, url, "url-env": urlName, server }: Source): string | undefined {
  const given = [tools, url ?? urlName, server].filter((source) => source !== undefined).length;
  if (given === 0) return "Say where the tools come from: --tools FILE, --url URL or -- COMMAND.";
  return given > 1 ? "Give only one of --tools, --url and -- COMMAND." : undefined;
}

/** It has no time limit, since a person at a shell can give up when they like. */
type CallTool = (tool: McpTool, args: JsonObject) => Promise<McpResult>;

interface Listed {
  tools: unknown[];
  /** Missing where the tools come from a file. */
  callTool?: CallTool;
  /** The first line on the server's stdout that was no message. */
  strayLine?: string | undefined;
}

/** Gets the tools, and keeps their server connected, if they have one, for as long as `use` takes. */
export async function withTools<Result>(
  source: Source,
  terminal: Terminal,
  use: (listed: Listed) => Result | Promise<Result>,
  capabilities: ClientCapabilities = {},
  secondsToList = 60,
): Promise<Result> {
  const fault = faultOf(source);
  if (fault) throw new Error(fault);
  const { tools: file, server = [] } = source;
  const remote = remoteFrom(source);
  if (file !== undefined) return use({ tools: await readToolsFile(file, terminal) });

  const connection = new Connection(remote ?? launchOf(server), terminal, capabilities);
  const timeout = Math.ceil(secondsToList * 1000);
  const deadline = { timeout, signal: AbortSignal.timeout(timeout) };
  const explainDelay = (error: unknown): string =>
    deadline.signal.aborted ? `it timed out after ${secondsToList} s.` : connection.explain(error);
  const { client } = connection;
  let wasAskedForRoots = false;
  if (capabilities.roots) {
    client.setRequestHandler("roots/list", () => {
      wasAskedForRoots = true;
      return { roots: [] };
    });
  }
  try {
    await connection.open(deadline).catch((error: unknown) => {
      const what = remote ? `connect to ${new URL(remote.url).host}` : `start the server ${quote(server[0] ?? "")}`;
      throw new Error(`Cannot ${what}: ${explainDelay(error)}`);
    });
    const timed = { request: (request: never, schema: never) => client.request(request, schema, deadline) };
    let listing = await listToolsOf(timed, explainDelay);
    // A server may add tools once it knows the roots, and that answer may have crossed the list.
    if (wasAskedForRoots && !listing.isPartial) listing = await listToolsOf(timed, explainDelay);
    const { tools, isPartial, problem } = listing;
    if (isPartial) throw new Error(problem?.message);
    if (problem) terminal.note(toNote(undefined, "*", problem));
    const callTool: CallTool = (tool, args) =>
      callToolOn(client, tool, args, { timeout: Infinity }).catch((error: unknown) => {
        throw new Error(connection.explain(error));
      });
    return await use({ tools, callTool, strayLine: connection.strayLine });
  } finally {
    await connection.close();
  }
}

/** Gets the tools, and disconnects. */
export function loadTools(source: Source, terminal: Terminal): Promise<unknown[]> {
  return withTools(source, terminal, ({ tools }) => tools);
}
