import { cached } from "../base/cache.js";
import { ToolwireError } from "../base/errors.js";
import { type Api, type Envelope, type Profile, type Provider, toProfile } from "../profile/profile.js";

function noTurns(): never {
  throw new ToolwireError("invalid-option", "In plain MCP the host keeps the conversation. Use decode and run.");
}

const PLAIN: Provider = {
  name: "MCP",
  dialect: {},
  envelope: {
    define: ({ name, description, parameters }) => ({ name, description, inputSchema: parameters }),
    list: (definitions) => [...definitions],
    choice: () => undefined,
    mediaTypes: [],
    messages: { entry: "", response: "", open: noTurns, respond: noTurns, read: noTurns, write: noTurns, calls: [] },
    say: noTurns,
    reply: noTurns,
  } satisfies Envelope<Api>,
};

/**
 * Tools as an MCP host gets them: in their servers' own terms, or in the dialect of the `provider` behind that host. It
 * is the host that picks what to send, so nothing that holds for a whole request applies.
 */
export function mcpProvider(provider = PLAIN): Provider {
  return forHost(provider);
}

/** The same as a profile, for `createToolset`. */
export function mcpProfile(provider?: Provider): Profile {
  return toProfile(mcpProvider(provider));
}

const forHost = cached(
  ({ name, dialect, strictDialect, strict, notes }: Provider): Provider => ({
    name,
    envelope: PLAIN.envelope,
    dialect: { ...dialect, maxTools: undefined, safeTools: undefined },
    strictDialect: typeof strictDialect === "object" ? { ...strictDialect, perRequest: undefined } : strictDialect,
    strict,
    notes,
    isHost: true,
  }),
);
