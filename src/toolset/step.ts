import { quote } from "../base/text.js";
import type { Api } from "../profile/profile.js";
import type { Turn } from "../profile/turn.js";
import type { Call, Outcome } from "./call.js";
import type { Session } from "./session.js";
import { decodeTurn, distinctCalls, type ListedCall, replayedCalls } from "./turn.js";
import { leakedCall } from "./turn-markup.js";

/**
 * What a loop does next. `"continue"`: ask the model again. `"done"`: it has answered. `"cut-off"`: the response met a
 * limit or was aborted. `"blocked"`: the model refused, or a filter stopped it.
 */
export type StepStatus = "continue" | "done" | "cut-off" | "blocked";

/** One turn of a conversation, with its calls run and answered. */
export interface Step<Item = unknown, Kind = Call> {
  status: StepStatus;
  /** What to add to the history, whatever the status: the model's turn, then the replies. */
  items: Item[];
  /** One for each call in the turn, in order. */
  outcomes: Outcome<Kind>[];
}

/** What `step` adds to the history beside replies, in the types of the response that it was given. */
export type TurnOf<Types extends Api, Given> = (Types & { given: Given })["turn"] | Types["message"];

/** Runs calls, and gives each one outcome, in order. */
type Run = (calls: Call[]) => Promise<Outcome[]>;

/** Gives each listing an outcome. A call that is listed twice runs once. */
export async function runListed(listings: readonly ListedCall[], run: Run): Promise<Outcome[]> {
  const calls = distinctCalls(listings);
  const outcomes = await run(calls);
  const byCall = new Map(calls.map((call, index) => [call, outcomes[index]]));
  return listings.map(({ call }) => byCall.get(call) as Outcome);
}

/** Reads a response, runs its calls, and gives all that the history needs. */
export async function takeStep(
  session: Session,
  response: unknown,
  run: Run,
  reply: (outcomes: Outcome[]) => unknown[],
): Promise<Step> {
  const { envelope, noUserAfterResult } = session.shared.provider;
  const turn = envelope.read(response);
  const listings = decodeTurn(session, turn);
  const replayed = turn.replay ? replayedCalls(session, turn, listings) : [];
  const said = turn.replay?.(replayed) ?? [];

  // A call runs under the id that the history has for its first listing. A reply takes its own listing's id and name.
  for (const [index, { id }] of [...replayed.entries()].reverse()) if (id) (listings[index] as ListedCall).call.id = id;
  const outcomes = (await runListed(listings, run)).map((outcome, index) => {
    const { id, name = outcome.call.wireName } = replayed[index] ?? {};
    return { ...outcome, call: { ...outcome.call, ...(id && { id }), wireName: name } };
  });

  const notice = outcomes.length === 0 ? noticeOn(session, turn) : undefined;
  const status = notice ? "continue" : statusOf(turn);
  const items = [...said, ...reply(outcomes)];

  // Before an empty turn there may be a result too.
  const mayEndOnResult = said.length === 0 || outcomes.length > 0;
  const userIsNext = notice !== undefined || status !== "continue";
  if (noUserAfterResult && envelope.emptyTurn && mayEndOnResult && userIsNext) items.push(envelope.emptyTurn());
  if (notice) items.push(envelope.say(notice));
  return { status, items, outcomes };
}

function statusOf({ ending, calls }: Turn): StepStatus {
  if (ending === "blocked") return "blocked";
  if (ending === "aborted") return "cut-off";
  if (calls.length > 0 || ending === "paused") return "continue";
  return ending === "cut-off" ? "cut-off" : "done";
}

/** Tells the model of a call that failed to form, which it would take for made. */
function noticeOn(session: Session, { ending, reason, text }: Turn): string | undefined {
  if (ending === "malformed")
    return `Your last turn held no tool call that could be read (${quote(reason)}), so nothing ran. Send it again, in valid form.`;
  const name = ending === "finished" ? leakedCall(text) : undefined;
  if (!name || !session.get(name)) return undefined;
  return `Your call to ${name} arrived as text, so it did not run. Send it again as a tool call.`;
}
