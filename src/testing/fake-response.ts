import { cached } from "../base/cache.js";
import { requireKnownKeys, requireOption, requireType } from "../base/errors.js";
import { isObject, type JsonObject } from "../base/json.js";
import { hashedId, makeCallsLegal } from "../messages/calls.js";
import type { WriteContext } from "../messages/format.js";
import { entriesOf } from "../messages/legal.js";
import { type CallPart, type Message, textPart } from "../messages/message.js";
import { encodeArguments } from "../tool/decode.js";
import type { NamedTool } from "../toolset/call.js";
import { requireTool, spellCall } from "../toolset/decode.js";
import { conversationOf } from "../toolset/toolset.js";
import type { AnyToolset, ApiOf } from "../toolset/types.js";

/** What a fake model says and calls. */
export interface FakeTurn {
  text?: string | undefined;
  /** In the server's terms, as `execute` is to get them. */
  calls?: readonly (NamedTool & { arguments?: JsonObject | undefined; id?: string | undefined })[] | undefined;
}

/** A conversation may hold the same call twice, and its ids must differ. */
const counterOf = cached((_toolset: object) => ({ responses: 0 }));

/**
 * A finished response in the form of the toolset's API, with each call as its model would write it. Throws
 * `unknown-tool` for a tool that the toolset lacks.
 *
 * @example
 * const response = fakeResponse(toolset, { calls: [{ name: "save_issue", arguments: { id: 7, assignee: null } }] });
 * const { outcomes } = await toolset.step(response, execute);
 */
export function fakeResponse<Given extends AnyToolset>(toolset: Given, turn: FakeTurn = {}): ApiOf<Given>["response"] {
  const offer = conversationOf(toolset).offer();
  requireKnownKeys(turn, ["text", "calls"], "fakeResponse's second argument");
  const { text, calls = [] } = turn;
  requireType(text, "string", "text");
  requireOption(Array.isArray(calls), "calls must be an array of { server?, name, arguments? }.");
  const parts = calls.map((call): CallPart => {
    requireKnownKeys(call, ["server", "name", "arguments", "id"], "A call");
    requireType(call.id, "string", "A call's id");
    const tool = requireTool(offer, call);
    return {
      type: "call",
      id: call.id,
      ...spellCall(offer, tool.wireName, encodeArguments(tool, call.arguments ?? {})),
    };
  });

  const id = hashedId(JSON.stringify([counterOf(toolset).responses++, turn]));
  const message: Message = { role: "assistant", index: 0, parts: [...(text ? [textPart(text)] : []), ...parts] };
  const context: WriteContext = { rules: offer.provider, report() {}, reply: () => [] };
  makeCallsLegal([message], offer.provider, context.report, { seed: () => id });
  return offer.provider.envelope.messages.respond(entriesOf(message, context).filter(isObject), id, parts.length > 0);
}
