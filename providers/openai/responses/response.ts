import { asString, type JsonObject } from "../../../src/base/json.js";
import { SEARCH_TOOL_NAME } from "../../../src/base/wire-name.js";
import { argumentText, legalName, objectIn } from "../../../src/profile/replay.js";
import { cutOff, type Turn } from "../../../src/profile/turn.js";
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
  without,
  withoutTrailing,
} from "../../envelope.js";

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

/** An item of `output` that the application answers: a function call, or a native search. */
const CALL_ITEM: CallFormat = {
  read(item) {
    const isSearch = item.type === "tool_search_call" && item.execution === "client";
    if (item.type !== "function_call" && !isSearch) return undefined;
    const own = asString(item.name) ?? "";
    const namespace = asString(item.namespace);
    const isWhole = item.status !== "incomplete" && item.status !== "in_progress";
    return {
      id: asString(item.call_id),
      // A loaded tool is its own namespace. Any other is the application's, and a dot is in no wire name.
      name: isSearch ? SEARCH_TOOL_NAME : namespace && namespace !== own ? `${namespace}.${own}` : own,
      arguments: item.arguments,
      native: isSearch,
      halted: isWhole ? undefined : cutOff(String(item.status)),
      echo: item.caller ? { caller: item.caller } : undefined,
    };
  },
  write(item, { id: call_id, name, arguments: args }) {
    if (item.type !== "function_call") return { ...item, call_id, arguments: objectIn(args) };
    const own = item.namespace ? legalName(String(item.name)) : name;
    return { ...item, call_id, name: own, arguments: argumentText(args) };
  },
};

/** Reads a response of the Responses API. */
export function readResponse(response: unknown): Turn {
  const expected = "an OpenAI response, with an output array";
  requireResponse(
    isRaw(response) && Array.isArray(response.output) && response.object !== "realtime.response",
    expected,
  );
  return readOutput(response, response.incomplete_details, expected);
}

/** What Responses and Realtime have in common. `details` say why a response is incomplete. */
export function readOutput(response: JsonObject, details: unknown, expected: string): Turn {
  const items = objectsIn(response.output);
  // The Agents SDK has an `output` of its own, in another spelling.
  requireResponse(!items.some((item) => "callId" in item), expected);
  const calls = callsIn(items, CALL_ITEM);
  const parts = items.flatMap((item) => (item.type === "message" ? objectsIn(item.content) : []));
  const status = asString(response.status) ?? "completed";
  const isCut = status === "incomplete";
  const refusal = parts.find(({ type }) => type === "refusal");
  const reason = refusal ? "refusal" : (isCut && asString(objectAt(details).reason)) || status;
  return {
    id: response.id,
    ending: endingOf(reason, calls.length > 0, isCut ? "cut-off" : "aborted"),
    reason,
    calls,
    text: textIn(parts),
    answer: textIn(
      objectsIn(items.findLast((item) => item.type === "message" && item.phase !== "commentary")?.content),
    ),
    refusal: asString(refusal?.refusal),
    replay: (replayed) => asInput(withCalls(items, CALL_ITEM, replayed)),
  };
}

function asInput(items: JsonObject[]): JsonObject[] {
  // A hosted call and its output go together.
  const refused = new Set(items.filter(isRefusedAsInput).map((item) => item.call_id ?? item));
  const kept = items.filter((item) => !refused.has(item.call_id ?? item)).map(withoutOutputFields);
  // A blank message stays where it is the "required following item" of some reasoning.
  const last = withoutTrailing(kept, (item) => item.type === "reasoning" || isBlankMessage(item));
  const said = last.filter((item, index) => !isBlankMessage(item) || last[index - 1]?.type === "reasoning");
  // "Duplicate item found with id"
  const seen = new Set<unknown>();
  return said.map((item) => (seen.size === seen.add(item.id).size ? without(item, "id") : item));
}

function isRefusedAsInput({ type, status, role = "developer" }: JsonObject): boolean {
  const isNarrower = NARROWER_AS_INPUT.includes(type as NarrowerAsInput);
  return isNarrower && ((status ?? "completed") !== "completed" || role !== "developer");
}

function isBlankMessage({ type, content }: JsonObject): boolean {
  return type === "message" && Array.isArray(content) && objectsIn(content).every(hasBlankText);
}

/** The API adds `created_by` and the SDK what it parsed, and a request may hold neither. */
function withoutOutputFields(item: JsonObject): JsonObject {
  const strip = (object: JsonObject): JsonObject => without(object, "created_by", "parsed", "parsed_arguments");
  const kept = strip(item);
  for (const key of ["content", "output"]) if (Array.isArray(kept[key])) kept[key] = objectsIn(kept[key]).map(strip);
  return kept;
}
