// Finds where a log holds calls, and puts normalized arguments back there. The APIs' own readers say what each call is.

import { readCall } from "../../providers/blocks.js";
import * as profiles from "../../providers/index.js";
import { isContainer, isObject, type JsonObject, valueAt } from "../../src/base/json.js";
import { quote } from "../../src/base/text.js";
import type { CallShape } from "../../src/messages/format.js";
import type { CallPart } from "../../src/messages/message.js";
import { type ModelResponse, readResponse } from "../../src/messages/read.js";
import { type Api, providerOf } from "../../src/profile/profile.js";
import { compact, partsOf, spansOf } from "../input/json-text.js";
import { lineAt } from "../input/jsonc.js";
import type { LogRecord } from "./records.js";

const APIS = Object.values(profiles).map((create) => providerOf<Api>(create()));

/** MCP's own forms, and a call that Anthropic's MCP client made, which is not the application's to answer. */
const PLAIN: CallShape = { idKey: "id", argumentsKey: "arguments" };
const REQUEST: CallShape = { ...PLAIN, within: "params" };
const HOSTED: CallShape = { type: "mcp_tool_use", idKey: "id", argumentsKey: "input" };
const SHAPES = [...APIS.flatMap(({ envelope }) => envelope.messages.calls), HOSTED];

/** Results have names too, and so have calls to the provider's own tools and to custom ones. */
const OTHER_TYPES = /_result$|_output$|^server_|(?:search|interpreter|custom_tool)_call$/;

function shapeOf(entry: JsonObject): CallShape | undefined {
  const { method, name, role, type } = entry;
  if (method === "tools/call") return REQUEST;
  if (OTHER_TYPES.test(String(valueAt(entry, ["toolUse", "type"]) ?? type))) return undefined;
  if ("name" in entry && "arguments" in entry) return PLAIN;
  // Some servers write a `function_call` with empty fields into every message.
  const isFilled = (body: unknown): boolean => isObject(body) && Object.values(body).some(Boolean);
  const fitting = SHAPES.filter((shape) => (shape.within ? isFilled(entry[shape.within]) : shape.type === type));
  const withArguments = fitting.filter(({ within = "", argumentsKey }) => valueAt(entry, [within, argumentsKey]));
  const bare = name !== undefined && !role ? PLAIN : undefined;
  return withArguments.find(({ isText }) => isText) ?? withArguments[0] ?? fitting[0] ?? bare;
}

/** Where responses, requests and messages hold calls. */
const HOLDERS = /^(?:messages?|choices|tool_calls|contents?|candidates|parts|input|output|steps)$/;
/** What shows that an object with no call belongs to such a log. */
const MESSAGE_KEYS = ["jsonrpc", "method", "result", "error", "role", "type", "promptFeedback"];
/** What a call with no arguments may have. */
const PLAIN_KEYS = ["name", "id", "call_id", "type", "task", "_meta"];

/** An entry that is a call, or should have been. */
export interface Entry extends LogRecord {
  shape?: CallShape;
  call?: CallPart | undefined;
  /** The response that it is a part of, if the log has that whole. */
  response?: ModelResponse;
}

/** The calls in a record, in the order written. Each message that holds none gives `undefined`. */
export function entriesIn(record: LogRecord): (Entry | undefined)[] {
  const { value } = record;
  if (Array.isArray(value)) return childrenOf(record).flatMap(entriesIn);
  const calls = callsIn(record);
  if (calls.length > 0) return calls;
  const isMessage =
    isObject(value) && Object.keys(value).some((key) => MESSAGE_KEYS.includes(key) || HOLDERS.test(key));
  return [isMessage ? undefined : record];
}

function callsIn(record: LogRecord): Entry[] {
  const { value } = record;
  const shape = isObject(value) && shapeOf(value);
  if (shape) return [{ ...record, shape, call: readCall(value, shape) }];
  const entries = childrenOf(record, (key) => Array.isArray(value) || HOLDERS.test(key)).flatMap(callsIn);
  const response = entries.length > 0 && isObject(value) && responseIn(value);
  if (!response) return entries;
  // Both lists are in the order written, but only the log's has hosted calls and those of further choices.
  const unmatched = response.calls.filter(({ isCustom, native }) => !isCustom && native !== "search").reverse();
  return entries.map((entry) => {
    const next = unmatched.at(-1);
    const isNext = next && next.name === entry.call?.name && next.arguments === entry.call.arguments;
    return isNext ? { ...entry, call: unmatched.pop(), response } : entry;
  });
}

/** As the first API that finds a call in it reads it. */
function responseIn(value: JsonObject): ModelResponse | undefined {
  for (const api of APIS) {
    try {
      const response = api.envelope.messages.open(value) && readResponse(value, api);
      if (response?.calls.length) return response;
    } catch {
      // It only looks like a response of this API.
    }
  }
  return undefined;
}

function childrenOf({ line, text, value }: LogRecord, isWanted = (_key: string) => true): LogRecord[] {
  if (!isContainer(value) || !Object.keys(value).some(isWanted)) return [];
  const children: LogRecord[] = [];
  let counted = 0;
  for (const [key, { start, end }] of spansOf(text)) {
    line += lineAt(text.slice(counted, start), start - counted) - 1;
    counted = start;
    if (isWanted(key)) children.push({ line, text: text.slice(start, end), value: (value as JsonObject)[key] });
  }
  return children;
}

/** Throws the reason if the entry is no call. `sent` is its arguments as the log spells them. */
export function openCall({ shape, call, text }: Entry) {
  if (!shape || !call?.name) {
    throw new Error('expected { "name", "arguments" }, a tools/call request, or a call as a provider writes it.');
  }
  const { within, argumentsKey, isText } = shape;
  const outer = partsOf(text);
  const inner = within ? partsOf(outer.get(within) as string) : outer;
  const sent = inner.get(argumentsKey);
  // A call whose arguments lie under another key would otherwise pass as one with none.
  const stray = sent === undefined && [...inner.keys()].find((key) => !PLAIN_KEYS.includes(key));
  if (stray) throw new Error(`it has ${quote(stray)}, but no ${quote(argumentsKey)}.`);

  /** The entry on one line, with this name and these arguments. Its other fields keep their text, and all their digits. */
  const rewrite = (name: string, args: JsonObject): string => {
    const written = isText && typeof call.arguments === "string" ? JSON.stringify(args) : args;
    inner.set("name", JSON.stringify(name)).set(argumentsKey, JSON.stringify(written));
    const edited = joinParts(inner, ["name", argumentsKey]);
    return within ? joinParts(outer.set(within, edited), [within]) : edited;
  };
  return { call, sent, rewrite };
}

/** An object's text on one line. The parts under the keys `fresh` are compact already. */
function joinParts(parts: Map<string, string>, fresh: string[]): string {
  const members: string[] = [];
  for (const [key, text] of parts) members.push(`${JSON.stringify(key)}:${fresh.includes(key) ? text : compact(text)}`);
  return `{${members.join()}}`;
}
