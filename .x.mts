import fc from "fast-check";
import { adaptTool } from "toolwire";
import { ollamaChat } from "toolwire/providers";
import { arbitraryTool } from "./test/support/arbitraries.ts";

const T = fc.sample(arbitraryTool, { seed: 1, numRuns: 200 });
for (const i of [10, 149, 134])
  console.log(i, JSON.stringify(adaptTool(T[i], ollamaChat()).definition.function.description));
