import type { JsonObject } from "../../../src/base/json.js";
import type { Joiner, Report } from "../../../src/messages/joiner.js";
import { ABORTED, merge, reportText, StreamedCall } from "../../../src/messages/stream.js";
import { objectAt, objectsIn } from "../../envelope.js";

/** Joins the lines of Ollama's `/api/chat`, in which each call comes whole. */
export function joinLines(report: Report): Joiner {
  const response: JsonObject = { message: { role: "assistant", content: "" } };
  return {
    add(line) {
      merge(response, line, ["content", "thinking"]);
      const { thinking, content, tool_calls } = objectAt(line.message);
      reportText(report, "reasoning", thinking);
      reportText(report, "text", content);
      for (const { id, function: called } of objectsIn(tool_calls)) {
        const { name, arguments: args } = objectAt(called);
        new StreamedCall(report, id, name).close(args);
      }
      return "done" in line || "error" in line;
    },
    hasEnded: () => response.done === true && !response.error,
    response: (isBroken) => (isBroken ? { ...response, done: false, done_reason: ABORTED } : response),
  };
}
