import { cached } from "../base/cache.js";
import { inheritsFields, requireNames, requireOption, requireRecord } from "../base/errors.js";
import {
  canonicalJson,
  childPointer,
  copyJson,
  getOwn,
  isContainer,
  isObject,
  type JsonObject,
  mapValues,
} from "../base/json.js";
import { type Note, schemaNote, toNote } from "../base/notes.js";
import { quote } from "../base/text.js";
import type { Catalog } from "../catalog/catalog.js";
import { infoOf } from "../catalog/tool-info.js";
import { bySpecificity, toolMatcher, unmatchedKey } from "../policy/tool-keys.js";
import { knownKeys, propertySchema } from "../schema/children.js";
import { rootKeysOf } from "../schema/properties.js";
import type { Schema } from "../schema/schema.js";
import { shapesOf } from "../schema/shapes.js";
import { validatorFactory } from "../schema/validator.js";
import { listNames } from "../search/reply.js";
import { type ParsedTool, takesArguments } from "../tool/parse.js";
import type { NamedTool, ToolCall } from "./call.js";
import type { PermissionOptions } from "./options.js";

/** What permissions leave of one catalog. */
export interface Permitted {
  /**
   * The allowed tools, each with its fixed values if it has any. A key whose value is `undefined` is only removed from
   * calls. The map is left out where nothing is restricted.
   */
  tools?: ReadonlyMap<ParsedTool, JsonObject | undefined> | undefined;
  /** On each tool that is left out since this toolset's own `fixed` cannot be set on it. */
  faults: Note[];
  notes(): Note[];
}

const EVERYTHING: Permitted = { faults: [], notes: () => [] };
const REMEDY = "Leave it out with allow, or give it the override unconfined: true.";

/** One toolset's `allow`, `fixed` and `needsApproval`. A fork's apply on top of its parent's, so they can only narrow. */
export class Permissions {
  readonly #parent: Permissions | undefined;
  readonly #allow: PermissionOptions["allow"];
  readonly #fixed: [key: string, values: JsonObject][];
  readonly #approval: PermissionOptions["needsApproval"];

  /** Keeps copies, so that nobody can widen them later. Throws `invalid-option` if they are malformed. */
  constructor({ allow, fixed = {}, needsApproval }: PermissionOptions, parent?: Permissions) {
    if (typeof allow !== "function") requireNames(allow, "allow, unless it is a function,");
    if (typeof needsApproval !== "function") requireNames(needsApproval, "needsApproval, unless it is a function,");
    requireRecord(fixed, "fixed");
    this.#parent = parent;
    this.#allow = Array.isArray(allow) ? [...allow] : allow;
    this.#fixed = bySpecificity(mapValues(fixed, copyFixedValues));
    this.#approval = Array.isArray(needsApproval) ? [...needsApproval] : needsApproval;
  }

  /** Whether any call may need approval. */
  get hasApprovals(): boolean {
    return this.#approval !== undefined || this.#parent?.hasApprovals === true;
  }

  /** A test that throws has not said `false`, so the call waits. */
  async needsApproval(call: ToolCall, catalog: Catalog): Promise<boolean> {
    if (await this.#parent?.needsApproval(call, catalog)) return true;
    const approval = this.#approval ?? [];
    if (typeof approval !== "function") return approval.some((key) => isNamed(key, catalog, call));
    try {
      return (await approval(structuredClone(call))) !== false;
    } catch {
      return true;
    }
  }

  /** Remembered, since `allow` may be slow, and every fork asks its parent. */
  readonly applyTo = cached((catalog: Catalog): Permitted => {
    const above = this.#parent?.applyTo(catalog) ?? EVERYTHING;
    const notesOnKeys = (): Note[] => [
      ...catalog.unmatchedKeys(keysOf(this.#allow), "allow"),
      ...catalog.unmatchedKeys(
        Array.from(this.#fixed, ([key]) => key),
        "fixed",
      ),
      ...[...new Set(keysOf(this.#approval))]
        .filter((key) => !catalog.tools.some((tool) => isNamed(key, catalog, tool)))
        .map((key) => unmatchedKey(key, "needsApproval")),
    ];
    if (this.#allow === undefined && this.#fixed.length === 0)
      return { tools: above.tools, faults: [], notes: () => [...above.notes(), ...notesOnKeys()] };
    const isAllowed = this.#allowance(catalog.servers);
    const entries = this.#fixed.map(([key, values]) => ({ names: toolMatcher(key, catalog.servers), values }));
    const wantedOn = (tool: ParsedTool): JsonObject | undefined => {
      // The more specific entry comes later, and wins property by property.
      let wanted: JsonObject | undefined;
      for (const { names, values } of entries) if (names(tool)) wanted = wanted ? { ...wanted, ...values } : values;
      return wanted;
    };
    const tools = new Map<ParsedTool, JsonObject | undefined>();
    const faults: Note[] = [];

    for (const tool of above.tools?.keys() ?? catalog.everListed.values()) {
      if (!isAllowed(tool)) continue;
      const wanted = wantedOn(tool);
      const inherited = above.tools?.get(tool);
      let fixed = inherited;
      let fault: Note | undefined;
      for (const property in wanted) {
        if (rootKeysOf(tool.policy.document.root).has(property)) {
          fault ??= faultIn(tool, property, wanted[property], inherited);
          fixed = { ...fixed, [property]: wanted[property] };
        } else if (!tool.policy.override.unconfined) {
          if (takesArguments(tool)) fault ??= noteOn(tool, property, "fixed-refused", `${lacking(property)} ${REMEDY}`);
          // A server may read keys that it does not list, so the model must not set this one either.
          else fixed = { ...fixed, [property]: undefined };
        }
      }
      if (fault) faults.push(fault);
      else tools.set(tool, fixed);
    }
    const unconfined = ([tool, fixed = {}]: [ParsedTool, JsonObject | undefined]): Note[] =>
      Object.keys(wantedOn(tool) ?? {})
        .filter((property) => getOwn(fixed, property) === undefined)
        .map((property) => noteOn(tool, property, "not-confined", lacking(property)));
    const notes = (): Note[] => [...above.notes(), ...faults, ...[...tools].flatMap(unconfined), ...notesOnKeys()];
    return { tools, faults, notes };
  });

  #allowance(servers: readonly string[]): (tool: ParsedTool) => boolean {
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
}

function keysOf(option: PermissionOptions["allow" | "needsApproval"]): readonly string[] {
  return Array.isArray(option) ? option : [];
}

/** A key of `needsApproval` may also be a wire name, since one that matched nothing would let the call run unasked. */
function isNamed(key: string, catalog: Catalog, { server, name }: NamedTool): boolean {
  // A database may give back null for a field that was left out.
  const tool = { server: server ?? undefined, name: String(name) };
  return (
    toolMatcher(key, catalog.servers)(tool) || toolMatcher(key)({ name: catalog.wireNameOf(tool.server, tool.name) })
  );
}

function lacking(property: string): string {
  return `It has no property ${quote(property)}, so the fixed value does not confine it.`;
}

/** Throws `invalid-option` for the tools that a new toolset's `fixed` cannot be set on. A later refresh leaves such a tool out. */
export function requireFixable({ faults }: Permitted, catalog: Catalog): void {
  const namesByFault = new Map<string, string[]>();
  for (const { server, tool, message } of faults) {
    if (!catalog.find(server, tool)) continue;
    if (!namesByFault.has(message)) namesByFault.set(message, []);
    namesByFault.get(message)?.push(server === undefined ? tool : `${server}/${tool}`);
  }
  const lines = Array.from(namesByFault, ([message, names]) => `${listNames(names)}: ${message}`);
  requireOption(lines.length === 0, lines.join("\n"));
}

/** The message never shows a value, which may be a secret. */
function faultIn(tool: ParsedTool, property: string, value: unknown, inherited: JsonObject = {}): Note | undefined {
  const isChanged = Object.hasOwn(inherited, property) && canonicalJson(inherited[property]) !== canonicalJson(value);
  if (!isChanged && admits(tool, property, value)) return undefined;
  const reason = isChanged ? "a fork cannot change a value that its parent fixed" : "the tool's schema refuses it";
  return noteOn(tool, property, "fixed-refused", `The fixed value of ${quote(property)} cannot be set: ${reason}.`);
}

function noteOn({ server, name }: ParsedTool, property: string, code: Note["code"], message: string): Note {
  return toNote(server, name, schemaNote(code, message, childPointer("", property)));
}

/** Shared, so that a fork compiles no property again. No description excuses a fixed null. */
const VALIDATORS = validatorFactory({}, () => false);
const keysIn = cached((shape: Schema) => new Set(knownKeys(shape)));

/** Whether some branch of the tool's schema takes the value. */
function admits({ policy }: ParsedTool, property: string, value: unknown): boolean {
  return shapesOf(policy.document.root).some(
    (shape) => keysIn(shape).has(property) && VALIDATORS.create().accepts(propertySchema(shape, property), value),
  );
}

/** Throws `invalid-option` for a value that would not arrive as it is. */
function copyFixedValues(values: Readonly<JsonObject>, key: string): JsonObject {
  const where = `fixed[${quote(key)}]`;
  requireOption(isObject(values) && isPlain(values), `${where} must be an object of values, by property.`);
  requireRecord(values, where);
  requireOption(
    Object.getOwnPropertyNames(values).length === Object.keys(values).length,
    `${where} has a field that is not enumerable, which would be ignored.`,
  );
  for (const [property, value] of Object.entries(values)) {
    // Left out, it would give the property back to the model.
    requireOption(value !== undefined, `${where}.${property} is undefined.`);
    requireOption(isJson(value), `${where}.${property} is not something that JSON can hold.`);
  }
  return copyJson(values);
}

function isPlain(container: object): boolean {
  return Array.isArray(container) || Object.prototype.toString.call(container) === "[object Object]";
}

function isJson(value: unknown, above: unknown[] = []): boolean {
  if (!isContainer(value)) return value === null || Number.isFinite(value) || /string|boolean/.test(typeof value);
  const isTree = isPlain(value) && !above.includes(value) && (Array.isArray(value) || !inheritsFields(value));
  return isTree && Object.values(value).every((part) => isJson(part, [...above, value]));
}
