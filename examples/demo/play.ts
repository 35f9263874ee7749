import { Client, type Tool } from "@modelcontextprotocol/client";
import { createToolset } from "toolwire";
import { openaiResponses } from "toolwire/providers";
import type { Scene } from "./scenes.js";
import { startTracker } from "./tracker.js";
import { checkPullRequest } from "./tracker-tools.js";

type Arguments = Record<string, unknown>;

/** What stands between the model and the server. */
interface Glue {
  tools: { name: string; parameters: Arguments }[];
  /** Takes a call as the model wrote it, and gives the text that the model reads. */
  answer(name: string, args: Arguments): Promise<string>;
}

export interface Take {
  /** The tool's parameters, as the provider gets them. */
  schema: Arguments;
  attempts: { wrote: Arguments; serverGot: object | undefined; cameBack: string }[];
  /** The log of the job that runs after the conversation. */
  later: string[];
}

/** The usual glue: schemas go out as they are, and so do the calls that come back. */
function byHand(client: Client, tools: Tool[], dropsNulls = false): Glue {
  return {
    tools: tools.map(({ name, inputSchema }) => ({ name, parameters: inputSchema })),
    async answer(name, args) {
      const kept = Object.entries(args).filter(([, value]) => !(dropsNulls && value === null));
      const { content, isError } = await client.callTool({ name, arguments: Object.fromEntries(kept) });
      return (isError ? "Error: " : "") + content.map((block) => (block.type === "text" ? block.text : "")).join("\n");
    },
  };
}

function throughToolwire(client: Client, tools: Tool[]): Glue {
  const overrides = { create_pull_request: { check: checkPullRequest } };
  const toolset = createToolset(tools, openaiResponses(), { overrides });
  return {
    tools: toolset.tools,
    async answer(name, args) {
      const response = { output: [{ type: "function_call", call_id: "1", name, arguments: JSON.stringify(args) }] };
      const { items } = await toolset.step(response, (call) =>
        client.callTool({ name: call.name, arguments: call.arguments }),
      );
      return items.flatMap((item) => ("output" in item ? [item.output] : [])).join("\n");
    },
  };
}

/** Plays one side of a scene against a tracker of its own, and records what happened. */
export async function play(scene: Scene, side: "without" | "with"): Promise<Take> {
  const tracker = await startTracker();
  const client = new Client({ name: "demo", version: "1.0.0" });
  await client.connect(tracker.transport);
  try {
    const { tools } = await client.listTools();
    const glue = side === "with" ? throughToolwire(client, tools) : byHand(client, tools, scene.dropsNulls);
    const attempt = async (wrote: Arguments) => {
      const cameBack = await glue.answer(scene.tool, wrote);
      return { wrote, serverGot: tracker.received.pop(), cameBack };
    };

    const first = await attempt((side === "with" && scene.writesWithToolwire) || scene.writes);
    const retries = scene.retry && first.cameBack.startsWith("Error:") ? [await attempt(scene.retry)] : [];
    return {
      schema: glue.tools.find(({ name }) => name === scene.tool)?.parameters ?? {},
      attempts: [first, ...retries],
      later: tracker.openPullRequests(),
    };
  } finally {
    await client.close();
  }
}
