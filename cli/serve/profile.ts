import { anthropic } from "../../providers/index.js";
import { type Provider, providerOf } from "../../src/profile/profile.js";

/** Has no rules, so calls are read in their servers' own terms. The gateway uses no envelope, so any will do. */
export const NO_PROVIDER: Provider = { name: "MCP", envelope: providerOf(anthropic()).envelope, dialect: {} };

/** A toolset throws past the limit, which would cost every server its tools. It is the host that picks what to send. */
export function withoutToolLimit(provider: Provider): Provider {
  const { maxTools: _max, safeTools: _safe, ...dialect } = provider.dialect;
  return { ...provider, dialect };
}
