import { auth, computeScopeUnion, extractWWWAuthenticateParams } from "@modelcontextprotocol/client";
import type { Secrets } from "../config/secrets.js";
import { changeCredentials, fetchBriefly, providerOf, readCredentials, serverOf } from "./credentials.js";
import { fetchWithinOrigin, HttpError, type Remote, readBody } from "./http.js";

/** A refusal that a sign-in may mend. */
export class SignInNeeded extends HttpError {}

/** What to do about one. The model reads this, and a person pastes it into a shell. */
export function signInAdvice(url: string, secrets: Secrets): string {
  const server = serverOf(url);
  const { pathname } = new URL(url);
  const isPlain = secrets.hideLong(pathname) === pathname && /^[\w:/.@%+-]+$/.test(server);
  return `The server needs a sign-in. Ask the user to run: npx toolwire login ${isPlain ? server : "URL (its address)"}`;
}

/** Makes a server's HTTP requests, with its headers and the user's token, which it refreshes. */
export class Authorizer {
  readonly #remote: Remote;
  readonly #onToken: (token: string) => void;
  #refreshing: Promise<void> | undefined;

  constructor(remote: Remote, onToken: (token: string) => void) {
    this.#remote = remote;
    this.#onToken = onToken;
  }

  /** Throws for any status but 2xx. */
  async fetch(url: URL, init: RequestInit & { headers: Record<string, string> }, isRetry = false): Promise<Response> {
    const headers = new Headers(this.#remote.headers);
    for (const [name, value] of Object.entries(init.headers)) headers.set(name, value);
    const hasOwnKey = headers.has("authorization");
    // Read each time, so that a `login` or a `logout` holds at once.
    const token = hasOwnKey ? undefined : readCredentials(this.#remote.url).tokens?.access_token;
    if (token) {
      this.#onToken(token);
      headers.set("authorization", `Bearer ${token}`);
    }
    const response = await fetchWithinOrigin(url, { ...init, headers });
    if (response.ok) return response;

    const body = await readBody(response);
    const challenge = extractWWWAuthenticateParams(response);
    const lacksScope = response.status === 403 && challenge.error === "insufficient_scope";
    if (hasOwnKey || !(response.status === 401 || lacksScope)) throw new HttpError(response.status, body);
    if (token && !lacksScope && !isRetry) {
      this.#refreshing ??= this.#refresh(token, challenge.resourceMetadataUrl).finally(() => {
        this.#refreshing = undefined;
      });
      await this.#refreshing;
      return this.fetch(url, init, true);
    }
    // For `login`, since a server may challenge only some requests. The advice holds even if this cannot be stored.
    if (challenge.scope || challenge.resourceMetadataUrl)
      await changeCredentials(this.#remote.url, async (stored) => ({
        ...stored,
        scope: challenge.scope ? computeScopeUnion(stored.scope, stored.tokens?.scope, challenge.scope) : stored.scope,
        resourceMetadataUrl: challenge.resourceMetadataUrl?.href,
      })).catch(() => {});
    throw new SignInNeeded(response.status, body);
  }

  async #refresh(refused: string, resourceMetadataUrl: URL | undefined): Promise<void> {
    const { url } = this.#remote;
    await changeCredentials(url, async (stored) => {
      const { tokens } = stored;
      // Another process may have refreshed it by now.
      if (tokens?.access_token !== refused || !tokens.refresh_token) return stored;
      const provider = providerOf(stored, "http://127.0.0.1/");
      const options = { serverUrl: serverOf(url), ...(resourceMetadataUrl && { resourceMetadataUrl }) };
      // Only `login` registers a client. Without the means to save one, the SDK gives up instead.
      delete provider.saveClientInformation;
      // If this fails, the request is refused once more, and the next one tries again.
      await auth(provider, { ...options, fetchFn: fetchBriefly }).catch(() => {});
      return stored;
    });
  }
}
