// What the gateway says of itself, made of what its servers say.

import { isObject, type JsonObject, setOwn } from "../../src/base/json.js";
import { clip } from "../../src/base/text.js";
import { isSignIn } from "./peer.js";
import type { Upstream } from "./upstream.js";

/** A host reads capabilities once, so a server that has not started yet may turn out to have any of these. */
const POSSIBLE = { prompts: {}, resources: { subscribe: true }, completions: {}, logging: {} };

/** In characters. With no bound, one server could make the handshake too large for the host. */
const MAX_INSTRUCTIONS = 100_000;

/** Those of all the servers. Tasks differ by revision, so they are offered only where the host speaks the server's. */
export function capabilitiesOf(upstreams: readonly Upstream[], isModern: boolean): JsonObject {
  const all: JsonObject = { tools: {} };
  for (const { hello } of upstreams) {
    const { tasks, ...rest }: JsonObject = hello?.capabilities ?? POSSIBLE;
    merge(all, isModern || hello?.isModern ? rest : { ...rest, tasks });
  }
  for (const list of [all.tools, all.prompts, all.resources]) if (isObject(list)) list.listChanged = true;
  return all;
}

function merge(into: JsonObject, from: JsonObject, depth = 0): JsonObject {
  for (const [key, value] of Object.entries(from)) {
    const earlier = Object.hasOwn(into, key) ? into[key] : undefined;
    if (isObject(value) && depth < 8) setOwn(into, key, merge(isObject(earlier) ? earlier : {}, value, depth + 1));
    else if (Array.isArray(value) && Array.isArray(earlier)) setOwn(into, key, [...new Set([...earlier, ...value])]);
    else if (depth > 0 && value !== null) setOwn(into, key, earlier || value);
  }
  return into;
}

/** Each server's own, under its name. */
export function instructionsOf(upstreams: readonly Upstream[]): string | undefined {
  const sections = upstreams.flatMap(({ name, hello }) =>
    hello?.instructions?.trim()
      ? `# Server ${name}, whose tools and prompts start with ${name}__\n\n${clip(hello.instructions, MAX_INSTRUCTIONS)}`
      : [],
  );
  return [...sections, ...signInsOf(upstreams)].join("\n\n") || undefined;
}

/** For the model, which can tell the user what to run. */
export function signInsOf(upstreams: readonly Upstream[]): string[] {
  return upstreams.flatMap(({ failure }) => (isSignIn(failure) ? failure.message : []));
}
