import { clip, oneLine } from "../../src/base/text.js";
import type { Reply, Server } from "./server.js";

/**
 * What became of one request. `ignored`: it was accepted, and the server then lost part of it. `failed`: the answer
 * says nothing about the tools. `unsent`: toolwire itself throws on them.
 */
export interface Verdict {
  verdict: "accepted" | "ignored" | "refused" | "failed" | "unsent";
  status?: number | undefined;
  message?: string;
}

/** The statuses that blame the request's content. */
const REFUSALS = [400, 413, 422];
const MESSAGE_LENGTH = 300;

/** `lossIn` reads a successful response, and throws if it is not the API's. */
export function verdictOn(
  { status, text }: Reply,
  server: Server,
  lossIn: (response: string) => string | undefined,
): Verdict {
  const said = (): string => clip(oneLine(server.withoutKey(errorIn(text))), MESSAGE_LENGTH);
  // Servers quote parts of a key that they refuse.
  if (status === 401) return { verdict: "failed", status, message: "The key is missing or wrong." };
  if (status !== 200)
    return { verdict: REFUSALS.includes(status ?? 0) ? "refused" : "failed", status, message: said() };
  try {
    const message = lossIn(text);
    return message ? { verdict: "ignored", status, message } : { verdict: "accepted", status };
  } catch {
    return { verdict: "failed", status, message: `This is not the API's response: ${said()}` };
  }
}

function errorIn(text: string): string {
  try {
    const { error, message } = JSON.parse(text);
    return [error?.message, error, message].find((found) => typeof found === "string") ?? text;
  } catch {
    return text;
  }
}
