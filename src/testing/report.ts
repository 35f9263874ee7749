import type { JsonObject } from "../base/json.js";
import type { Note } from "../base/notes.js";
import type { Issue } from "../policy/issues.js";
import type { ToolKind } from "../policy/kind.js";
import type { PropertyOverride } from "../policy/overrides.js";

/** `0`, `false`, `[]` or `{}`: what a model pads with where neither null nor a blank fits the type. */
export type EmptyValue = 0 | false | never[] | Record<string, never>;

/** One placeholder, sent to one optional property. */
export interface Probe<Placeholder = string | null> {
  tool: string;
  /** A JSON Pointer with `*` for any element or map entry, as in an override's `properties`. */
  path: string;
  placeholder: Placeholder;
}

/** What became of some placeholders. */
export interface Results<Placeholder> {
  /** What the guard does with each placeholder on each optional property. */
  outcomes: (Probe<Placeholder> & { outcome: "absent" | "kept" | "refused" })[];
  /** Accepted by the guard as `arguments`, and then refused by `validate`. */
  disagreements: (Probe<Placeholder> & { arguments: JsonObject; issues: Issue[] })[];
}

/** A placeholder that would do harm if a model padded with it. */
export interface AuditRisk extends Probe<string | null | EmptyValue> {
  /** `erases` and `overwrites` a field, on a write tool; `filters` the result, on a read tool; or `validate` refuses it. */
  effect: "erases" | "overwrites" | "filters" | "refused-later";
  /** What settles it, under `properties[path]` in the tool's override. `"value"` in its place says that it is meant. */
  override: PropertyOverride;
}

/** What `auditTools` found. `outcomes` and `disagreements` are those of null and the blanks. */
export interface Audit extends Results<string | null> {
  /** The same for `0`, `false`, `[]` and `{}`. */
  empty: Results<EmptyValue>;
  /** What needs a decision, among all the placeholders. Every disagreement is here too. */
  risks: AuditRisk[];
  /** The kind that each tool is taken for, which decides what its placeholders mean. */
  kinds: { tool: string; kind: ToolKind }[];
  /** What could not be tried, and why. An empty `path` stands for the whole tool. */
  untested: { tool: string; path: string; reason: string }[];
  notes: Note[];
}
