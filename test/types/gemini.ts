import type { Content, FunctionDeclaration, GoogleGenAI, Tool } from "@google/genai";
import type OpenAI from "openai";
import { adaptTool, createToolset } from "toolwire";
import { anthropic, gemini } from "toolwire/providers";
import { execute, model, servers, tool } from "./fixtures.js";

declare const google: GoogleGenAI;
declare const contents: Content[];
declare const completion: OpenAI.ChatCompletion;

for (const profile of [gemini(), gemini({ dialect: "openapi" })]) {
  adaptTool(tool, profile).definition satisfies FunctionDeclaration | undefined;

  const toolset = createToolset(servers, profile);
  const request = { model, contents, config: { tools: toolset.tools } };
  const response = await google.models.generateContent(request);
  contents.push(...(await toolset.dispatch(response, execute)));
  contents.push(...toolset.reply(toolset.calls(response).map((call) => ({ call }))));
  contents.push(...(await toolset.step(response, execute)).items);
  await google.models.generateContent({ ...request, config: { toolConfig: toolset.choice("required") } });
  for await (const chunk of await google.models.generateContentStream(request)) toolset.calls(chunk);

  const chat = google.chats.create({ model, config: request.config });
  for (const { parts } of await toolset.dispatch(await chat.sendMessage({ message: "" }), execute)) {
    await chat.sendMessage({ message: parts });
  }

  const searching = createToolset(servers, profile, { search: {} });
  const searched = await google.models.generateContent({ model, contents, config: { tools: searching.tools } });
  contents.push(...(await searching.dispatch(searched, execute)));

  // @ts-expect-error: another API's response.
  toolset.calls(completion);
  // @ts-expect-error: a stream, not a response.
  toolset.calls(await google.models.generateContentStream(request));
}

// @ts-expect-error: another API's tools.
createToolset(servers, anthropic()).tools satisfies Tool[];
// @ts-expect-error: Gemini has no strict tools.
gemini({ strict: true });
