import type { Turn } from "./stand-in.js";
export declare const FIND_LATEST_RELEASE: Turn[];
export declare const TICK_OFF_TODO: Turn[];
export declare const SEARCH_THREE_SERVERS: Turn[];
