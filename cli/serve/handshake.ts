// What the gateway says of itself, made of what its servers say.

import { mergeCapabilities, type ServerCapabilities, specTypeSchemas } from "@modelcontextprotocol/client";
import { isObject, type JsonObject } from "../../src/base/json.js";
import { clip } from "../../src/base/text.js";
import { bytesOf } from "../relay/fit.js";
import { IDENTITY } from "../tools/connection.js";
import type { Host } from "./host.js";
import { isSignIn } from "./peer.js";
import { MODERN } from "./revisions.js";
import type { Upstream } from "./upstream.js";

/** A host reads capabilities once, so a server that has not started yet may turn out to have any of these. */
const POSSIBLE: JsonObject = { prompts: {}, resources: { subscribe: true }, completions: {}, logging: {} };

/** Of a server's instructions, and of each capability. One server must not make the handshake too large for the host. */
const MAX_LENGTH = 100_000;

/** The result of `initialize` or `server/discover`. */
export function handshakeOf(upstreams: readonly Upstream[], { isModern, client }: Host): JsonObject {
  const shared = { capabilities: capabilitiesOf(upstreams, isModern), instructions: instructionsOf(upstreams) };
  return isModern
    ? { supportedVersions: [MODERN], ...shared }
    : { protocolVersion: client.protocolVersion, serverInfo: IDENTITY, ...shared };
}

/** Those of all the servers. Tasks differ by revision, so they are offered only where the host speaks the server's. */
export function capabilitiesOf(upstreams: readonly Upstream[], isModern: boolean): JsonObject {
  let all: ServerCapabilities = { tools: {} };
  for (const { hello } of upstreams) {
    const { tasks, ...rest } = hello?.capabilities ?? POSSIBLE;
    const own = isModern || hello?.isModern ? rest : { ...rest, tasks };
    const subscribe = all.resources?.subscribe;
    all = mergeCapabilities(all, Object.fromEntries(Object.entries(own).flatMap(wellFormed)));
    if (subscribe) all.resources = { ...all.resources, subscribe };
  }
  for (const list of ["tools", "prompts", "resources"] as const) all[list] &&= { ...all[list], listChanged: true };
  return all;
}

/** A host would refuse the handshake, and so every server, for one malformed capability. Only its details are left out. */
function wellFormed([name, value]: [string, unknown]): [string, unknown][] {
  const isSound =
    bytesOf(value) <= MAX_LENGTH && !specTypeSchemas.ServerCapabilities["~standard"].validate({ [name]: value }).issues;
  return isObject(value) ? [[name, isSound ? value : {}]] : [];
}

/** Each server's own, under its name. */
function instructionsOf(upstreams: readonly Upstream[]): string | undefined {
  const sections = upstreams.flatMap(({ name, hello }) =>
    hello?.instructions?.trim()
      ? `# Server ${name}, whose tools and prompts start with ${name}__\n\n${clip(hello.instructions, MAX_LENGTH)}`
      : [],
  );
  return [...sections, ...signInsOf(upstreams)].join("\n\n") || undefined;
}

/** For the model, which can tell the user what to run. */
export function signInsOf(upstreams: readonly Upstream[]): string[] {
  return upstreams.flatMap(({ failure }) => (isSignIn(failure) ? failure.message : []));
}
