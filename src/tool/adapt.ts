import { callError } from "../arguments/refusal.js";
import { type ArgumentsResult, runCheck } from "../arguments/validate.js";
import { ToolwireError } from "../base/errors.js";
import { copyJson, type JsonObject } from "../base/json.js";
import { DEFAULT_LIMITS } from "../base/limits.js";
import type { McpTool } from "../base/mcp.js";
import { type Note, orSchemaError, SchemaError, type SchemaNote, toNote } from "../base/notes.js";
import { type Override, validateOverride } from "../policy/overrides.js";
import { type Api, type Profile, providerOf } from "../profile/profile.js";
import { convertTool, notesOn } from "./convert.js";
import { type DecodedArguments, decodeArguments, encodeArguments } from "./decode.js";
import { hasName, NAMELESS, type ParsedTool, parseTool, unmatchedPath } from "./parse.js";

/** One tool for one provider: its definition, and the pair of functions that go with it. */
export interface AdaptedTool<Definition> {
  /** One entry of `tools`; on Gemini, one function declaration. Missing if the tool cannot be read. */
  readonly definition?: Definition;
  readonly notes: Note[];
  /** From what the model wrote, an object or JSON text, to what the server gets. */
  decode(args: unknown): ArgumentsResult;
  /** The inverse: the server's arguments as the model would write them. */
  encode(args: JsonObject): JsonObject;
}

/**
 * Rewrites one tool for one provider, together with the inverse of that rewrite.
 *
 * @example
 * const { definition, decode } = adaptTool(listIssues, openaiChat());
 * decode('{"release":"v1","assignee":null}'); // { ok: true, arguments: { release: "v1" }, changes: […] }
 */
export function adaptTool<Types extends Api>(
  tool: McpTool,
  profile: Profile<Types>,
  override: Override = {},
): AdaptedTool<Types["definition"]> {
  const provider = providerOf(profile);
  validateOverride(override, "override");
  if (!hasName(tool)) return leftOut("", NAMELESS);
  const converted = orSchemaError(() => convertTool(parseTool(tool, { override, limits: DEFAULT_LIMITS }), provider));
  if (converted instanceof SchemaError) return leftOut(tool.name, converted.note);
  const others = [...converted.policy.unmatched.map(unmatchedPath), ...(provider.notes ?? [])];
  return {
    // A copy each time, since `@google/genai` edits the declarations that it is given.
    get definition() {
      return copyJson(provider.envelope.define(converted.definition));
    },
    get notes() {
      return [...notesOn(converted), ...others.map((found) => toNote(undefined, converted.name, found))];
    },
    decode: (args) => withoutNotice(decodeArguments(converted, args)),
    encode: (args) => encodeArguments(converted, args),
  };
}

function leftOut(name: string, reason: SchemaNote): AdaptedTool<never> {
  return {
    notes: [toNote(undefined, name, reason)],
    decode: () => unusable(reason),
    encode() {
      throw new ToolwireError("unknown-tool", `Cannot encode a call to this tool. ${reason.message}`);
    },
  };
}

const lastUsed = new WeakMap<McpTool, ParsedTool>();

/**
 * Drops placeholders, repairs and validates arguments with no provider in between: for servers, and for whatever
 * reads stored calls.
 *
 * @example
 * normalizeArguments(createPullRequest, { title: "Fix", body: "…", stack_position: "" });
 * // { ok: true, arguments: { title: "Fix", body: "…" }, changes: […] }
 */
export function normalizeArguments(tool: McpTool, args: unknown, override: Override = {}): ArgumentsResult {
  validateOverride(override, "override");
  if (!hasName(tool)) return unusable(NAMELESS);
  const { check, ...rules } = override;
  const parsed = orSchemaError(() =>
    parseTool(tool, { override: rules, limits: DEFAULT_LIMITS, earlier: lastUsed.get(tool) }),
  );
  if (parsed instanceof SchemaError) return unusable(parsed.note);
  lastUsed.set(tool, parsed);
  return withoutNotice(decodeArguments(parsed, args, check && ((valid) => runCheck(check, valid))));
}

/** It is for a reply, and here there is none. `changes` says the same. */
function withoutNotice({ notice: _, ...result }: DecodedArguments): ArgumentsResult {
  return result;
}

function unusable({ message }: SchemaNote): ArgumentsResult {
  return { ok: false, error: callError("unknown-tool", `This tool cannot be used. ${message}`) };
}
