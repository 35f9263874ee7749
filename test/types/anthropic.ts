import type Anthropic from "@anthropic-ai/sdk";
import { adaptTool, createToolset } from "toolwire";
import { anthropic, openaiChat } from "toolwire/providers";
import { execute, model, servers, tool } from "./fixtures.js";

declare const claude: Anthropic;
declare const messages: Anthropic.MessageParam[];
declare const betaMessages: Anthropic.Beta.BetaMessageParam[];

for (const profile of [anthropic(), anthropic({ strict: true })]) {
  adaptTool(tool, profile).definition satisfies Anthropic.Tool | undefined;
  adaptTool(tool, profile).definition satisfies Anthropic.Beta.BetaTool | undefined;

  const toolset = createToolset(servers, profile);
  const request = { model, max_tokens: 1, messages, tools: toolset.tools };
  const message = await claude.messages.create(request);
  messages.push({ role: "assistant", content: message.content }, ...(await toolset.dispatch(message, execute)));
  messages.push(...toolset.reply(toolset.calls(message).map((call) => ({ call }))));
  toolset.calls(await claude.messages.stream(request).finalMessage());
  messages.push(...(await toolset.step(message, execute)).items);
  messages.push(...(await toolset.step(await claude.messages.stream(request).finalMessage(), execute)).items);
  await claude.messages.create({ ...request, tool_choice: toolset.choice({ server: "linear", name: "save_issue" }) });
  await claude.messages.countTokens({ model, messages, tools: toolset.tools });

  const betaRequest = { ...request, messages: betaMessages };
  betaMessages.push(...(await toolset.dispatch(await claude.beta.messages.create(betaRequest), execute)));
  betaMessages.push(...(await toolset.step(await claude.beta.messages.create(betaRequest), execute)).items);
  await claude.beta.messages.create({ ...betaRequest, tool_choice: toolset.choice("none") });
  toolset.calls(await claude.beta.messages.stream(betaRequest).finalMessage());

  for (const searching of [
    createToolset(servers, profile, { search: {} }),
    createToolset(servers, profile, { search: { native: true } }),
  ]) {
    const { tools } = searching;
    const replies = await searching.dispatch(await claude.messages.create({ ...request, tools }), execute);
    messages.push(...replies);
    await claude.beta.messages.create({ ...betaRequest, messages: replies, tools });
    for (const entry of tools) entry.defer_loading satisfies Anthropic.Tool["defer_loading"];
    for (const block of replies.flatMap(({ content }) => content).flatMap(({ content }) => content)) {
      if (block.type === "tool_reference") block satisfies Anthropic.ToolReferenceBlockParam;
    }
  }

  // @ts-expect-error: the model's turn is among the items.
  (await toolset.step(message, execute)).items satisfies { role: "user" }[];
  // @ts-expect-error: no such server.
  toolset.choice({ server: "jira", name: "save_issue" });
  // @ts-expect-error: a stream, not its final message.
  toolset.calls(claude.messages.stream(request));
  // @ts-expect-error: the content alone does not tell whether it was cut off.
  toolset.calls(message.content);
}

// @ts-expect-error: another API's tools.
createToolset(servers, openaiChat()).tools satisfies Anthropic.ToolUnion[];
// @ts-expect-error: another API's replies.
messages.push(...createToolset(servers, openaiChat()).reply([]));
