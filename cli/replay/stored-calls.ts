// Finds the calls in what MCP and the providers' APIs write, and puts normalized arguments back in their place.

import * as profiles from "../../providers/index.js";
import { isContainer, isObject, type JsonObject, valueAt } from "../../src/base/json.js";
import { quote } from "../../src/base/text.js";
import type { CallShape } from "../../src/messages/format.js";
import { type Api, providerOf } from "../../src/profile/profile.js";
import { compact, partsOf, spansOf } from "../input/json-text.js";
import { lineAt } from "../input/jsonc.js";
import type { LogRecord } from "./records.js";

type Shape = Pick<CallShape, "type" | "within" | "argumentsKey" | "isText">;

const PLAIN: Shape = { argumentsKey: "arguments" };
const REQUEST: Shape = { within: "params", argumentsKey: "arguments" };
/** A call that Anthropic's own MCP client made. */
const HOSTED: Shape = { type: "mcp_tool_use", argumentsKey: "input" };
const SHAPES = [
  ...Object.values(profiles).flatMap((create) => providerOf<Api>(create()).envelope.messages.calls),
  HOSTED,
];

function shapeOf(entry: JsonObject): Shape | undefined {
  const { method, name, role, type } = entry;
  if (method === "tools/call") return REQUEST;
  if ("name" in entry && "arguments" in entry) return PLAIN;
  const fitting = SHAPES.filter((shape) => (shape.within ? isObject(entry[shape.within]) : shape.type === type));
  const withArguments = fitting.filter(({ within = "", argumentsKey }) => valueAt(entry, [within, argumentsKey]));
  // Messages, results and the provider's own calls have names too.
  const isBare = name !== undefined && !role && !/_result$|_output$|^server_/.test(String(type));
  return withArguments.find(({ isText }) => isText) ?? withArguments[0] ?? fitting[0] ?? (isBare ? PLAIN : undefined);
}

/** Where responses, requests and messages hold calls. */
const HOLDERS = /^(?:messages?|choices|tool_calls|contents?|candidates|parts|input|output|steps)$/;
/** What shows that an object with no call belongs to such a log. */
const MESSAGE_KEYS = ["jsonrpc", "method", "result", "role", "type"];
/** What a call with no arguments may have. */
const PLAIN_KEYS = ["name", "id", "call_id", "type", "task", "_meta"];

/** An entry that is a call, or should have been. */
export interface Entry extends LogRecord {
  shape?: Shape | undefined;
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
  const { line, text, value } = record;
  const shape = isObject(value) ? shapeOf(value) : undefined;
  if (shape) return [{ line, text, value, shape }];
  return childrenOf(record, (key) => Array.isArray(value) || HOLDERS.test(key)).flatMap(callsIn);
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

/** A call as it was stored. */
export interface StoredCall {
  name: string;
  arguments: unknown;
  /** The arguments as the log spells them. */
  text: string | undefined;
  /** The entry on one line, with this name and these arguments. Its other fields keep their text, and all their digits. */
  rewrite(name: string, args: JsonObject): string;
}

/** Throws the reason if the entry is no call. */
export function readCall({ shape, text, value }: Entry): StoredCall {
  const call = shape?.within ? (value as JsonObject)[shape.within] : value;
  if (!shape || !isObject(call) || typeof call.name !== "string") {
    throw new Error('expected { "name", "arguments" }, a tools/call request, or a call as a provider writes it.');
  }
  const { within, argumentsKey, isText } = shape;
  const { name, [argumentsKey]: sent } = call;
  // A call whose arguments lie under another key would otherwise pass as one with none.
  const stray = sent === undefined && Object.keys(call).find((key) => !PLAIN_KEYS.includes(key));
  if (stray) throw new Error(`it has ${quote(stray)}, but no ${quote(argumentsKey)}.`);

  const outer = partsOf(text);
  const inner = within ? partsOf(outer.get(within) as string) : outer;
  return {
    name,
    arguments: sent,
    text: inner.get(argumentsKey),
    rewrite(ownName, args) {
      const written = isText && typeof sent === "string" ? JSON.stringify(args) : args;
      inner.set("name", JSON.stringify(ownName)).set(argumentsKey, JSON.stringify(written));
      const edited = joinParts(inner, ["name", argumentsKey]);
      return within ? joinParts(outer.set(within, edited), [within]) : edited;
    },
  };
}

/** An object's text on one line. The parts under the keys `fresh` are compact already. */
function joinParts(parts: Map<string, string>, fresh: string[]): string {
  const members: string[] = [];
  for (const [key, text] of parts) members.push(`${JSON.stringify(key)}:${fresh.includes(key) ? text : compact(text)}`);
  return `{${members.join()}}`;
}
