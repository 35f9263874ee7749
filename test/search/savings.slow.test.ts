import { createToolset } from "toolwire";
import { openaiResponses } from "toolwire/providers";
import { expect, it } from "vitest";
import { hasData, realServers } from "../support/shared-data.js";
import { searchIn } from "./support.js";

it.skipIf(!hasData)("search saves 95% of the bytes on the real tools", async () => {
  const size = (value) => Buffer.byteLength(JSON.stringify(value));
  const toolset = createToolset(realServers(), openaiResponses(), { search: {} });
  const spent =
    size(toolset.tools) + size(await searchIn(toolset, { query: "linear save issue" })) + size(toolset.tools);
  expect(spent / size(createToolset(realServers(), openaiResponses()).tools)).toBeLessThan(0.05);
});
