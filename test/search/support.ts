import { expect } from "vitest";
import { object } from "../support/tools.js";

/** What the model reads after it calls `tool_search`. */
export const searchIn = async (toolset, args) =>
  (await toolset.run(toolset.decode({ name: "tool_search", arguments: args }), () => expect.unreachable())).result
    .content[0].text;

export const tool = (name, description, properties = {}, rest = {}) => ({
  name,
  description,
  inputSchema: object(properties, rest),
});

export const numbered = (count, properties = {}) =>
  Array.from({ length: count }, (_, at) => tool(`job_${at}`, "A job.", properties));

export const wireNames = (cards) => cards.map(({ wireName }) => wireName);
