import type { Turn } from "./stand-in/api.js";

export type { Turn };
export type StandIn = {
  url: string;
  requests: Record<string, unknown>[];
  close(): Promise<void>;
};
export declare function startStandIn(turns: readonly Turn[]): Promise<StandIn>;
