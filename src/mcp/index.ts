export type { ConnectedToolset } from "../toolset/types.js";
export type { McpClient } from "./client.js";
export { type ConnectOptions, connectToolset, type ToolChange } from "./connect.js";
export type { GuardedCall } from "./guard/guard.js";
export { type GuardOptions, guardTransport, type McpTransport } from "./guard/transport.js";
