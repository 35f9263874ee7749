import { asString, type JsonObject } from "../../../src/base/json.js";
import type { Joiner, Report } from "../../../src/messages/joiner.js";
import { extend, merge, reportText, StreamedCall } from "../../../src/messages/stream.js";
import { type Field, objectAt, objectsIn, textOfBlocks } from "../../envelope.js";

/** The interaction that events of this type add up to. */
export type JoinedInteraction<Event> = Field<Extract<Event, { event_type: "interaction.completed" }>, "interaction"> & {
  steps: Field<Extract<Event, { event_type: "step.start" }>, "step">[];
  output_text?: string;
};

/** A step, with the content or the summary that its deltas have written. */
interface Step {
  fields: JsonObject;
  parts: JsonObject[];
  call: StreamedCall;
}

const MEDIA: readonly unknown[] = ["image", "audio", "video", "document"];

/** Joins the events of the Interactions API. */
export function joinEvents(report: Report): Joiner {
  const interaction: JsonObject = {};
  const steps: Step[] = [];
  const byIndex = new Map<unknown, Step>();
  let hasCompleted = false;

  function open(index: unknown, start: JsonObject): Step {
    const call = new StreamedCall(start.type === "function_call" ? report : undefined, start.id, start.name);
    const step = { fields: { ...start }, parts: [], call };
    steps.push(step);
    byIndex.set(index, step);
    if (start.type === "thought" || start.type === "model_output")
      for (const part of objectsIn(start.summary ?? start.content)) addPart(step, part);
    return step;
  }

  function addPart({ fields, parts }: Step, part: JsonObject): void {
    extend(parts, part, ["text"], ({ type }) => type === "text" && part.type === "text");
    reportText(report, fields.type === "thought" ? "reasoning" : "text", part.text);
  }

  function addDelta(index: unknown, delta: JsonObject): void {
    const { type, ...fields } = delta;
    const step =
      byIndex.get(index) ?? open(index, { type: String(type).startsWith("thought") ? "thought" : "model_output" });
    if (type === "arguments_delta") step.call.write(fields.arguments);
    else if (type === "thought_summary") addPart(step, objectAt(fields.content));
    else if (type === "text" || MEDIA.includes(type)) addPart(step, delta);
    else if (type === "text_annotation_delta") addPart(step, { type: "text", text: "", ...fields });
    else merge(step.fields, fields);
  }

  function stepOf({ fields, parts, call }: Step): JsonObject {
    const written = parts.length > 0 && { [fields.type === "thought" ? "summary" : "content"]: parts };
    return { ...fields, ...written, ...(call.hasText && { arguments: call.input(fields.arguments) }) };
  }

  return {
    add({ event_type: type, index, ...event }) {
      const step = byIndex.get(index);
      if (type === "step.start") open(index, objectAt(event.step));
      else if (type === "step.delta") addDelta(index, objectAt(event.delta));
      else if (type === "step.stop") step?.call.close(step.call.hasText ? undefined : step.fields.arguments);
      else if (type === "error") interaction.error = event.error ?? event;
      else merge(interaction, event.interaction ?? { status: event.status });
      if (type !== "interaction.completed") return typeof type === "string";

      // After `requires_continuation`, the SDK streams the rest.
      hasCompleted = interaction.status !== "requires_continuation";
      if (steps.length === 0) reportText(report, "text", textOf(objectsIn(interaction.steps)));
      return true;
    },
    hasEnded() {
      return hasCompleted && !interaction.error && !steps.some(({ call }) => call.isVoid);
    },
    response(isBroken) {
      const stated = objectsIn(interaction.steps);
      const joined = stated.length > steps.length ? stated : steps.map(stepOf);
      const status = interaction.error ? "failed" : isBroken ? "cancelled" : asString(interaction.status);
      // The SDK adds `output_text` to a whole interaction.
      const output_text = textOf(joined);
      return { ...interaction, status, steps: joined, ...(output_text && { output_text }) };
    },
  };
}

function textOf(steps: JsonObject[]): string {
  return textOfBlocks(steps.flatMap(({ type, content }) => (type === "model_output" ? objectsIn(content) : [])));
}
