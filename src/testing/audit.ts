import { requireKnownKeys, requireOption, requireType } from "../base/errors.js";
import { copyJson, getOwn, isObject, type JsonObject, setOwn, valueAt } from "../base/json.js";
import type { McpTool } from "../base/mcp.js";
import { toNote } from "../base/notes.js";
import { quote } from "../base/text.js";
import { Catalog, underServer } from "../catalog/catalog.js";
import { type Complaint, describeIssue, type Issue, issuesFrom } from "../policy/issues.js";
import { type Overrides, validateOverrides } from "../policy/overrides.js";
import { decodeArguments } from "../tool/decode.js";
import { hasName, type ParsedTool } from "../tool/parse.js";
import type { Audit, AuditRisk, EmptyValue, Results } from "./report.js";
import { effectOf, overrideAgainst } from "./risks.js";
import { Samples } from "./samples.js";
import { type Site, sitesIn } from "./sites.js";

/** The options of `auditTools`. */
export interface AuditOptions {
  /** The same as the guard's. */
  overrides?: Overrides | undefined;
  /** The server's name in a toolset, where the keys of `overrides` have it, as in `"linear/list_issues"`. */
  server?: string | undefined;
  /** What a call meets after the guard. It gets normalized arguments; `[]` passes, and a throw refuses. */
  validate?: ((call: { name: string; arguments: JsonObject }) => readonly Complaint[]) | undefined;
  /** Valid arguments by tool name, for where the made-up values will not do. */
  examples?: Readonly<Record<string, JsonObject>> | undefined;
}

const NULL_AND_BLANKS = [null, "", " "];
const EMPTY_VALUES: EmptyValue[] = [0, false, [], {}];
const REMEDY = "Give the tool valid arguments in examples.";

/**
 * Sends null, blanks, `0`, `false`, `[]` and `{}` to every optional property, and tells what the guard makes of each.
 *
 * @example
 * const audit = auditTools(tools, { overrides, validate: (call) => validateStoredCall(call) });
 * expect(audit.risks).toEqual([]);
 * expect(audit.untested).toEqual([]);
 */
export function auditTools(tools: readonly McpTool[], options: AuditOptions = {}): Audit {
  requireOption(Array.isArray(tools), "The tools must be an array, such as (await client.listTools()).tools.");
  requireKnownKeys(options, ["overrides", "server", "validate", "examples"], "auditTools's options");
  const { overrides = {}, server, examples = {}, validate = () => [] } = options;
  validateOverrides(overrides);
  requireType(server, "string", "server");
  requireOption(typeof validate === "function", "validate must be a function.");

  const catalog = new Catalog(underServer(tools, server), { overrides });
  requireExamples(examples, catalog);
  const audit: Audit = {
    outcomes: [],
    disagreements: [],
    empty: { outcomes: [], disagreements: [] },
    risks: [],
    kinds: [],
    untested: [],
    notes: [...catalog.leftOut, ...catalog.unmatchedOverrides],
  };
  const tested = new Set<ParsedTool>();
  for (const entry of tools.filter(isObject)) {
    const tool = hasName(entry) ? entry.name : "";
    const parsed = catalog.find(server, tool);
    if (!parsed || tested.has(parsed)) {
      const reason = parsed ? "Another tool has the same name." : "Its schema cannot be read: see the notes.";
      audit.untested.push({ tool, path: "", reason });
      continue;
    }
    tested.add(parsed);
    const { policy, readingNotes } = parsed;
    audit.notes.push(...readingNotes.map((found) => toNote(server, tool, found)));
    // It may have declared properties, or be what refuses a placeholder.
    for (const { path = "", message } of readingNotes.filter(({ code }) => code === "keyword-ignored"))
      audit.untested.push({ tool, path, reason: message });
    audit.kinds.push({ tool, kind: policy.kind });
    const samples = new Samples(policy.createValidator());
    const { sites, isAll } = sitesIn(policy.document.root, samples, getOwn(examples, tool) ?? {});
    if (!isAll) {
      audit.untested.push({ tool, path: "", reason: `Only its first ${sites.length} optional properties were tried.` });
    }
    for (const site of sites) {
      const reason = trySite(site, parsed, validate, audit);
      if (reason) audit.untested.push({ tool, path: site.path, reason });
    }
  }
  // The branches of a union may declare the same property.
  for (const results of [audit, audit.empty])
    for (const [key, rows] of Object.entries(results))
      if (Array.isArray(rows)) Reflect.set(results, key, distinct(rows));
  return audit;
}

function requireExamples(examples: unknown, catalog: Catalog): void {
  requireOption(isObject(examples), "examples must be an object with arguments for each tool.");
  const [server] = catalog.servers;
  for (const [name, args] of Object.entries(examples)) {
    requireOption(catalog.lists(server, name), `${quote(name)} in examples matches no tool.`);
    requireOption(isObject(args), `examples[${quote(name)}] must be an object of arguments.`);
    const policy = catalog.find(server, name)?.policy;
    const isValid = policy?.createValidator().accepts(policy.document.root, args) ?? true;
    requireOption(isValid, `examples[${quote(name)}] is not valid under the tool's schema.`);
  }
}

type Validate = NonNullable<AuditOptions["validate"]>;

/** Adds what it finds to `audit`, and gives the reason if it could not tell all. */
function trySite(
  { path, property, keys, build }: Site,
  parsed: ParsedTool,
  validate: Validate,
  audit: Audit,
): string | undefined {
  const { name: tool, policy } = parsed;
  const plain = build();
  if (!plain) return `No valid values could be made up for what must stand beside it. ${REMEDY}`;
  const baseline = decodeArguments(parsed, plain);
  if (!baseline.ok) {
    const cause = describeIssue(baseline.error.issues[0] ?? { path: "", message: baseline.error.message });
    return `The call is refused even without it (${cause}). ${REMEDY}`;
  }
  const standing = issuesOf(validate, tool, baseline.arguments);
  const isNew = (issue: Issue): boolean => !standing.some((known) => describeIssue(known) === describeIssue(issue));

  const send = <Placeholder extends AuditRisk["placeholder"]>(
    placeholder: Placeholder,
    results: Results<Placeholder>,
  ): void => {
    const probe = { tool, path, placeholder: copyJson(placeholder) };
    const sent = copyJson(plain);
    setOwn(valueAt(sent, keys.slice(0, -1)) as JsonObject, keys.at(-1) as string, probe.placeholder);
    const result = decodeArguments(parsed, sent);
    const outcome = !result.ok ? "refused" : valueAt(result.arguments, keys) === undefined ? "absent" : "kept";
    results.outcomes.push({ ...probe, outcome });
    if (!result.ok) return;
    const issues = issuesOf(validate, tool, result.arguments).filter(isNew);
    if (issues.length > 0) results.disagreements.push({ ...probe, arguments: result.arguments, issues });
    const effect = issues.length > 0 ? "refused-later" : outcome === "kept" && effectOf(placeholder, property, policy);
    if (effect) audit.risks.push({ ...probe, effect, override: overrideAgainst(placeholder, policy) });
  };
  for (const placeholder of NULL_AND_BLANKS) send(placeholder, audit);
  for (const placeholder of EMPTY_VALUES) send(placeholder, audit.empty);
  // A validator that stops at its first complaint may never have looked at the placeholder.
  return standing[0] && `The call is refused downstream even without it (${describeIssue(standing[0])}). ${REMEDY}`;
}

function issuesOf(validate: Validate, name: string, args: JsonObject): Issue[] {
  return issuesFrom(() => validate({ name, arguments: copyJson(args) }), "validate");
}

function distinct<Row>(rows: Row[]): Row[] {
  return [...new Map(rows.map((row) => [JSON.stringify(row), row])).values()];
}
