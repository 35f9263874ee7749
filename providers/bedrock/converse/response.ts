import { asString, isObject } from "../../../src/base/json.js";
import { objectIn } from "../../../src/profile/replay.js";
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
  read({ toolUse }) {
    // Bedrock runs a server tool itself.
    if (!isObject(toolUse) || toolUse.type === "server_tool_use") return undefined;
    return { id: asString(toolUse.toolUseId), name: asString(toolUse.name) ?? "", arguments: toolUse.input };
  },
  write: (block, { id, name, arguments: args }) => ({
    ...block,
    toolUse: { ...objectAt(block.toolUse), toolUseId: id, name, input: objectIn(args) },
  }),
};

/** What Bedrock throws, mostly on Nova, where another model would stop with `malformed_tool_use`. */
const BAD_CALL = "Model produced invalid sequence as part of ToolUse";

/** Reads the output of a `ConverseCommand`, or its error over a call that did not form. */
export function readConverse(given: unknown): Turn {
  const isBadCall = asString(objectAt(given).message)?.includes(BAD_CALL);
  const response = isBadCall ? { output: {}, stopReason: "malformed_tool_use" } : given;
  requireResponse(isRaw(response) && isObject(response.output), "the output of a ConverseCommand, with output.message");
  const message = objectAt(response.output.message);
  const blocks = objectsIn(message.content);
  const calls = callsIn(blocks, TOOL_USE);
  const reason = asString(response.stopReason) ?? "end_turn";
  return {
    id: objectAt(response.$metadata).requestId,
    ending: endingOf(reason, calls.length > 0, "cut-off"),
    reason,
    calls,
    text: textIn(blocks),
    replay(replayed) {
      const kept = withCalls(blocks, TOOL_USE, replayed).filter((block) => !hasBlankText(block));
      const content = withoutTrailing(kept, (block) => block.reasoningContent !== undefined);
      return content.length > 0 ? [{ ...message, role: "assistant", content }] : [];
    },
  };
}
