// All that `mcp/`, `history/` and the bridges may ask of a toolset, beyond its public members.

import { cached } from "../base/cache.js";
import { requireOption } from "../base/errors.js";
import type { Note } from "../base/notes.js";
import { SEARCH_TOOL_NAME } from "../base/wire-name.js";
import type { Answer, Profile, Provider } from "../profile/profile.js";
import type { Schema } from "../schema/schema.js";
import type { ConvertedTool } from "../tool/convert.js";
import type { ParsedTool } from "../tool/parse.js";
import { toAnswers } from "./answer.js";
import type { Outcome } from "./call.js";
import type { Tools } from "./catalog.js";
import { openToolset, requireFixable, SESSION } from "./open.js";
import type { ToolsetOptions } from "./options.js";
import { isAllLocal } from "./run.js";
import type { Session } from "./session.js";
import { createShared, settingsFrom } from "./shared.js";
import type { Toolset } from "./toolset.js";

/** A tool as a framework needs it. */
export interface ToolDefinition {
  name: string;
  description: string | undefined;
  /** The wire schema as JSON Schema, whatever spelling the provider's own API wants. */
  schema: Schema;
  strict: boolean;
  /** As its server gave it. */
  tool: ParsedTool;
}

/** A live view of one toolset. */
export interface ToolsetInternals {
  provider: Provider;
  /** The same object for a toolset and all its forks. */
  shared: object;
  search: "off" | "on" | "native";
  /** The wire names of the tools that a request offers now. */
  offered(): string[];
  /** Any tool that the model may call, loaded or not. It is the same object until the tool changes. */
  definition(wireName: string): ToolDefinition | undefined;
  /** No tool needs an `execute`. */
  isAllLocal(): boolean;
  /** What the model is shown of an outcome, as in `reply`. */
  answer(outcome: Outcome): Answer;
  /** The search tool's wire name, whether search is on or not. */
  searchName: string;
  /** The tool behind a wire name, if it is allowed. */
  identify(wireName: string): { server: string | undefined; name: string } | undefined;
  /** The inverse of `identify`. */
  wireNameOf(server: string | undefined, name: string): string | undefined;
  /** The keys that `fixed` sets on every call to a tool. */
  fixedKeys(wireName: string): string[];
  /** Loads a tool, with native search too. It gives whether the tool is on offer afterwards. */
  load(wireName: string): boolean;
  /** A tool that is not pinned, as the reply to a native search lists it. */
  deferred(wireName: string): unknown;
}

const definitionOf = cached((tool: ConvertedTool): ToolDefinition => {
  const { name, description, strict } = tool.definition;
  return { name, description, schema: tool.conversion.schema, strict, tool };
});

/** Throws `invalid-option` for anything but a toolset. */
export function internalsOf(toolset: object): ToolsetInternals {
  const session = (toolset as { [SESSION]?: () => Session } | undefined)?.[SESSION];
  requireOption(session, "Expected a toolset from createToolset or connectToolset.");
  const { shared } = session();
  const { provider, isNative, searchName } = shared;
  return {
    provider,
    shared,
    search: isNative ? "native" : session().searchTool ? "on" : "off",
    offered: () => session().offered.map(({ wireName }) => wireName),
    definition(wireName) {
      const tool = session().get(wireName);
      return tool && definitionOf(tool);
    },
    isAllLocal: () => isAllLocal(session()),
    answer: (outcome) => toAnswers(session(), [outcome])[0] as Answer,
    searchName,
    identify: (wireName) => session().get(wireName),
    wireNameOf(server, name) {
      const tool = session().get(session().shared.catalog.find(server, name)?.wireName ?? SEARCH_TOOL_NAME);
      return tool && tool.server === server && tool.name === name ? tool.wireName : undefined;
    },
    fixedKeys: (wireName) => Object.keys(session().grant(wireName)?.fixed ?? {}),
    load: (wireName) => session().load({ wireName }),
    deferred(wireName) {
      const tool = session().get(wireName);
      return tool && !session().isPinned(tool) ? provider.envelope.define(tool.definition) : undefined;
    },
  };
}

/** A toolset whose tools can be replaced. It starts with none. */
export interface LiveToolset {
  toolset: Toolset;
  /** For the toolset and all its forks. `notes` say what went wrong in listing. If it throws, nothing has changed. */
  replace(tools: Tools, notes: Note[]): void;
}

/** Throws for a mistake in the options, before any tool is known. */
export function createLiveToolset(profile: Profile, options: ToolsetOptions): LiveToolset {
  const settings = settingsFrom(profile, options);
  const empty = createShared({}, settings);
  let shared = empty;
  return {
    toolset: openToolset(() => shared, settings.permissions, options.search?.loaded),
    replace(tools, notes) {
      const next = createShared(tools, settings, shared, notes);
      if (shared === empty) requireFixable(settings.permissions, next);
      shared = next;
    },
  };
}
