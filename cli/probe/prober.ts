import { parseOrUndefined } from "../../src/base/json-text.js";
import { clip, oneLine } from "../../src/base/text.js";
import type { PlannedProbe } from "./plan.js";
import type { Reply, Server } from "./server.js";
import type { LossCheck } from "./silent-loss.js";

/**
 * What became of one request. `ignored`: it was accepted, and the server then lost part of it. `failed`: the answer
 * says nothing about the tools. `unsent`: toolwire itself throws on them.
 */
interface Verdict {
  verdict: "accepted" | "ignored" | "refused" | "failed" | "unsent";
  status?: number | undefined;
  message?: string;
}

/** What the server made of one probe. */
export interface Finding extends Pick<PlannedProbe, "rule" | "breach"> {
  raw: Verdict;
  converted: Verdict;
}

/** The statuses that blame the request's content. */
const REFUSALS = [400, 413, 422];
const MESSAGE_LENGTH = 300;

/** How many requests `startProbing` and these probes make. */
export function requestsFor(probes: PlannedProbe[], lossCheck: LossCheck | undefined): number {
  const sent = probes.flatMap(({ raw, converted }) => [raw, converted]).filter(Array.isArray);
  return (lossCheck?.requests ?? 0) + 1 + sent.length;
}

/** Gives the function that runs a probe. Throws unless the server accepts `plain`, since no verdict would mean anything. */
export async function startProbing(
  server: Server,
  send: (tools: unknown[]) => Promise<Reply>,
  plain: unknown[],
  lossCheck: LossCheck | undefined,
): Promise<(probe: PlannedProbe) => Promise<Finding>> {
  const usual = await send(plain);
  const judge = ({ status, text }: Reply, mark?: string): Verdict => {
    const said = clip(oneLine(server.withoutKey(errorIn(text))), MESSAGE_LENGTH);
    // Servers quote parts of a key that they refuse.
    if (status === 401) return { verdict: "failed", status, message: "The key is missing or wrong." };
    if (status !== 200)
      return { verdict: REFUSALS.includes(status ?? 0) ? "refused" : "failed", status, message: said };
    try {
      // Throws on a web page, which has status 200 too.
      JSON.parse(text);
      const message = lossCheck?.lossIn(text, mark, usual.text);
      return message ? { verdict: "ignored", status, message } : { verdict: "accepted", status };
    } catch {
      return { verdict: "failed", status, message: `This is not the API's response: ${said}` };
    }
  };

  const { verdict, status, message } = judge(usual);
  const cause = `${status ? ` (${status})` : ""}: ${message}`;
  if (verdict !== "accepted") throw new Error(`${server.origin} does not accept a tool that breaks no rule${cause}`);
  return async ({ rule, breach, mark, raw, converted }) => ({
    rule,
    breach,
    raw: judge(await send(raw), mark),
    converted: Array.isArray(converted)
      ? judge(await send(converted), mark)
      : { verdict: "unsent", message: converted.message },
  });
}

function errorIn(text: string): string {
  const { error, message } = Object(parseOrUndefined(text));
  return [error?.message, error, message].find((found) => typeof found === "string") ?? text;
}
