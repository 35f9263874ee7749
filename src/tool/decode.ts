import { type ArgumentsResult, AS_WRITTEN, normalize } from "../arguments/normalize.js";
import { inspect, parseArguments } from "../arguments/parse.js";
import type { Diagnostics } from "../base/diagnostics.js";
import { ToolwireError } from "../base/errors.js";
import { type JsonObject, pointerKeys } from "../base/json.js";
import { locate, UNCHANGED } from "../wire/codec.js";
import type { Conversion } from "../wire/convert.js";
import type { ParsedTool } from "./parse.js";

/** A tool whose calls can be decoded. Without a conversion, they are written in the server's own terms. */
export type DecodableTool = ParsedTool & { conversion?: Conversion };

/** The one road of a call's arguments: parse, undo the wire, normalize, validate. */
export function decodeArguments(
  { policy, conversion }: DecodableTool,
  sent: unknown,
  check = policy.override.check,
): ArgumentsResult {
  const parsed = parseArguments(sent, policy.limits);
  if (!parsed.ok) return parsed;
  const diagnostics: Diagnostics = { changes: [], problems: [] };
  const codec = conversion?.codec;
  if (!codec) return normalize(policy, parsed, diagnostics, AS_WRITTEN, check);
  // JSON text may have hidden more levels.
  const decoded = inspect(codec.decode(parsed.value, "", diagnostics), policy.limits);
  if (!decoded.ok) return decoded;
  return normalize(policy, decoded, diagnostics, (path) => locate(codec, pointerKeys(path), parsed.value), check);
}

/** The inverse: a server's arguments as the model would write them. */
export function encodeArguments({ policy, conversion }: DecodableTool, args: unknown): JsonObject {
  const parsed = parseArguments(args, policy.limits);
  if (!parsed.ok) throw new ToolwireError("invalid-option", `Cannot encode this call. ${parsed.error.message}`);
  return (conversion?.codec ?? UNCHANGED).encode(parsed.value) as JsonObject;
}
