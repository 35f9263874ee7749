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
