import { createHash } from "node:crypto";
import { mkdirSync, readFileSync, rmSync, watchFile } from "node:fs";
import { homedir } from "node:os";
import { dirname, join } from "node:path";
import type {
  OAuthClientProvider,
  OAuthDiscoveryState,
  StoredOAuthClientInformation,
  StoredOAuthTokens,
} from "@modelcontextprotocol/client";
import { isObject } from "../../src/base/json.js";
import { writeAtomically } from "../input/atomic.js";

/** What is kept of the sign-in to one server. */
interface Credentials {
  /** The SDK stamps each of these two with its issuer, and sends it to no other. */
  client?: StoredOAuthClientInformation | undefined;
  tokens?: StoredOAuthTokens;
  /** What the server last asked for, which the next sign-in must get. */
  scope?: string | undefined;
  resourceMetadataUrl?: string | undefined;
  /** The callback's port, where the client was registered by hand. */
  port?: number | undefined;
}

/** A server is its address without the query, which holds options or keys. */
export function serverOf(url: string): string {
  const { origin, pathname } = new URL(url);
  return origin + pathname;
}

/** It heeds no XDG variable, since a host may hide from its servers the one that `login` saw. */
function fileOf(url: string): string {
  const hash = createHash("sha256").update(serverOf(url)).digest("hex").slice(0, 16);
  const host = new URL(url).hostname.replace(/[^\w.-]/g, "");
  return join(homedir(), ".config", "toolwire", "oauth", `${host}-${hash}.json`);
}

/** A file that is missing or cannot be read is no sign-in, which `login` mends or explains. */
export function readCredentials(url: string): Credentials {
  try {
    const stored: unknown = JSON.parse(readFileSync(fileOf(url), "utf8"));
    if (isObject(stored)) return stored;
  } catch {
    // A server that needs no sign-in must work whatever the state of the home folder.
  }
  return {};
}

/** Calls back soon after a sign-in or a refresh, by any process. It does not keep this one alive. */
export function watchTokens(url: string, onChange: () => void): void {
  let known = readCredentials(url).tokens?.access_token;
  watchFile(fileOf(url), { persistent: false, interval: 500 }, () => {
    const token = readCredentials(url).tokens?.access_token;
    if (token && token !== known) onChange();
    known = token;
  });
}

/**
 * Stores what `change` gives, or for `undefined` deletes the file. Other processes wait meanwhile: a refresh token
 * often works only once, and a second use can revoke the whole grant.
 */
export async function changeCredentials(
  url: string,
  change: (stored: Credentials) => Promise<Credentials | undefined>,
): Promise<void> {
  const file = fileOf(url);
  mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
  // Loaded late, since it hooks into the process's signals.
  const { lock } = (await import("proper-lockfile")).default;
  const retries = { retries: 300, factor: 1, minTimeout: 100 };
  const release = await lock(file, { realpath: false, retries, onCompromised: () => {} });
  try {
    const changed = await change(readCredentials(url));
    if (changed) writeAtomically(file, JSON.stringify(changed, null, 2), { mode: 0o600 });
    else rmSync(file, { force: true });
  } finally {
    await release().catch(() => {});
  }
}

/** What the SDK's OAuth needs, kept in `credentials`. By itself it can refresh tokens, and opens no browser. */
export function providerOf(credentials: Credentials, redirectUrl: string): OAuthClientProvider {
  let verifier = "";
  let discovered: OAuthDiscoveryState | undefined;
  return {
    redirectUrl,
    clientMetadata: {
      client_name: "toolwire",
      redirect_uris: [redirectUrl],
      grant_types: ["authorization_code", "refresh_token"],
      response_types: ["code"],
      token_endpoint_auth_method: "none",
    },
    // Its warnings quote the token endpoint's answers.
    sdkLogger: { warn() {} },
    clientInformation: () => credentials.client,
    saveClientInformation(client) {
      credentials.client = client;
    },
    tokens: () => credentials.tokens,
    saveTokens(tokens) {
      credentials.tokens = tokens;
    },
    // The client stays: without it the SDK would try again, and report its absence in place of the real cause.
    invalidateCredentials(what) {
      if (what === "tokens") delete credentials.tokens;
    },
    discoveryState: () => discovered,
    saveDiscoveryState(state) {
      discovered = state;
    },
    codeVerifier: () => verifier,
    saveCodeVerifier(made) {
      verifier = made;
    },
    redirectToAuthorization() {},
  };
}

/** For the requests of OAuth itself, which carry none of the server's headers. */
export function fetchBriefly(url: string | URL, init?: RequestInit): Promise<Response> {
  return fetch(url, { ...init, signal: AbortSignal.timeout(15_000) });
}
