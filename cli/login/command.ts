import { clip, oneLine } from "../../src/base/text.js";
import { defineCommand } from "../command/command.js";
import { Secrets } from "../config/secrets.js";
import { changeCredentials } from "../remote/credentials.js";
import { variableFor } from "../remote/flags.js";
import { describeError, faultOfUrl, keysIn } from "../remote/http.js";
import { signIn } from "./sign-in.js";

const LOGIN_HELP = `Usage: toolwire login URL [--no-browser] [--scope S] [--client-id ID]

Signs in to a remote MCP server with OAuth. Every command then uses the tokens, and refreshes them.
They are kept in ~/.config/toolwire/oauth, where only you can read them.

  --no-browser      only print the address of the sign-in page
  --scope "A B"     ask for these scopes, in place of those that the server names
  --client-id ID    a client that you registered, or the URL of a client's metadata document
  --client-secret-env VAR
                    the variable that holds that client's secret
  --port N          the port of the callback, http://127.0.0.1:N/callback; by default any free one

Example:
  toolwire login https://mcp.linear.app/mcp`;

const LOGOUT_HELP = `Usage: toolwire logout URL

Deletes the tokens that toolwire login stored for a server. To revoke the grant, go to the service's own settings.

Example:
  toolwire logout https://mcp.linear.app/mcp`;

const FLAGS = {
  "no-browser": { type: "boolean" },
  scope: { type: "string" },
  "client-id": { type: "string" },
  "client-secret-env": { type: "string" },
  port: { type: "string" },
} as const;

/** `toolwire login`. */
export const login = defineCommand({
  summary: "sign in to a remote server",
  help: LOGIN_HELP,
  flags: FLAGS,
  operands: 1,
  async run({ values, positionals }, terminal) {
    const url = addressIn(positionals);
    const { "client-id": id, "client-secret-env": secretName, scope, port } = values;
    if (secretName !== undefined && id === undefined) throw new Error("--client-secret-env needs --client-id.");
    if (port !== undefined && !(/^\d+$/.test(port) && Number(port) < 2 ** 16))
      throw new Error("--port must be a port's number.");
    const secret = secretName && variableFor("--client-secret-env", secretName);
    const client = id === undefined ? undefined : { client_id: id, ...(secret && { client_secret: secret }) };

    async function show(page: URL): Promise<void> {
      terminal.printLine("To sign in, open this page:");
      terminal.printLine(page.href);
      if (values["no-browser"]) return;
      const { BROWSER: name } = process.env;
      const { default: open } = await import("open");
      // Where there is no browser, the printed address serves.
      void open(page.href, name ? { app: { name } } : {}).then(
        (opener) => opener.on("error", () => {}),
        () => {},
      );
    }
    await signIn(url, { client, scope, port: port === undefined ? undefined : Number(port), show }).catch(
      (error: unknown) => {
        const secrets = new Secrets();
        for (const value of [secret ?? "", ...keysIn(url)]) secrets.add(value);
        // The SDK quotes an answer that it cannot read, which may hold a token.
        const cause = secrets.hideLong(describeError(error)).replace(/ Raw body:.*/s, "");
        const remedy = /regist/i.test(cause) ? " Register a client with the service, and give its --client-id." : "";
        throw new Error(`Cannot sign in to ${new URL(url).host}: ${clip(oneLine(cause), 500)}${remedy}`);
      },
    );
    terminal.printLine(`Signed in to ${new URL(url).host}.`);
    return 0;
  },
});

/** `toolwire logout`. */
export const logout = defineCommand({
  summary: "forget a sign-in",
  help: LOGOUT_HELP,
  flags: {},
  operands: 1,
  async run({ positionals }, terminal) {
    const url = addressIn(positionals);
    await changeCredentials(url, async (stored) => {
      terminal.printLine(
        `${stored.tokens ? "Signed out of" : "There was no sign-in to this server at"} ${new URL(url).host}.`,
      );
      return undefined;
    });
    return 0;
  },
});

function addressIn([url]: string[]): string {
  const fault = url === undefined ? "is missing. See --help." : faultOfUrl(url);
  if (fault) throw new Error(`The server's address ${fault}`);
  return url as string;
}
