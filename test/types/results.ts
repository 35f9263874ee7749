import { createClient } from "redis";
import { createToolset } from "toolwire";
import { anthropic } from "toolwire/providers";

createToolset([], anthropic(), { readResult: { store: createClient() } });
createToolset([], anthropic(), { readResult: { store: new Map<string, string>() } });
// @ts-expect-error A store gives back text.
createToolset([], anthropic(), { readResult: { store: new Map<string, number>() } });
