import { asString, type JsonObject } from "../../../src/base/json.js";
import type { Joiner, Report } from "../../../src/messages/joiner.js";
import { ABORTED, merge, reportText, StreamedCall } from "../../../src/messages/stream.js";
import { objectAt, objectsIn } from "../../envelope.js";

/** A block of `content`, with its call if it has an `input`. */
interface Block {
  fields: JsonObject;
  call: StreamedCall | undefined;
}

/** Joins the events of the Messages API. */
export function joinEvents(report: Report): Joiner {
  const message: JsonObject = {};
  const blocks = new Set<Block>();
  const byIndex = new Map<unknown, Block>();
  /** A program's next call comes whole in `message_start`. The SDK's own stream also adds later blocks to that list. */
  let initial: JsonObject[] = [];
  let hasStopped = false;

  function open(index: unknown, start: JsonObject): Block {
    const { type, id, name, toolset_name } = start;
    const wireName = toolset_name ? `${toolset_name}.${name}` : name;
    const isCall = type === "tool_use" || "input" in start;
    const call = isCall ? new StreamedCall(type === "tool_use" ? report : undefined, id, wireName) : undefined;
    const block = { fields: { ...start }, call };
    blocks.add(block);
    byIndex.set(index, block);
    reportBlock(start);
    if (type === "fallback") merge(message, { model: objectAt(start.to).model });
    return block;
  }

  function reportBlock({ text, thinking }: JsonObject): void {
    reportText(report, "text", text);
    reportText(report, "reasoning", thinking);
  }

  function close({ call, fields }: Block): void {
    call?.close(call.hasText ? undefined : fields.input);
  }

  function openInitial(count: number): void {
    for (const [index, start] of initial.slice(0, count).entries()) close(open(index, start));
    initial = [];
  }

  function addDelta(index: unknown, { type, partial_json, citation, ...delta }: JsonObject): void {
    const block = byIndex.get(index) ?? (type === "text_delta" ? open(index, { type: "text" }) : undefined);
    if (!block) return;
    block.call?.write(partial_json);
    merge(block.fields, citation ? { citations: [citation] } : delta, ["text", "thinking"]);
    reportBlock(delta);
  }

  return {
    add({ type, index, ...event }) {
      const block = byIndex.get(index);
      if (type === "message_start") {
        if (message.id && message.id === objectAt(event.message).id) return true;
        // A gateway that tries again starts over, and what came before belongs to no response.
        blocks.clear();
        byIndex.clear();
        hasStopped = false;
        merge(message, event.message);
        initial = objectsIn(objectAt(event.message).content);
      } else if (type === "content_block_start") {
        openInitial(Number(index));
        open(index, objectAt(event.content_block));
      } else if (type === "content_block_delta") addDelta(index, objectAt(event.delta));
      else if (type === "content_block_stop") {
        if (block && event.incomplete) blocks.delete(block);
        else if (block) close(block);
      } else if (type === "message_delta" || type === "message_stop" || type === "error") {
        openInitial(Infinity);
        const { delta, ...fields } = event;
        merge(merge(message, delta), fields);
        hasStopped ||= type === "message_stop";
        if (hasStopped) for (const open of blocks) if (open.call?.hasWholeObject) close(open);
      } else return type === "ping";
      return true;
    },
    hasEnded() {
      const reason = asString(message.stop_reason);
      const hasVoidCall =
        (reason === "tool_use" || reason === "end_turn") && [...blocks].some(({ call }) => call?.isVoid);
      return hasStopped && reason !== undefined && !message.error && !hasVoidCall;
    },
    response: (isBroken) => ({
      type: "message",
      role: "assistant",
      ...message,
      content: [...blocks].map(({ fields, call }) => (call ? { ...fields, input: call.input(fields.input) } : fields)),
      ...(isBroken && { stop_reason: ABORTED }),
    }),
  };
}
