import { asString, isBlank, isObject, type JsonObject } from "../../../src/base/json.js";
import { SEARCH_TOOL_NAME } from "../../../src/base/wire-name.js";
import type { Joiner, Report } from "../../../src/messages/joiner.js";
import { merge, reportText, StreamedCall } from "../../../src/messages/stream.js";
import { objectAt, objectsIn, textOfBlocks } from "../../envelope.js";

/** An item of `output`, as far as it has come. */
interface Output {
  item: JsonObject;
  call?: StreamedCall;
  /** The parts that deltas have written, by the item's field and their place in it. */
  parts: Map<string, { field: string; part: JsonObject }>;
  isDone?: boolean;
}

/** For each delta of text: what it is to the reader, the item's field, the part's type, and the part's field. */
const TEXT_DELTAS = new Map<unknown, readonly ["text" | "reasoning", string, string, string]>([
  ["response.output_text.delta", ["text", "content", "output_text", "text"]],
  ["response.refusal.delta", ["text", "content", "refusal", "refusal"]],
  ["response.reasoning_text.delta", ["reasoning", "content", "reasoning_text", "text"]],
  ["response.reasoning_summary_text.delta", ["reasoning", "summary", "summary_text", "text"]],
]);

/** Some gateways end as Realtime does, with `done`, where only the response says how it went. */
const END = /^response\.(?:completed|incomplete|failed|done)$/;

/** Joins the events of the Responses API. */
export function joinEvents(report: Report): Joiner {
  let outputs: Output[] = [];
  const byIndex = new Map<unknown, Output>();
  const byId = new Map<unknown, Output>();
  let response: JsonObject = { object: "response" };
  let ending: string | undefined;
  let error: unknown;

  /** Some hosts give no index or the same for all, and others a new id in each event. */
  function find(index: unknown, id: unknown): Output | undefined {
    const atIndex = index === undefined ? outputs.at(-1) : byIndex.get(index);
    return !id || atIndex?.item.id === id ? atIndex : (byId.get(id) ?? atIndex);
  }

  function open(item: JsonObject, index?: unknown): Output {
    const name = nameOf(item);
    const output: Output = { item, parts: new Map() };
    if (name !== undefined) output.call = new StreamedCall(report, item.call_id, name);
    outputs.push(output);
    byIndex.set(index, output);
    byId.set(item.id, output);
    return output;
  }

  function finish(output: Output, item: JsonObject): void {
    if (output.isDone) return;
    output.isDone = true;
    output.item = withArguments(item, output.call?.text || output.item.arguments);
    output.call?.identify(item.call_id, nameOf(item));
    if (item.status !== "incomplete") output.call?.close(output.item.arguments);
    if (output.parts.size > 0) return;
    if (item.type === "message") reportText(report, "text", textOfBlocks(item.content));
    if (item.type === "reasoning")
      reportText(report, "reasoning", textOfBlocks(item.summary) || textOfBlocks(item.content));
  }

  function addText(event: JsonObject): void {
    const [kind, field, type, key] = TEXT_DELTAS.get(event.type) ?? [];
    if (!kind || !field || !key) return;
    const item = kind === "text" ? { type: "message", role: "assistant" } : { type: "reasoning", summary: [] };
    const { parts } =
      find(event.output_index, event.item_id) ?? open({ id: event.item_id, ...item }, event.output_index);
    const place = `${type} ${event.content_index ?? event.summary_index}`;
    if (!parts.has(place))
      parts.set(place, { field, part: { type, ...(type === "output_text" && { annotations: [] }) } });
    merge(objectAt(parts.get(place)?.part), { [key]: event.delta }, [key]);
    reportText(report, kind, event.delta);
  }

  /** The last event lists the output again, though some hosts leave it empty. What only it has is reported now. */
  function end(): void {
    const final = objectsIn(response.output);
    if (final.length < outputs.length) {
      for (const { call } of outputs) if (call?.hasWholeObject) call.close();
      return;
    }
    const byCall = new Map(outputs.map((output) => [output.item.call_id, output]));
    const streamed = [...outputs];
    outputs = final.map((item, at) => {
      const known = item.call_id ? byCall.get(item.call_id) : (byId.get(item.id) ?? streamed[at]);
      const output = known && known.item.type === item.type ? known : open(item);
      // Encrypted content differs between the two copies, and the streamed one is what clients send back.
      if (output.isDone) output.item = merge(merge({ ...item }, output.item), { status: item.status });
      else finish(output, item);
      return output;
    });
  }

  return {
    add(event) {
      const type = asString(event.type) ?? "";
      const item = objectAt(event.item);
      const output = find(event.output_index, event.item_id ?? item.id);
      if (type === "response.output_item.added") open(item, event.output_index);
      else if (type === "response.output_item.done") {
        const isOther = !output || output.item.type !== item.type || (output.isDone && output.item.id !== item.id);
        finish(isOther ? open(item, event.output_index) : output, item);
      } else if (type === "response.function_call_arguments.delta") output?.call?.write(event.delta);
      else if (type === "response.function_call_arguments.done" && output?.call)
        output.item = { ...output.item, arguments: event.arguments };
      else if (type === "error") error = event.error ?? { code: event.code, message: event.message };
      else if (isObject(event.response)) response = { ...response, ...event.response };
      else addText(event);

      if (END.test(type)) {
        ending = type === "response.done" ? asString(response.status) : type.slice("response.".length);
        end();
      }
      return type.startsWith("response.") || type === "error";
    },
    hasEnded: () => ending !== undefined && !error,
    response(isBroken) {
      const output = outputs.map(itemOf);
      const status = error || ending === "failed" ? "failed" : isBroken ? "cancelled" : undefined;
      const stated = ending === "completed" && response.status !== "in_progress" ? response.status : undefined;
      // The SDK adds this to a whole response, and its type has it.
      const output_text = textOfBlocks(
        output.flatMap(({ type, content }) => (type === "message" ? objectsIn(content) : [])),
      );
      return { ...response, status: status ?? stated ?? ending, ...(error ? { error } : {}), output, output_text };
    },
  };
}

/** The wire name of a call that the application answers. A loaded tool is its own namespace. */
function nameOf({ type, execution, name = "", namespace }: JsonObject): string | undefined {
  if (type === "tool_search_call" && execution === "client") return SEARCH_TOOL_NAME;
  if (type !== "function_call") return undefined;
  return namespace && namespace !== name ? `${namespace}.${name}` : String(name);
}

function withArguments(item: JsonObject, streamed: unknown): JsonObject {
  return item.type === "function_call" && isBlank(item.arguments ?? "") ? { ...item, arguments: streamed ?? "" } : item;
}

function itemOf({ item, call, parts, isDone }: Output): JsonObject {
  if (isDone) return item;
  const written: JsonObject = {};
  for (const { field, part } of parts.values()) merge(written, { [field]: [part] }, []);
  const isWhole = call && (call.hasWholeObject || (!call.hasText && item.arguments));
  return { ...withArguments(item, call?.text), ...written, status: isWhole ? "completed" : "incomplete" };
}
