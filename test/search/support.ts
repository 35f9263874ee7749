import { expect } from "vitest";

/** What the model reads after it calls `tool_search`. */
export const searchIn = async (toolset, args) =>
  (await toolset.run(toolset.decode({ name: "tool_search", arguments: args }), () => expect.unreachable())).result
    .content[0].text;
