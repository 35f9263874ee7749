import type Anthropic from "@anthropic-ai/sdk";
import type { Client } from "@modelcontextprotocol/client";
import type { Client as ClientV1 } from "@modelcontextprotocol/sdk/client/index.js";
import type OpenAI from "openai";
import { createToolset, type Pending, type Toolset } from "toolwire";
import { connectToolset } from "toolwire/mcp";
import { type AnthropicMessages, anthropic, type OpenAIResponses, openaiResponses } from "toolwire/providers";
import { execute, model, type Same, servers } from "./fixtures.js";

declare const claude: Anthropic;
declare const openai: OpenAI;
declare const messages: Anthropic.MessageParam[];
declare const input: OpenAI.Responses.ResponseInput;
declare const saved: string;
declare const linear: Client;
declare const theirs: ClientV1;

// A turn waits, and its items fit the history however `pending` came back.
const toolset = createToolset(servers, anthropic(), { needsApproval: (call) => call.name.startsWith("delete") });
const step = await toolset.step(await claude.messages.create({ model, max_tokens: 1, messages }), execute);
if (step.status === "waiting") {
  const { server } = step.pending.calls[0] ?? { server: "linear" };
  true satisfies Same<typeof server, "linear" | "github">;
  for (const pending of [step.pending, JSON.parse(saved) as Pending]) {
    messages.push(
      ...(await toolset.resume(pending, [true, { reason: "No." }, { arguments: {} }, undefined], execute)).items,
    );
  }
  messages.push(...(await toolset.resume(JSON.parse(saved), [false], execute)).items);
  // @ts-expect-error Text is no decision.
  await toolset.resume(step.pending, ["yes"], execute);
} else true satisfies Same<typeof step.pending, undefined>;

// A fork has the types of its own profile.
const forGpt = toolset.fork({ profile: openaiResponses() });
forGpt satisfies Toolset<OpenAIResponses, "linear" | "github", undefined>;
toolset.fork({ allow: ["*"] }) satisfies Toolset<AnthropicMessages, "linear" | "github", undefined>;
// @ts-expect-error Only a connected toolset has clients.
toolset.fork({ clients: { linear } });

const connected = await connectToolset({ linear }, anthropic(), { onChange: ({ added }) => added.length });
const mine = connected.fork({ clients: { linear: theirs }, profile: openaiResponses() });
await openai.responses.create({ model, input, tools: mine.tools });
input.push(...(await mine.resume(JSON.parse(saved), [true], { concurrency: 2 })).items);

// The sandbox, additional tools and read_result show in the types only where they are asked for.
const long = createToolset(servers, openaiResponses(), {
  search: {},
  programmatic: ["*"],
  readResult: { store: new Map() },
});
const response = await openai.responses.create({ model, input, tools: long.tools });
const { items, outcomes } = await long.step(response, (call) => execute().finally(() => servers[call.server]));
input.push(...items);
long.reply(outcomes).filter(({ type }) => type === "additional_tools");
long.tools.filter(({ type }) => type === "programmatic_tool_calling");
true satisfies Same<(typeof forGpt.tools)[number]["type"], "function">;
true satisfies Same<ReturnType<typeof forGpt.reply>[number]["type"], "function_call_output">;

const sandboxed = long.fork({ profile: anthropic() });
const { container } = await sandboxed.step(await claude.messages.create({ model, max_tokens: 1, messages }), execute);
await claude.messages.create({ model, max_tokens: 1, messages, tools: sandboxed.tools, container: container ?? null });
