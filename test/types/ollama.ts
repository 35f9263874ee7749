import type { Message, Ollama, Tool } from "ollama";
import { adaptTool, createToolset } from "toolwire";
import { anthropic, ollamaChat } from "toolwire/providers";
import { execute, model, servers, tool } from "./fixtures.js";

declare const ollama: Ollama;
declare const messages: Message[];

adaptTool(tool, ollamaChat()).definition satisfies Tool | undefined;

const toolset = createToolset(servers, ollamaChat({ images: true }), { search: {} });
const response = await ollama.chat({ model, messages, tools: toolset.tools });
messages.push(...(await toolset.step(response, execute)).items, ...(await toolset.dispatch(response, execute)));

// @ts-expect-error: a stream, not a response.
toolset.calls(await ollama.chat({ model, messages, stream: true }));
// @ts-expect-error: another API's tools.
createToolset(servers, anthropic()).tools satisfies Tool[];
