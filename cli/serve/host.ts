import { type CallToolResult, type JSONRPCMessage, Server } from "@modelcontextprotocol/server";
import { StdioServerTransport, serveStdio } from "@modelcontextprotocol/server/stdio";
import { messageOf } from "../../src/base/text.js";
import type { Progress } from "../../src/toolset/call.js";
import type { Streams } from "../command/terminal.js";
import { IDENTITY } from "../tools/connection.js";
import type { Gateway } from "./gateway.js";
import type { GatewayLog } from "./log.js";

/** The SDK ends the connection at 10 MB. A call that is too large should get a refusal instead. */
const MAX_MESSAGE_BYTES = 256 * 1024 * 1024;

/** Speaks to the host, in whichever revision of MCP it opens with, until it hangs up. */
export function serveHost(gateway: Gateway, { stdin, stdout }: Streams, log: GatewayLog): Promise<void> {
  const onerror = (error: unknown): void => log.say(`the host: ${messageOf(error)}`);
  // Each answer that waits for a slow host listens there, and Node takes the eleventh for a leak.
  stdout.setMaxListeners(0);
  const transport = new StdioServerTransport(stdin, stdout, { maxBufferSize: MAX_MESSAGE_BYTES });
  serveStdio(() => createServer(gateway, onerror), { transport, onerror });
  const { onmessage, onclose } = transport;
  transport.onmessage = (message) => onmessage?.(withBoxedArguments(message));
  return new Promise((resolve) => {
    transport.onclose = () => {
      gateway.onListChanged = () => {};
      onclose?.();
      resolve();
    };
  });
}

/** The SDK would refuse null or JSON text as arguments, which have a reading, in words that the model never sees. */
function withBoxedArguments(message: JSONRPCMessage): JSONRPCMessage {
  if (!("method" in message) || message.method !== "tools/call") return message;
  return { ...message, params: { ...message.params, arguments: { sent: message.params?.arguments } } };
}

function createServer(gateway: Gateway, onerror: (error: unknown) => void): Server {
  const server = new Server(IDENTITY, { capabilities: { tools: { listChanged: true } } });
  gateway.onListChanged = () => void server.sendToolListChanged().catch(onerror);
  server.setRequestHandler("tools/list", async () => ({ tools: await gateway.list() }));
  server.setRequestHandler("tools/call", async ({ params }, { mcpReq: { signal, _meta, notify } }) => {
    const progressToken = _meta?.progressToken;
    const onProgress =
      progressToken === undefined
        ? undefined
        : (progress: Progress) =>
            void notify({ method: "notifications/progress", params: { ...progress, progressToken } }).catch(onerror);
    const result = await gateway.call(params.name, params.arguments?.sent, { signal, onProgress });
    // An older host takes only an object as structured content, and the SDK wraps any other.
    return server.projectCallToolResult(result as CallToolResult, gateway.outputSchemaOf(params.name));
  });
  return server;
}
