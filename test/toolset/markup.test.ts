import { createToolset } from "toolwire";
import { openaiChat } from "toolwire/providers";
import { expect, it } from "vitest";
import { responseWith } from "../support/profiles.js";

const toolset = createToolset(
  ["get_page", "search"].map((name) => ({ name, inputSchema: { type: "object" } })),
  openaiChat(),
);
const statusAfter = async (text) =>
  (await toolset.step(responseWith("openai-chat", [], "stop", text), () => expect.unreachable())).status;

const HERMES = '<tool_call>\n{"name": "get_page", "arguments": {}}\n</tool_call>';

it.each([
  `Let me look.\n${HERMES}\n`,
  `\`\`\`\ncode\n\`\`\`\n${HERMES}`,
  '<tool_call>{"name": "get_page", "arguments": {}}',
  `<tool_call>{"arguments": {"text": "${"long ".repeat(99)}"}, "name": "get_page"}</tool_call>`,
  "<tool_call>\n<function=get_page>\n<parameter=page>\n1\n</parameter>\n</function>\n</tool_call>",
  "<function=get_page><parameter=text>```js\ncode\n```</parameter>",
  "<function=get_page><parameter=text>an open fence: ```js</parameter></function>",
  '<function_calls><invoke name="get_page"><parameter name="page">1</parameter></invoke></function_calls>',
  '<minimax:tool_call><invoke name="get_page"></invoke></minimax:tool_call>',
  "<tool_call>get_page<arg_key>page</arg_key><arg_value>1</arg_value></tool_call>",
  '[TOOL_CALLS]get_page[ARGS]{"page": 1}',
  '[TOOL_CALLS][{"name": "get_page", "arguments": {}}]',
  "<|tool_call_begin|>functions.get_page:0<|tool_call_argument_begin|>{}<|tool_call_end|><|tool_calls_section_end|>",
  "<｜tool▁call▁begin｜>function<｜tool▁sep｜>get_page\n```json\n{}\n```<｜tool▁call▁end｜>",
  '<｜tool▁calls▁begin｜><｜tool▁call▁begin｜>get_page<｜tool▁sep｜>{"name": "bob"}<｜tool▁call▁end｜><｜tool▁calls▁end｜>',
  '<｜DSML｜invoke name="get_page"></｜DSML｜invoke>',
  "<|channel|>commentary to=functions.get_page <|constrain|>json<|message|>{}<|call|>",
  "<|tool_call>call:get_page{page:1}<tool_call|>",
  '<|python_tag|>{"name": "get_page", "parameters": {}}',
])("%j is a call that failed to form", async (text) => expect(await statusAfter(text)).toBe("continue"));

it.each([
  `It looks like this:\n\`\`\`xml\n${HERMES}\n\`\`\``,
  `It looks like this:\n~~~\n${HERMES}`,
  "Write `<function=get_page></function>`",
  `${HERMES} is how a call looks.`,
  `${HERMES} is how a call looks [1]`,
  HERMES.replace("get_page", "get_pages"),
  '<tool_call>{"name": "other", "arguments": {"mode": "search"}}</tool_call>',
  `${HERMES} was wrong, and so is <function=other></function>`,
  "A <function> tag comes first. search then gives {}",
  '{"name": "get_page", "arguments": {}}',
])("%j is an answer", async (text) => expect(await statusAfter(text)).toBe("done"));
