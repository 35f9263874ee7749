import { cached } from "../base/cache.js";
import { asString, isObject } from "../base/json.js";
import type { Limits } from "../base/limits.js";
import type { McpAnnotations, McpTool } from "../base/mcp.js";
import { SchemaError, type SchemaNote, schemaNote } from "../base/notes.js";
import type { Override } from "../policy/overrides.js";
import { Policy } from "../policy/policy.js";
import { rootKeysOf } from "../schema/properties.js";
import type { Schema } from "../schema/schema.js";
import { shapesOf } from "../schema/shapes.js";
import { wireNameOf } from "./names.js";

/** A tool that can be used: its definition, checked and copied, with what its placeholders mean. */
export interface ParsedTool {
  server: string | undefined;
  name: string;
  wireName: string;
  title: string | undefined;
  description: string | undefined;
  annotations: McpAnnotations | undefined;
  /** As it was given. */
  source: McpTool;
  policy: Policy;
  /** What was ignored in reading it. */
  readingNotes: SchemaNote[];
  /** Where properties are fixed: their keys, which the model may not write in any spelling. */
  hiddenSpellings?: ReadonlySet<string> | undefined;
  /** There too: the tool as its server has it. */
  whole?: ParsedTool | undefined;
}

/** What `parseTool` needs besides the tool. */
interface ParseSettings {
  server?: string | undefined;
  override: Override;
  limits: Limits;
  /** The same tool as it was parsed before. If it has not changed, its compiled validator is kept. */
  earlier?: ParsedTool | undefined;
  /** The schema is that of a model's answer, in which nothing is cleared. */
  isAnswer?: boolean;
}

/** Why an entry without a name is left out. */
export const NAMELESS: SchemaNote = {
  code: "tool-unreadable",
  message: "Left out: an entry is not a tool with a name.",
};

/** Servers are not vetted, so the type `McpTool` promises nothing. */
export function hasName(tool: unknown): tool is McpTool {
  return isObject(tool) && typeof tool.name === "string" && tool.name !== "";
}

/** Throws `SchemaError` where the tool cannot be read. */
export function parseTool(source: McpTool, settings: ParseSettings): ParsedTool {
  const { server, override, limits, earlier, isAnswer } = settings;
  const { name } = source;
  const readingNotes: SchemaNote[] = [];
  const description = (override.description ?? asString(source.description))?.toWellFormed();
  if (description === undefined && source.description !== undefined && source.description !== null) {
    readingNotes.push(schemaNote("keyword-ignored", "The tool's description is ignored: it is not a string."));
  }
  const annotations = copyAnnotations(source.annotations);
  const title = asString(source.title) ?? asString(annotations?.title);
  const policy = new Policy(source, override, limits, (found) => readingNotes.push(found), isAnswer).orEarlier(
    earlier?.policy,
  );
  const wireName = override.wireName ?? wireNameOf(server, name);
  return { server, name, wireName, title, description, annotations, source, policy, readingNotes };
}

/** They go into every `Call`, which must be plain JSON. */
function copyAnnotations(annotations: unknown): McpAnnotations | undefined {
  if (!isObject(annotations)) return undefined;
  const copy = { ...annotations };
  for (const key in copy) if (typeof copy[key] !== "boolean" && typeof copy[key] !== "string") delete copy[key];
  return copy;
}

/** The note on a pointer in an override's `properties` that leads nowhere. */
export function unmatchedPath(pointer: string): SchemaNote {
  return schemaNote("option-unmatched", "The override for this path matches no declared property.", pointer);
}

/** Whether its schema names any property, or says that it takes others. A bare object does neither. */
export const takesArguments = cached(({ policy: { document } }: ParsedTool): boolean => {
  const isOpen = (shape: Schema): boolean => Boolean(shape.additionalProperties || shape.patternProperties);
  return rootKeysOf(document.root).size > 0 || shapesOf(document.root).some(isOpen);
});

/** Throws `SchemaError` for a tool that a server lists, but not for a model's ordinary call. */
export function requireForModels(tool: ParsedTool): void {
  const { _meta, execution } = tool.source;
  const visibility = isObject(_meta) && isObject(_meta.ui) ? _meta.ui.visibility : undefined;
  if (Array.isArray(visibility) && !visibility.includes("model")) {
    throw new SchemaError("tool-app-only", 'its _meta.ui.visibility does not list "model".');
  }
  if (isObject(execution) && execution.taskSupport === "required") {
    throw new SchemaError("tool-task-only", "it can only run as an MCP task, so every plain call would fail.");
  }
}
