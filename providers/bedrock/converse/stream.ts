import { isObject, type JsonObject } from "../../../src/base/json.js";
import type { Joiner, Report } from "../../../src/messages/joiner.js";
import { ABORTED, merge, reportText, StreamedCall } from "../../../src/messages/stream.js";
import { type Field, objectAt } from "../../envelope.js";

type Document = null | boolean | number | string | Document[] | { [key: string]: Document };

/** The output of a `ConverseCommand` that events of this type add up to. */
export type JoinedOutput<Event> = Partial<Field<Event, "metadata">> &
  Field<Event, "messageStop"> & {
    output: {
      message: {
        role: "assistant";
        content: (
          | { text: string; toolUse?: never; reasoningContent?: never }
          | { toolUse: { toolUseId: string; name: string; input: Document }; text?: never; reasoningContent?: never }
          | { reasoningContent: { reasoningText: { text: string; signature?: string } }; text?: never; toolUse?: never }
        )[];
      };
    };
  };

/** A block of `content`, with its fields as the deltas spell them. */
interface Block {
  fields: JsonObject;
  call?: StreamedCall;
  /** The pieces of redacted reasoning or of an image. */
  bytes: Uint8Array[];
}

/** Joins the events of a `ConverseStreamCommand`. */
export function joinEvents(report: Report): Joiner {
  const output: JsonObject = {};
  const blocks: Block[] = [];
  const byIndex = new Map<unknown, Block>();

  function open(index: unknown, start: JsonObject): Block {
    const { toolUseId, name, type } = objectAt(start.toolUse);
    const block: Block = { fields: { ...start }, bytes: [] };
    if (start.toolUse) block.call = new StreamedCall(type === "server_tool_use" ? undefined : report, toolUseId, name);
    blocks.push(block);
    byIndex.set(index, block);
    return block;
  }

  function addDelta(index: unknown, { toolResult, citation, ...delta }: JsonObject): void {
    // Text and reasoning have no start, and some models give them the index of another block.
    const known = byIndex.get(index);
    const isSameKind = known && !known.call && !known.fields.reasoningContent === !delta.reasoningContent;
    const block = isSameKind ? known : open(index, {});
    if (known?.call && !known.call.isClosed) byIndex.set(index, known);
    merge(block.fields, delta, ["text"]);
    if (citation) merge(block.fields, { citations: [citation] }, []);
    if (toolResult) merge(block.fields, { toolResult: { content: toolResult } }, []);
    const reasoning = objectAt(delta.reasoningContent);
    const bytes = reasoning.redactedContent ?? objectAt(objectAt(delta.image).source).bytes;
    if (ArrayBuffer.isView(bytes)) block.bytes.push(bytes as Uint8Array);
    reportText(report, "text", delta.text);
    reportText(report, "reasoning", reasoning.text);
  }

  return {
    add(event) {
      const [kind = "", body] = Object.entries(event).find(([, value]) => isObject(value)) ?? [];
      const { contentBlockIndex: index, start, delta } = objectAt(body);
      const { toolUse } = objectAt(delta);
      if (kind === "contentBlockStart") open(index, objectAt(start));
      else if (toolUse) byIndex.get(index)?.call?.write(objectAt(toolUse).input);
      else if (kind === "contentBlockDelta") addDelta(index, objectAt(delta));
      else if (kind === "contentBlockStop") byIndex.get(index)?.call?.close();
      else if (kind === "messageStop" || kind === "metadata") merge(output, body);
      else if (kind.endsWith("Exception")) output.error = { type: kind, message: objectAt(body).message };
      else return kind === "messageStart";
      return true;
    },
    hasEnded() {
      return (
        Boolean(output.stopReason) &&
        !output.error &&
        !(output.stopReason === "tool_use" && blocks.some(({ call }) => call?.isVoid))
      );
    },
    response: (isBroken) => ({
      ...output,
      output: { message: { role: "assistant", content: blocks.flatMap(contentOf) } },
      ...(isBroken && { stopReason: ABORTED }),
    }),
  };
}

function contentOf({ fields, call, bytes }: Block): JsonObject[] {
  const { toolUse, reasoningContent, citations, text, image } = fields;
  if (call) return [{ toolUse: { ...objectAt(toolUse), input: call.input(objectAt(toolUse).input) } }];
  if (citations) return [{ citationsContent: { content: text ? [{ text }] : [], citations } }];
  if (image && bytes.length > 0) return [{ image: { ...image, source: { bytes: concat(bytes) } } }];
  if (!isObject(reasoningContent)) return Object.keys(fields).length > 0 ? [fields] : [];
  const { redactedContent, ...reasoningText } = reasoningContent;
  if (!redactedContent) return [{ reasoningContent: { reasoningText: { text: "", ...reasoningText } } }];
  return [{ reasoningContent: { redactedContent: bytes.length > 0 ? concat(bytes) : redactedContent } }];
}

function concat(pieces: Uint8Array[]): Uint8Array {
  return Uint8Array.from(pieces.flatMap((piece) => [...piece]));
}
