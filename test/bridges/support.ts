import { jsonSchema, tool } from "ai";
import { definitionsIn, fieldsOf } from "../support/profiles.js";

export const mcpTool = (name, description, properties = {}, required = []) => ({
  name,
  description,
  inputSchema: { type: "object", properties, required },
});
export const TOOLS = [
  mcpTool("list_issues", "Lists issues.", { assignee: { type: ["string", "null"] }, limit: { type: "integer" } }),
  mcpTool("send_mail", "Sends mail.", { to: { type: "string" } }, ["to"]),
  mcpTool("take_screenshot", "Takes a screenshot."),
  mcpTool("get_me", "Gives the user."),
];
export const weather = tool({
  inputSchema: jsonSchema({ type: "object", properties: {} }),
  strict: false,
  execute: () => "Sunny.",
});

export const say = (text, more = {}) => ({ content: [{ type: "text", text }], ...more });
export const turn = (name, args = {}) => ({ calls: [{ name, arguments: args }] });
export const namesIn = (body) => definitionsIn(body.tools).map((definition) => fieldsOf(definition).name);
export const errorsIn = (steps) => steps.flatMap(({ content }) => content.filter(({ type }) => type === "tool-error"));

/** The stand-in knows only function calls. This makes one to `tool_search` the provider's own kind, as on Responses. */
export const asProviderSearch = (text) =>
  text.replace(/^(data: )?(\{.*\})$/gm, (_, prefix = "", json) => {
    const revive = (_key, item) => {
      if (item?.type !== "function_call" || item.name !== "tool_search") return item;
      const { id, call_id, status } = item;
      const sent = JSON.parse(item.arguments || "{}");
      return { type: "tool_search_call", execution: "client", id, call_id, status, arguments: sent };
    };
    return prefix + JSON.stringify(JSON.parse(json, revive));
  });
