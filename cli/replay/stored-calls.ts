// Finds the calls in what MCP and the providers' APIs write, and puts normalized arguments back in their place.

import { getOwn, isContainer, isObject, type JsonObject } from "../../src/base/json.js";
import { quote } from "../../src/base/text.js";
import { compact, partsOf, spansOf } from "../json-text.js";
import { lineAt } from "../jsonc.js";
import type { LogRecord } from "./records.js";

/** One way to write a call. */
interface CallShape {
  fits(entry: JsonObject): boolean;
  /** The key of the object that holds the name and the arguments, unless the entry itself does. */
  within?: string;
  argumentsKey: string;
  /** Its arguments are JSON text. */
  isText?: boolean;
}

const SHAPES: CallShape[] = [
  { fits: ({ method }) => method === "tools/call", within: "params", argumentsKey: "arguments" },
  { fits: (entry) => "name" in entry && "arguments" in entry, argumentsKey: "arguments" },
  { fits: ({ type }) => type === "tool_use" || type === "mcp_tool_use", argumentsKey: "input" },
  { fits: (entry) => isObject(entry.function), within: "function", argumentsKey: "arguments", isText: true },
  { fits: (entry) => isObject(entry.function_call), within: "function_call", argumentsKey: "arguments", isText: true },
  { fits: (entry) => isObject(entry.functionCall), within: "functionCall", argumentsKey: "args" },
  { fits: (entry) => isObject(entry.toolUse), within: "toolUse", argumentsKey: "input" },
  // A call with no arguments. Messages, results and the provider's own calls have names too.
  {
    fits: ({ name, role, type }) => name !== undefined && !role && !/_result$|_output$|^server_/.test(String(type)),
    argumentsKey: "arguments",
  },
];

/** Where responses, requests and messages hold calls. */
const HOLDERS = /^(?:messages?|choices|tool_calls|contents?|candidates|parts|input|output|steps)$/;
/** What shows that an object with no call belongs to such a log. */
const MESSAGE_KEYS = ["jsonrpc", "method", "result", "role", "type"];

/** An entry that is a call, or should have been. */
export interface Entry extends LogRecord {
  shape?: CallShape | undefined;
}

/** The calls in a record, in the order written. Each message that holds none gives `undefined`. */
export function* entriesIn(record: LogRecord): Generator<Entry | undefined> {
  const { value } = record;
  if (Array.isArray(value)) {
    for (const element of childrenOf(record)) yield* entriesIn(element);
    return;
  }
  const calls = [...callsIn(record)];
  const isMessage =
    isObject(value) && Object.keys(value).some((key) => MESSAGE_KEYS.includes(key) || HOLDERS.test(key));
  yield* calls.length > 0 ? calls : [isMessage ? undefined : record];
}

function* callsIn(record: LogRecord): Generator<Entry> {
  const { value } = record;
  const shape = isObject(value) ? SHAPES.find(({ fits }) => fits(value)) : undefined;
  if (shape) yield { ...record, shape };
  else
    for (const child of childrenOf(record, (key) => Array.isArray(value) || HOLDERS.test(key))) yield* callsIn(child);
}

function* childrenOf({ line, text, value }: LogRecord, isWanted = (_key: string) => true): Generator<LogRecord> {
  if (!isContainer(value) || !Object.keys(value).some(isWanted)) return;
  let counted = 0;
  for (const [key, { start, end }] of spansOf(text)) {
    line += lineAt(text.slice(counted, start), start - counted) - 1;
    counted = start;
    if (isWanted(key)) yield { line, text: text.slice(start, end), value: (value as JsonObject)[key] };
  }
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
  const { name, [argumentsKey]: sent, ...others } = call;
  // A call whose arguments lie under another key would otherwise pass as one with none.
  const stray = sent === undefined && Object.keys(others).find((key) => !/^(?:id|call_id|type|task|_meta)$/.test(key));
  if (stray) throw new Error(`it has ${quote(stray)}, but no ${quote(argumentsKey)}.`);

  const outer = partsOf(text);
  const inner = within ? partsOf(outer.get(within) as string) : outer;
  return {
    name,
    arguments: sent,
    text: inner.get(argumentsKey),
    rewrite(ownName, args) {
      const written = isText && typeof sent === "string" ? JSON.stringify(args) : args;
      const edited = joinParts(inner, { name: JSON.stringify(ownName), [argumentsKey]: JSON.stringify(written) });
      return within ? joinParts(outer, { [within]: edited }) : edited;
    },
  };
}

/** An object's text on one line, with some of its parts replaced or added. */
function joinParts(parts: Map<string, string>, replaced: Record<string, string>): string {
  const keys = new Set([...parts.keys(), ...Object.keys(replaced)]);
  return `{${[...keys].map((key) => `${JSON.stringify(key)}:${getOwn(replaced, key) ?? compact(parts.get(key) as string)}`)}}`;
}
