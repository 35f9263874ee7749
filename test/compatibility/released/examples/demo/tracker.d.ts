import { InMemoryTransport } from "@modelcontextprotocol/server";
export declare function startTracker(): Promise<{
  transport: InMemoryTransport;
  received: object[];
  openPullRequests: () => string[];
}>;
