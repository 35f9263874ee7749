import { asString, isBlank, type JsonObject } from "../../../src/base/json.js";
import { endingOf } from "../../../src/messages/ending.js";
import type { OpenedResponse } from "../../../src/messages/format.js";
import { objectAt, objectsIn, textOfBlocks, without } from "../../envelope.js";

const NARROWER_AS_INPUT = [
  "additional_tools",
  "computer_call_output",
  "custom_tool_call_output",
  "video_metadata_call",
  "video_metadata_call_output",
  "video_read_call",
  "video_read_call_output",
] as const;

/** The kinds of item that a request takes back only when they are completed, and are no other role's than the developer's. */
export type NarrowerAsInput = (typeof NARROWER_AS_INPUT)[number];

/** Opens a response of Responses or Realtime. `details` say why it is incomplete. */
export function openOutput(response: JsonObject, details: unknown): OpenedResponse | undefined {
  const items = objectsIn(response.output);
  // The Agents SDK has an `output` of its own, in another spelling.
  if (items.some((item) => "callId" in item) || (response.error && !response.status)) return undefined;
  const messages = items.filter(({ type }) => type === "message");
  const refusal = messages.flatMap(({ content }) => objectsIn(content)).find(({ type }) => type === "refusal");
  const status = asString(response.status) ?? "completed";
  const isCut = status === "incomplete";
  const reason = refusal ? "refusal" : (isCut && asString(objectAt(details).reason)) || status;
  const { ending } = endingOf(reason, isCut ? "cut-off" : "aborted");
  // The message that follows a program may come in a later response.
  const goesOn =
    ending === "finished" && /^program/.test(String(items.findLast(({ type }) => type !== "reasoning")?.type));
  return {
    id: response.id,
    reason,
    ending: goesOn ? "paused" : ending,
    entries: asInput(items),
    answer: textOfBlocks(messages.findLast(({ phase }) => phase !== "commentary")?.content),
    refusal: asString(refusal?.refusal),
  };
}

function asInput(items: JsonObject[]): JsonObject[] {
  // A hosted call and its output go together.
  const refused = new Set(items.filter(isRefusedAsInput).map((item) => item.call_id ?? item));
  const kept = items.filter((item) => !refused.has(item.call_id ?? item)).map(withoutOutputFields);
  // A blank message stays where reasoning may be tied to it, unless the turn has nothing else.
  const said = kept.filter((item) => !isBlankMessage(item));
  const isTied = said.some(({ type }) => type === "reasoning") && said.some(({ type }) => type !== "reasoning");
  return isTied ? kept : said;
}

function isRefusedAsInput({ type, status, role = "developer" }: JsonObject): boolean {
  const isNarrower = NARROWER_AS_INPUT.includes(type as NarrowerAsInput);
  return isNarrower && ((status ?? "completed") !== "completed" || role !== "developer");
}

function isBlankMessage({ type, content }: JsonObject): boolean {
  return type === "message" && !asString(content) && objectsIn(content).every(({ text }) => isBlank(text));
}

/** The API adds `created_by` and the SDK what it parsed, and a request may hold neither. */
function withoutOutputFields(item: JsonObject): JsonObject {
  const strip = (object: JsonObject): JsonObject => without(object, "created_by", "parsed", "parsed_arguments");
  const kept = strip(item.type === "message" ? { ...item, role: item.role ?? "assistant" } : item);
  for (const key of ["content", "output"]) if (Array.isArray(kept[key])) kept[key] = objectsIn(kept[key]).map(strip);
  return kept;
}
