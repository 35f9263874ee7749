import { type Profile, providerOf } from "../../src/profile/profile.js";
import type { HttpApi } from "./apis.js";
import type { PlannedProbe } from "./plan.js";
import type { Probe } from "./probes.js";
import type { Reply, Server } from "./server.js";
import type { LossCheck } from "./silent-loss.js";
import { type Verdict, verdictOn } from "./verdict.js";

/** Whom to ask, and how. */
export interface Target {
  server: Server;
  api: HttpApi;
  profile: Profile;
  model: string;
  lossCheck: LossCheck | undefined;
}

/** What the server made of one probe. */
export interface Finding extends Pick<Probe, "rule" | "breach"> {
  raw: Verdict;
  converted: Verdict;
}

const PROMPT = "Say OK.";

/** How many requests `startProbing` and these probes make. */
export function requestsFor(probes: PlannedProbe[], lossCheck: LossCheck | undefined): number {
  const sent = probes.flatMap(({ raw, converted }) => [raw, converted]).filter(Array.isArray);
  return (lossCheck?.requests ?? 0) + 1 + sent.length;
}

/** Gives the function that runs a probe. Throws unless the server accepts `plain`, since no verdict would mean anything. */
export async function startProbing(
  { server, api, profile, model, lossCheck }: Target,
  plain: unknown[],
): Promise<(probe: PlannedProbe) => Promise<Finding>> {
  const { envelope } = providerOf(profile);
  const fields = await lossCheck?.prepare(server, model);
  const send = (tools: unknown[]): Promise<Reply> =>
    server.send(api.path(model), { ...api.body(model, envelope.say(PROMPT), tools), ...fields });
  const usual = await send(plain);
  const judge = (reply: Reply, mark?: string): Verdict =>
    verdictOn(reply, server, (text) => {
      // Throws on a web page, which has status 200 too.
      JSON.parse(text);
      return lossCheck?.lossIn(text, mark, usual.text);
    });

  const { verdict, status, message } = judge(usual);
  if (verdict !== "accepted") {
    throw new Error(
      `${server.origin} does not accept a tool that breaks no rule${status ? ` (${status})` : ""}: ${message}`,
    );
  }
  return async ({ rule, breach, mark, raw, converted }) => ({
    rule,
    breach,
    raw: judge(await send(raw), mark),
    converted: Array.isArray(converted)
      ? judge(await send(converted), mark)
      : { verdict: "unsent", message: converted.message },
  });
}
