import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import {
  auth,
  computeScopeUnion,
  extractWWWAuthenticateParams,
  type OAuthClientProvider,
  type StoredOAuthClientInformation,
  StreamableHTTPClientTransport,
} from "@modelcontextprotocol/client";
import { changeCredentials, fetchBriefly, providerOf, readCredentials, serverOf } from "../remote/credentials.js";

/** What the flags of `toolwire login` say. */
interface SignInOptions {
  /** One that was registered by hand, or the address of a client's metadata document. */
  client: StoredOAuthClientInformation | undefined;
  scope: string | undefined;
  port: number | undefined;
  /** Gets the person to this page. */
  show(page: URL): Promise<void>;
}

const PERSON_MILLISECONDS = 600_000;

/** Runs the SDK's OAuth with a callback on loopback, and stores the tokens. A failure leaves the stored ones as they are. */
export async function signIn(url: string, options: SignInOptions): Promise<void> {
  requireSecure(new URL(url), "the server");
  const credentials = readCredentials(url);
  const challenge = await challengeOf(url);
  const metadataUrl = challenge?.resourceMetadataUrl ?? credentials.resourceMetadataUrl;
  const scope = options.scope ?? computeScopeUnion(credentials.scope, challenge?.scope);

  const port = options.port ?? credentials.port;
  const callback = await listenForCallback(port);
  try {
    // A client that was registered here is bound to the port of that day, so it is registered anew.
    if (options.client || "redirect_uris" in (credentials.client ?? {})) credentials.client = options.client;
    const authProvider: OAuthClientProvider = {
      ...providerOf(credentials, callback.url),
      state: () => callback.state,
      redirectToAuthorization: (page) => options.show(requireSecure(page, "its sign-in page")),
    };
    const serverUrl = new URL(serverOf(url));
    await auth(authProvider, {
      serverUrl,
      fetchFn: fetchBriefly,
      forceReauthorization: true,
      ...(scope && { scope }),
      ...(metadataUrl && { resourceMetadataUrl: new URL(metadataUrl) }),
    }).catch((cause: unknown) => {
      throw challenge || metadataUrl ? cause : new Error("it asks for no sign-in at this address", { cause });
    });
    const transport = new StreamableHTTPClientTransport(serverUrl, { authProvider, fetch: fetchBriefly });
    await transport.finishAuth(await callback.answer());
    await changeCredentials(url, async () => ({ ...credentials, scope, port }));
  } finally {
    callback.close();
  }
}

/** What the server says of its sign-in when it refuses a request. One on the SSE transport may refuse only a GET. */
async function challengeOf(url: string): Promise<ReturnType<typeof extractWWWAuthenticateParams> | undefined> {
  const headers = { "content-type": "application/json", accept: "application/json, text/event-stream" };
  const post = { method: "POST", body: '{"jsonrpc":"2.0","id":1,"method":"tools/list"}' };
  for (const init of [post, {}]) {
    const response = await fetchBriefly(url, { ...init, headers });
    await response.body?.cancel();
    if (response.status === 401) return extractWWWAuthenticateParams(response);
  }
  return undefined;
}

async function listenForCallback(port = 0) {
  const state = randomUUID();
  const server = createServer((request, response) => {
    const answer = new URLSearchParams(request.url?.split(/\?(.*)/s)[1]);
    // Any page in the browser can send a request here. Only the one that this sign-in led to knows the state.
    const isOurs = answer.get("state") === state;
    response.writeHead(isOurs ? 200 : 400, { "content-type": "text/plain", connection: "close" });
    if (isOurs)
      response.end("You can close this page, and return to the terminal.", () => server.emit("answer", answer));
    else response.end("This is not the sign-in that toolwire is waiting for.");
  });
  await once(server.listen(port, "127.0.0.1"), "listening");
  const answered = once(server, "answer", { signal: AbortSignal.timeout(PERSON_MILLISECONDS) }).catch(() => undefined);
  return {
    state,
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/callback`,
    async answer(): Promise<URLSearchParams> {
      const [answer] = (await answered) ?? [];
      if (!answer) throw new Error("nobody signed in within ten minutes.");
      return answer;
    },
    close: (): void => server.close().closeAllConnections(),
  };
}

/** A token must not travel in the clear, and a server must not have any other kind of address opened. */
function requireSecure(url: URL, what: string): URL {
  const isLoopback = /^(?:localhost|127(?:\.\d+){3}|\[::1\])$/.test(url.hostname);
  if (url.protocol === "https:" || (url.protocol === "http:" && isLoopback)) return url;
  throw new Error(`${what} is not on https.`);
}
