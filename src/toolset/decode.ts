import { parseArguments } from "../arguments/parse.js";
import { type CallError, callError } from "../arguments/refusal.js";
import { quote } from "../base/text.js";
import type { WireCall } from "../profile/turn.js";
import type { ConvertedTool } from "../tool/convert.js";
import { type DecodedArguments, decodeArguments } from "../tool/decode.js";
import { type Grant, problemsWith, withFixedValues } from "../tool/recheck.js";
import type { Call, RefusedCall, SearchCall, ToolCall } from "./call.js";
import { nearestName, trimName } from "./call-names.js";
import type { Session } from "./session.js";

/** Finds the tool that a call names, and sends its arguments down the one road. */
export function decodeCall(session: Session, { id, name, arguments: sent, halted, native }: WireCall): Call {
  const { shared } = session;
  const wireName = typeof name === "string" ? name : "";
  const named = session.get(wireName);
  const tool = named ?? (halted ? undefined : toolBehindSlip(session, wireName));
  const result = halted
    ? ({
        ok: false,
        error: callError("incomplete", `The call was not run: ${halted}.`),
      } as const)
    : tool
      ? decodeFor(session, tool, sent)
      : unknownTool(session, wireName, sent);
  if (result.ok && !named) result.changes.unshift({ path: "", code: "name-trimmed", from: wireName });

  // Fields are added one by one, since a `Call` must come back the same from JSON, where `undefined` does not.
  const call = result as Partial<Record<keyof ToolCall | keyof RefusedCall, unknown>>;
  if (typeof id === "string") call.id = id;
  call.wireName = named || !tool ? wireName : tool.wireName;
  if (tool?.server !== undefined) call.server = tool.server;
  if (tool) call.name = tool.name;
  if (result.ok && tool?.annotations) call.annotations = { ...tool.annotations };
  if (tool && tool.wireName === session.searchTool?.wireName) {
    if (result.ok) call.search = true;
    if (shared.isNative && (native || shared.provider.envelope.native?.deferred)) call.native = true;
  }
  return call as ToolCall | SearchCall | RefusedCall;
}

function toolBehindSlip(session: Session, name: string): ConvertedTool | undefined {
  const tool = session.get(trimName(name));
  return tool?.policy.override.repair === false ? undefined : tool;
}

/** Fixed values are set last, so no step can drop or change them, and the server's own schema has the last word. */
function decodeFor(session: Session, tool: ConvertedTool, sent: unknown): DecodedArguments {
  if (!tool.hiddenSpellings) return decodeArguments(tool, sent);
  const grant = session.grant(tool.wireName) as Grant;
  const decoded = decodeArguments(tool, sent, (args) => problemsWith(grant, withFixedValues(grant, args)));
  return decoded.ok ? { ...decoded, arguments: withFixedValues(grant, decoded.arguments) } : decoded;
}

function unknownTool(session: Session, name: string, sent: unknown): Omit<RefusedCall, "wireName"> {
  const error = noSuchTool(session, name);
  const parsed = parseArguments(sent, session.shared.limits, { mends: true });
  if (parsed.ok) return { ok: false, arguments: parsed.value, error };
  return { ok: false, error: { ...error, issues: [{ path: "", message: parsed.error.message }] } };
}

/** The same words for a tool that is not allowed, so that the model learns nothing of it. */
export function noSuchTool({ searchTool, access }: Session, name: string): CallError {
  const nearest = nearestName(name, [...access.allowed, ...(searchTool ? [searchTool] : [])]);
  const suggestion = nearest === undefined ? "" : ` Did you mean "${nearest}"?`;
  const remedy = searchTool
    ? `Use ${searchTool.wireName} to find the right one.`
    : "Use the exact name of a tool that you were given.";
  return callError("unknown-tool", `There is no tool named ${quote(name, 130)}.${suggestion} ${remedy}`);
}
