import { explain } from "../arguments/explain.js";
import { type CallError, refuse } from "../arguments/refusal.js";
import { runCheck, toProblem } from "../arguments/validate.js";
import type { Locate, Problem } from "../base/diagnostics.js";
import { copyJson, isContainer, type JsonObject, pointerKeys } from "../base/json.js";
import type { Issue } from "../policy/issues.js";
import { rootKeysOf } from "../schema/properties.js";
import { locator } from "../wire/codec.js";
import type { ConvertedTool } from "./convert.js";
import { withoutHiddenKeys } from "./hide.js";
import type { ParsedTool } from "./parse.js";

/** A tool that may be used, and the values that the application sets on each of its calls. */
export interface AllowedTool {
  /** As the server has it. */
  original: ParsedTool;
  /** As the model knows it, which is without the fixed properties. */
  shown: ConvertedTool;
  fixed: JsonObject;
}

const CONFLICT = "cannot be used with what the application sets for this tool";

/** The arguments with the fixed values in them, in place of whatever stood there. */
export function withFixedValues({ shown, fixed }: AllowedTool, args: JsonObject): JsonObject {
  if (!shown.hiddenSpellings) return args;
  return { ...withoutHiddenKeys(shown, args), ...copyJson(fixed) };
}

/** What the schema or `check` finds wrong with these arguments. Nothing is dropped or mended. */
export function problemsWith({ original: { policy }, fixed }: AllowedTool, args: JsonObject): Problem[] {
  const invalid = explain(policy.document.root, args, policy.createValidator());
  return withoutSecrets(invalid.length > 0 ? invalid : runCheck(policy.override.check, args), fixed);
}

/** The refusal of a call that the application may have edited. Keys that it added are not checked. */
export function findFaultInEdited(tool: AllowedTool, args: JsonObject): CallError | undefined {
  const declared = rootKeysOf(tool.original.policy.document.root);
  const own = Object.fromEntries(
    Object.entries(args).filter(([key, value]) => declared.has(key) && value !== undefined),
  );
  const problems = problemsWith(tool, own);
  const hasOthers = Object.keys(own).length < Object.keys(args).length;
  // A rule such as `minProperties` may need the undeclared keys.
  const isValid = problems.length === 0 || (hasOthers && problemsWith(tool, args).length === 0);
  return isValid ? undefined : refuse(problems, onWire(tool));
}

/** The refusal for what a local tool's own library finds wrong. */
export function refuseIssues(tool: AllowedTool, issues: readonly Issue[]): CallError {
  return refuse(withoutSecrets(issues.map(toProblem), tool.fixed), onWire(tool));
}

function onWire({ shown }: AllowedTool): Locate {
  return locator(shown.conversion.codec, {});
}

/** A problem that would show a fixed property or its value says only that there is one. */
function withoutSecrets(problems: Problem[], fixed: JsonObject): Problem[] {
  if (problems.length === 0) return problems;
  const secrets = textsIn(fixed).filter(Boolean);
  const open = problems.filter(({ path }) => !Object.hasOwn(fixed, pointerKeys(path)[0] ?? ""));
  const discreet = open.map(({ path, describe }) => ({
    path,
    describe: (locate: Locate) =>
      secrets.some((secret) => mentions(describe(locate), secret)) ? CONFLICT : describe(locate),
  }));
  return open.length < problems.length ? [...discreet, { path: "", describe: () => CONFLICT }] : discreet;
}

function textsIn(value: unknown): string[] {
  if (!isContainer(value)) return [String(value)];
  return (Array.isArray(value) ? value : Object.entries(value)).flatMap(textsIn);
}

/** Only a whole word counts, or a fixed `id` would silence every "Invalid input". */
function mentions(text: string, secret: string): boolean {
  const parts = text.split(secret);
  return parts.slice(1).some((after, at) => !/[a-z\d]/i.test((parts[at] as string).slice(-1) + after.slice(0, 1)));
}
