import { requireNames, requireOption, requireRecord } from "../base/errors.js";
import { childPointer, fingerprint, type JsonObject, mapValues } from "../base/json.js";
import { type Note, schemaNote, toNote } from "../base/notes.js";
import { quote } from "../base/text.js";
import { bySpecificity, toolMatcher, unmatchedKey } from "../policy/tool-keys.js";
import type { ConvertedTool } from "../tool/convert.js";
import type { Catalog } from "./catalog.js";
import { admitsFixed, copyFixedValues, toolsByKey } from "./fixed.js";
import type { PermissionOptions } from "./options.js";
import { infoOf } from "./tool-info.js";

type Tools = Pick<Catalog<ConvertedTool>, "tools" | "servers">;

/** What a toolset's permissions, and those of the toolsets above it, leave of one list of tools. */
export interface Access {
  /** In the catalog's order. */
  allowed: ReadonlySet<ConvertedTool>;
  fixed: ReadonlyMap<ConvertedTool, JsonObject>;
  /** Whether any `allow` or `fixed` is in force. */
  isRestricted: boolean;
  /** On each tool that is left out since this toolset's own `fixed` cannot be set on it. */
  faults: Note[];
  notes(): Note[];
}

/** One toolset's `allow` and `fixed`. A fork's apply on top of its parent's, so they can only narrow. */
export class Permissions {
  readonly #parent: Permissions | undefined;
  readonly #allow: PermissionOptions["allow"];
  readonly #fixed: [key: string, values: JsonObject][];
  readonly #access = new WeakMap<Tools, Access>();

  /** Keeps copies, so that nobody can widen them later. Throws `invalid-option` if they are malformed. */
  constructor({ allow, fixed = {} }: PermissionOptions, parent?: Permissions) {
    if (typeof allow !== "function") requireNames(allow, "allow, unless it is a function,");
    requireRecord(fixed, "fixed");
    this.#parent = parent;
    this.#allow = Array.isArray(allow) ? [...allow] : allow;
    this.#fixed = bySpecificity(mapValues(fixed, copyFixedValues));
  }

  /** It is worked out once for each list of tools. */
  accessTo(tools: Tools): Access {
    const access = this.#access.get(tools) ?? this.#narrow(this.#parent?.accessTo(tools) ?? fullAccess(tools), tools);
    this.#access.set(tools, access);
    return access;
  }

  #narrow(above: Access, tools: Tools): Access {
    if (this.#allow === undefined && this.#fixed.length === 0) return { ...above, faults: [] };
    const isAllowed = this.#allowance(tools.servers);
    const allowed = new Set<ConvertedTool>();
    for (const tool of above.allowed) if (isAllowed(tool)) allowed.add(tool);

    const fixed = new Map(above.fixed);
    const faults: Note[] = [];
    for (const [tool, values] of this.#valuesFor(allowed, tools)) {
      const inherited = above.fixed.get(tool);
      const fault = faultIn(tool, values, inherited);
      if (fault) {
        faults.push(fault);
        allowed.delete(tool);
      } else fixed.set(tool, inherited ? { ...inherited, ...values } : values);
    }
    const notes = (): Note[] => [...above.notes(), ...faults, ...this.#unmatched(allowed, fixed, tools)];
    return { allowed, fixed, isRestricted: true, faults, notes };
  }

  #allowance(servers: readonly string[]): (tool: ConvertedTool) => boolean {
    const allow = this.#allow ?? ["*"];
    if (typeof allow !== "function") {
      const matchers = allow.map((key) => toolMatcher(key, servers));
      return (tool) => matchers.some((names) => names(tool));
    }
    return (tool) => {
      const verdict: unknown = allow(infoOf(tool));
      // A promise is truthy, and would allow every tool.
      requireOption(verdict === true || !verdict, "allow must return true or false, and not a promise.");
      return verdict === true;
    };
  }

  /** For each tool that declares one of the fixed keys. The more specific entry wins, key by key. */
  #valuesFor(allowed: ReadonlySet<ConvertedTool>, tools: Tools): Map<ConvertedTool, JsonObject> {
    const found = new Map<ConvertedTool, JsonObject>();
    for (const [key, values] of this.#fixed) {
      const names = toolMatcher(key, tools.servers);
      for (const [property, value] of Object.entries(values)) {
        for (const tool of toolsByKey(tools.tools).get(property) ?? []) {
          if (allowed.has(tool) && names(tool)) found.set(tool, { ...found.get(tool), [property]: value });
        }
      }
    }
    return found;
  }

  #unmatched(allowed: Access["allowed"], fixed: Access["fixed"], { tools, servers }: Tools): Note[] {
    const unknown = (key: string, option: string): Note[] =>
      tools.some(toolMatcher(key, servers)) ? [] : [unmatchedKey(key, option)];
    const unconfined = (tool: ConvertedTool, property: string): Note[] => {
      if (Object.hasOwn(fixed.get(tool) ?? {}, property)) return [];
      const message = `It has no property ${quote(property)}, so the fixed value does not confine it.`;
      return [toNote(tool.server, tool.name, schemaNote("not-confined", message, childPointer("", property)))];
    };
    return [
      ...(Array.isArray(this.#allow) ? this.#allow : []).flatMap((key) => unknown(key, "allow")),
      ...this.#fixed.flatMap(([key, values]) => [
        ...unknown(key, "fixed"),
        ...[...allowed]
          .filter(toolMatcher(key, servers))
          .flatMap((tool) => Object.keys(values).flatMap((property) => unconfined(tool, property))),
      ]),
    ];
  }
}

function fullAccess({ tools }: Tools): Access {
  return { allowed: new Set(tools), fixed: new Map(), isRestricted: false, faults: [], notes: () => [] };
}

/** The message never shows a value, which may be a secret. */
function faultIn(tool: ConvertedTool, values: JsonObject, inherited: JsonObject = {}): Note | undefined {
  for (const [property, value] of Object.entries(values)) {
    const isChanged = Object.hasOwn(inherited, property) && fingerprint(inherited[property]) !== fingerprint(value);
    if (!isChanged && admitsFixed(tool, property, value)) continue;
    const reason = isChanged ? "a fork cannot change a value that its parent fixed" : "the tool's schema refuses it";
    const message = `The fixed value of ${quote(property)} cannot be set: ${reason}.`;
    return toNote(tool.server, tool.name, schemaNote("fixed-refused", message, childPointer("", property)));
  }
  return undefined;
}
