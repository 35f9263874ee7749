import { type Call, createToolset, type McpTool, type Outcome, type SearchCall, type ToolCall } from "toolwire";
import { anthropic } from "toolwire/providers";
import { execute, type Same, servers, tool } from "./fixtures.js";

type Server = "linear" | "github";

declare const byName: Record<string, McpTool[]>;
declare const frozen: { readonly linear: readonly McpTool[]; readonly github: readonly McpTool[] };
declare const stored: Call<Server>;
declare const foreign: Call<"slack">;

const message = { content: [] };
const plain = createToolset(servers, anthropic());
const searching = createToolset(servers, anthropic(), { search: {} });

// `call.server` is the keys of the record, and `execute` is never given a search or a refusal.
for (const toolset of [plain, searching, searching.fork(), createToolset(frozen, anthropic())]) {
  await toolset.dispatch(message, (call) => {
    true satisfies Same<typeof call, ToolCall<Server>>;
    true satisfies Same<typeof call.server, Server>;
    // @ts-expect-error: it is not a search.
    call satisfies SearchCall;
    return execute();
  });
}
await createToolset([tool], anthropic()).dispatch(message, (call) => {
  true satisfies Same<typeof call.server, undefined>;
  return execute();
});
await createToolset(byName, anthropic()).dispatch(message, (call) => {
  true satisfies Same<typeof call.server, string>;
  return execute();
});
for (const card of searching.search("issues")) card.server satisfies Server | undefined;

// Without search, `ok` is all that a program asks.
for (const call of plain.calls(message)) {
  if (call.ok) call.server satisfies Server;
  else call.error.message satisfies string;
}
for (const call of searching.calls(message)) {
  if (!call.ok) continue;
  // @ts-expect-error: a search has no server.
  call.server satisfies Server;
  if (call.search) call.arguments.query satisfies string;
  else call.server satisfies Server;
}

// A call can be stored, and passed back later.
for (const toolset of [plain, searching]) {
  const waiting: Call<Server>[] = toolset.calls(message);
  const outcome: Outcome<Call<Server>> = await toolset.run(stored, execute);
  toolset.reply([outcome, { call: stored, result: await execute() }, ...waiting.map((call) => ({ call }))]);
}
await plain.run(stored, (call) => {
  true satisfies Same<typeof call, ToolCall<Server>>;
  return execute();
});

// @ts-expect-error: another toolset's call.
await plain.run(foreign, execute);
// @ts-expect-error: another toolset's call.
plain.reply([{ call: foreign }]);
// @ts-expect-error: no such server.
plain.encode({ server: "slack", name: "post", arguments: {} });
// @ts-expect-error: `execute` must give a result.
await plain.dispatch(message, async () => {});
// @ts-expect-error: a profile is made by calling its function.
createToolset(servers, anthropic);
// @ts-expect-error: a misspelt option.
createToolset(servers, anthropic(), { search: { pined: ["list_issues"] } });
