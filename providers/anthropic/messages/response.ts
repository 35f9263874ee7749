import { asString, type JsonObject } from "../../../src/base/json.js";
import { legalName, objectIn } from "../../../src/profile/replay.js";
import type { Turn } from "../../../src/profile/turn.js";
import { endingOf } from "../../ending.js";
import {
  type CallFormat,
  callsIn,
  hasBlankText,
  isRaw,
  objectAt,
  objectsIn,
  requireResponse,
  textIn,
  withCalls,
  withoutTrailing,
} from "../../envelope.js";

const TOOL_USE: CallFormat = {
  read({ type, id, name, input, toolset_name }) {
    if (type !== "tool_use") return undefined;
    const call = { id: asString(id), name: asString(name) ?? "", arguments: input };
    // A member of one of Anthropic's own toolsets may share a name with one of ours. A dot is in no wire name.
    return toolset_name ? { ...call, name: `${toolset_name}.${call.name}`, echo: { toolset_name } } : call;
  },
  write: (block, call) => ({
    ...block,
    id: call.id,
    name: block.toolset_name ? legalName(String(block.name)) : call.name,
    input: objectIn(call.arguments),
  }),
};

const isThinking = ({ type }: JsonObject): boolean => type === "thinking" || type === "redacted_thinking";

/** Reads a message of the Messages API. */
export function readMessage(response: unknown): Turn {
  const expected = "an Anthropic message, with a content array";
  requireResponse(isRaw(response), expected);
  // Ollama's Messages API gives an empty turn no array.
  requireResponse(Array.isArray(response.content) || (response.type === "message" && !response.content), expected);
  const all = objectsIn(response.content);
  requireResponse(!all.some((block) => block.type === "tool-call" || "toolUse" in block), expected);

  // What comes before the last fallback block is from a model that then declined. Its calls get no result.
  const start = all.findLastIndex(({ type }) => type === "fallback") + 1;
  const isSpent = (block: JsonObject): boolean =>
    isThinking(block) || block.type === "connector_text" || block.type === "tool_use" || isOpen(block, all);
  const blocks = all.filter((block, index) => index >= start || !isSpent(block));
  const calls = callsIn(blocks, TOOL_USE);
  // It is null until a stream has ended.
  const reason = response.stop_reason === null ? "unfinished" : (asString(response.stop_reason) ?? "end_turn");
  const ending = endingOf(reason, calls.length > 0, "cut-off");
  return {
    id: response.id,
    ending,
    reason,
    calls,
    text: textIn(blocks.filter(({ type }) => type === "text")),
    refusal: asString(objectAt(response.stop_details).explanation),
    replay(replayed) {
      // The server finishes its own open calls only in a turn that it means to go on with.
      const goesOn = ending === "paused" || ending === "finished";
      const kept = withCalls(blocks, TOOL_USE, replayed).filter(
        (block) => !(block.type === "text" && hasBlankText(block)) && (goesOn || !isOpen(block, all)),
      );
      const content = withoutTrailing(kept, isThinking);
      return content.length > 0 ? [{ role: "assistant", content }] : [];
    },
  };
}

/** A call that Anthropic's servers run, and whose result is not in the turn. */
function isOpen({ type, id }: JsonObject, blocks: JsonObject[]): boolean {
  return (type === "server_tool_use" || type === "mcp_tool_use") && !blocks.some((block) => block.tool_use_id === id);
}
