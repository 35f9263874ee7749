// A whole tool: the root becomes one plain object, and the walk starts from there.
//   { allOf: [{ properties: { a } }, { properties: { b } }] }  →  { type: "object", properties: { a, b } }

import { isEmpty } from "../base/json.js";
import { SchemaError, type SchemaNote } from "../base/notes.js";
import { joinText } from "../base/text.js";
import type { Policy } from "../policy/policy.js";
import { isAnnotation, KEYWORDS, pickKeywords } from "../schema/keywords.js";
import { allowsType, type Schema } from "../schema/schema.js";
import { isComposed, shapesOf } from "../schema/shapes.js";
import { costOf, highestMaxItems, tally } from "./budget.js";
import type { Codec } from "./codec.js";
import { type Draft, describeMoved, move } from "./describe.js";
import { type Cost, combineDialects, type Dialect } from "./dialect.js";
import { lower } from "./lower.js";
import { mergeUnion, withStrayValues } from "./merge-union.js";
import { definitionsUsedBy, LoopTracker } from "./recursion.js";
import { draftShape } from "./shape.js";
import { refusedOnRoot } from "./violations.js";
import { note, ROOT, type Walk } from "./walk.js";

/** A tool's arguments in one dialect. */
export interface Conversion {
  /** JSON Schema, whatever spelling the provider wants. */
  schema: Schema;
  /** What the model must be told about the arguments as a whole, for the end of the tool's description. */
  addendum: string | undefined;
  codec: Codec | undefined;
  /** Optional properties gained a null that the policy drops again. A null that is forced is the codec's to drop. */
  offersNull: boolean;
  notes: SchemaNote[];
  cost?: Cost;
}

const OMIT_UNCHANGED = "Omit every argument that should stay as it is: null may erase a value.";

/** Throws `SchemaError` where the dialect cannot take the tool. */
export function convert(policy: Policy, dialect: Dialect): Conversion {
  const conversion = convertWithinLimits(policy, dialect);
  const maxItems = dialect.maxItemsInAll && highestMaxItems(conversion.schema, dialect.maxItemsInAll);
  return maxItems === undefined ? conversion : convert(policy, combineDialects(dialect, { highest: { maxItems } }));
}

function convertWithinLimits(policy: Policy, dialect: Dialect): Conversion {
  const { perSchema, perRequest, needsTypes = false } = dialect;
  // The longest enums give way first, so that the tags which tell a union's branches apart are the last to go.
  for (let maxEnumMembers = Infinity; ; ) {
    // Where every value needs a type, a loop is likely to hold JSON text. Elsewhere a first pass tells.
    let conversion = attempt(policy, dialect, maxEnumMembers, needsTypes);
    if (!needsTypes && conversion.codec && policy.document.definitions.length > 0)
      conversion = attempt(policy, dialect, maxEnumMembers, true);
    if (perRequest) conversion.cost = costOf(conversion.schema);
    if (!perSchema) return conversion;
    const { fits, properties, longestEnum } = tally(conversion.schema, perSchema);
    if (fits) return conversion;
    if (longestEnum === 0 || maxEnumMembers === 0 || properties > (perSchema.properties ?? Infinity)) {
      throw new SchemaError("not-strict", "Sent without strict: the schema is past the provider's limits on size.");
    }
    maxEnumMembers = Math.floor(longestEnum * 0.75);
  }
}

function attempt(policy: Policy, dialect: Dialect, maxEnumMembers: number, loopsNeedCodecs: boolean): Conversion {
  const { root, definitions } = policy.document;
  // Offering null as padding would teach the model to write it beside a field where it erases.
  const withholdsNull = dialect.optional === "nullable" && policy.hasClearingNull;
  const walk: Walk = {
    policy,
    dialect,
    optional: withholdsNull ? undefined : dialect.optional,
    maxEnumMembers,
    loopsNeedCodecs,
    loops: definitions.length > 0 ? new LoopTracker() : undefined,
    lower,
    notes: [],
    described: [],
    rewrites: 0,
    nodes: 0,
    characters: 0,
  };
  const draft: Draft = { wire: {} };
  const codec = draftRoot(root, draft, walk);
  const schema = draft.wire;
  let addendum = describeRoot(draft, walk);
  if (withholdsNull) {
    note(walk, "not-widened", ROOT, "Optional properties are not offered null, because null clears a field here.");
    addendum = joinText(addendum, OMIT_UNCHANGED);
  }
  if (walk.loops) {
    const used = definitionsUsedBy([schema], walk.loops.definitions.values());
    if (!isEmpty(used)) schema.$defs = used;
    const mentioned = definitionsUsedBy(walk.described, definitions);
    if (!isEmpty(mentioned))
      addendum = joinText(addendum, `Schemas in descriptions use these $defs: ${JSON.stringify(mentioned)}`);
  }
  return { schema, addendum, codec, offersNull: walk.optional === "nullable", notes: walk.notes };
}

/** Takes off the root what it may not hold, and gives all that was moved, for the tool's own description. */
function describeRoot(draft: Draft, walk: Walk): string | undefined {
  let description: string | undefined;
  for (const keyword of refusedOnRoot(walk.dialect, draft.wire)) {
    if (draft.wire[keyword] === undefined) continue;
    if (keyword === "description") description = draft.wire.description;
    // A root's title only repeats the tool's name.
    else if (keyword !== "title") move(draft, keyword, draft.wire[keyword]);
    delete draft.wire[keyword];
  }
  return joinText(description, describeMoved(draft, ROOT, walk));
}

/** Every provider wants one plain object at the root. */
function draftRoot(root: Schema, draft: Draft, walk: Walk): Codec | undefined {
  if (root.type === "object" && !isComposed(root) && !root.enum && root.const === undefined) {
    return draftShape(root, [root], draft, ROOT, walk);
  }
  const branches = shapesOf(root).filter((shape) => allowsType(shape, "object"));
  const whole = branches.length === 1 ? (branches[0] as Schema) : mergeUnion(branches, ROOT, walk);
  const description = joinText(root.description, whole.description);
  const appliesToObjects = (keyword: string): boolean =>
    keyword !== "enum" && keyword !== "const" && (KEYWORDS.get(keyword)?.about ?? "object") === "object";
  const shape: Schema = {
    ...pickKeywords(whole, appliesToObjects),
    ...pickKeywords(root, isAnnotation),
    ...(description !== undefined && { description }),
    type: "object",
  };
  for (const keyword of ["enum", "const"]) if (whole[keyword] !== undefined) move(draft, keyword, whole[keyword]);
  const codec = draftShape(shape, [shape], draft, ROOT, walk, branches);
  return branches.length === 1 ? codec : withStrayValues(shape, branches, codec, walk);
}
