import { parseArguments } from "../arguments/parse.js";
import { callError } from "../arguments/refusal.js";
import { quote } from "../base/text.js";
import type { WireCall } from "../profile/turn.js";
import { decodeArguments } from "../tool/decode.js";
import { SEARCH_TOOL_NAME } from "../tool/names.js";
import type { Call, RefusedCall, SearchCall, ToolCall } from "./call.js";
import type { Session } from "./session.js";
import type { Shared } from "./shared.js";

/** Finds the tool that a call names, and sends its arguments down the one road. */
export function decodeCall(session: Session, { id, name, arguments: sent, halted, native }: WireCall): Call {
  const { shared } = session;
  const wireName = typeof name === "string" ? name : "";
  const tool = session.get(wireName);
  const result = halted
    ? ({
        ok: false,
        error: callError("incomplete", `The call was not run: ${halted}. Send it again, shorter if you can.`),
      } as const)
    : tool
      ? decodeArguments(tool, sent)
      : unknownTool(shared, wireName, sent);

  // Fields are added one by one, since a `Call` must come back the same from JSON, where `undefined` does not.
  const call = result as Partial<Record<keyof ToolCall | keyof RefusedCall, unknown>>;
  if (typeof id === "string") call.id = id;
  call.wireName = wireName;
  if (tool?.server !== undefined) call.server = tool.server;
  if (tool) call.name = tool.name;
  if (result.ok && tool?.annotations) call.annotations = { ...tool.annotations };
  if (tool && wireName === SEARCH_TOOL_NAME) {
    if (result.ok) call.search = true;
    if (shared.isNative && (native || shared.provider.envelope.native?.deferred)) call.native = true;
  }
  return call as ToolCall | SearchCall | RefusedCall;
}

function unknownTool({ searchTool, limits }: Shared, name: string, sent: unknown): Omit<RefusedCall, "wireName"> {
  const remedy = searchTool
    ? `Use ${SEARCH_TOOL_NAME} to find the right one.`
    : "Use the exact name of a tool that you were given.";
  const error = callError("unknown-tool", `There is no tool named ${quote(name, 130)}. ${remedy}`);
  const parsed = parseArguments(sent, limits);
  if (parsed.ok) return { ok: false, arguments: parsed.value, error };
  return { ok: false, error: { ...error, issues: [{ path: "", message: parsed.error.message }] } };
}
