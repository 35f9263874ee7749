import { messageOf } from "../../src/base/text.js";
import { faultOfUrl, isHeader } from "../remote/http.js";
import type { HttpApi } from "./apis.js";

/** The flags that say where requests go, and with which key. */
interface ServerFlags {
  "base-url"?: string | undefined;
  live?: boolean | undefined;
  "key-env"?: string | undefined;
  host?: string | undefined;
}

/** What came back. Where nothing did, there is no status, and the text says why. */
export interface Reply {
  status?: number;
  text: string;
}

/** A local server may first have to load its model. */
const TIMEOUT_MILLISECONDS = 120_000;

/** The server that is probed. Only this class sees the key. */
export class Server {
  readonly #base: URL;
  readonly #key: string | undefined;
  readonly #headers: Record<string, string>;

  /** Throws where the flags name no server, or no usable key. A key is read only from a variable that they name. */
  constructor(api: HttpApi, flags: ServerFlags) {
    const live = flags.live ? liveServerOf(api, flags) : undefined;
    const baseUrl = live?.baseUrl ?? flags["base-url"];
    if (baseUrl === undefined)
      throw new Error("Say where to send the requests: --base-url URL, or --live for the provider's own server.");
    const fault = faultOfUrl(baseUrl);
    if (fault) throw new Error(`--base-url ${fault.replace("in a header", "with --key-env")}`);
    this.#base = new URL(baseUrl);
    this.#base.pathname = this.#base.pathname.replace(/\/?$/, "/");

    const variable = flags["key-env"] ?? live?.keyVariable;
    const key = variable === undefined ? undefined : keyIn(variable);
    this.#key = key;
    this.#headers = {
      "content-type": "application/json",
      ...api.headers,
      ...(key && (api.keyHeader ? { [api.keyHeader]: key } : { authorization: `Bearer ${key}` })),
    };
  }

  /** With no path or query, which may name an account. */
  get origin(): string {
    return this.#base.origin;
  }

  /** A POST, or with no body a GET. It never throws, so that one failure does not cost the answers before it. */
  async send(path: string, body?: unknown): Promise<Reply> {
    try {
      const response = await fetch(new URL(path + this.#base.search, this.#base), {
        ...(body !== undefined && { method: "POST", body: JSON.stringify(body) }),
        headers: this.#headers,
        // The key would follow a redirect to another server.
        redirect: "manual",
        signal: AbortSignal.timeout(TIMEOUT_MILLISECONDS),
      });
      return { status: response.status, text: await response.text() };
    } catch (error) {
      return { text: messageOf((error as Error).cause ?? error) };
    }
  }

  /** For a server's message, which may repeat the key. */
  withoutKey(text: string): string {
    return this.#key ? text.replaceAll(this.#key, "[key]") : text;
  }
}

function liveServerOf({ live }: HttpApi, flags: ServerFlags): HttpApi["live"] {
  if (flags["base-url"] !== undefined) throw new Error("Give --base-url or --live, not both.");
  if (!live || flags.host)
    throw new Error("--live knows OpenAI's, Anthropic's and Google's own servers. Give --base-url.");
  return live;
}

function keyIn(variable: string): string {
  // The name is not repeated, since it may be the key itself, given by mistake.
  const key = process.env[variable]?.trim();
  if (!key) throw new Error("The environment variable for the key is not set. See --key-env in --help.");
  if (!isHeader(["key", key])) throw new Error("The key must be one line of ASCII.");
  return key;
}
