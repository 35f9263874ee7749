import { AS_WRITTEN } from "../arguments/context.js";
import { explain } from "../arguments/explain.js";
import { withoutHiddenKeys } from "../arguments/hidden.js";
import { type CallError, refuse } from "../arguments/refusal.js";
import { rootKeysOf } from "../arguments/repairs/wrapper.js";
import { runCheck } from "../arguments/validate.js";
import type { Locate, Problem } from "../base/diagnostics.js";
import { copyJson, isEmpty, type JsonObject, pointerKeys } from "../base/json.js";
import { locate } from "../wire/codec.js";
import type { ConvertedTool } from "./convert.js";

/** A tool that may be used, and the values that the application sets on each of its calls. */
export interface Grant {
  /** As the server has it. */
  original: ConvertedTool;
  /** As the model knows it, which is without the fixed properties. */
  shown: ConvertedTool;
  fixed: JsonObject;
}

const CONFLICT = "do not go together with what the application sets for this tool";

/** The arguments with the fixed values in them, in place of whatever stood there. */
export function withFixedValues({ shown, fixed }: Grant, args: JsonObject): JsonObject {
  if (!shown.hiddenSpellings) return args;
  return { ...withoutHiddenKeys(args, shown.policy.document.root, shown.hiddenSpellings), ...copyJson(fixed) };
}

/** Why the server must not get these very arguments, if there is a reason. Nothing is dropped or mended. */
export function findFault(grant: Grant, args: JsonObject): CallError | undefined {
  const problems = problemsWith(grant, args);
  return problems.length > 0 ? refuseFor(grant, problems) : undefined;
}

/** The same for a call that the application may have edited. A key that it added is its own business. */
export function findFaultInEdited(grant: Grant, args: JsonObject): CallError | undefined {
  const declared = rootKeysOf(grant.original.policy.document.root);
  const own = Object.fromEntries(
    Object.entries(args).filter(([key, value]) => declared.has(key) && value !== undefined),
  );
  const fault = findFault(grant, own);
  return fault && (Object.keys(own).length === Object.keys(args).length || findFault(grant, args)) ? fault : undefined;
}

function problemsWith({ original: { policy } }: Grant, args: JsonObject): Problem[] {
  const problems = explain(policy.document.root, args, policy.createValidator());
  return problems.length > 0 ? problems : runCheck(policy.override.check, args);
}

/** Words problems in the wire's names. One that would show a fixed property or its value says only that there is one. */
export function refuseFor({ shown, fixed }: Grant, problems: readonly Problem[]): CallError {
  const { codec } = shown.conversion;
  const onWire: Locate = codec ? (path) => locate(codec, pointerKeys(path), {}) : AS_WRITTEN;
  if (isEmpty(fixed)) return refuse(problems, onWire);
  const secrets = textsIn(fixed).filter(Boolean);
  const isOpen = ({ path, describe }: Problem): boolean =>
    !Object.hasOwn(fixed, pointerKeys(path)[0] ?? "") && !secrets.some((text) => describe(onWire).includes(text));
  const open = problems.filter(isOpen);
  return refuse(open.length < problems.length ? [...open, { path: "", describe: () => CONFLICT }] : open, onWire);
}

function textsIn(value: unknown): string[] {
  if (Array.isArray(value)) return value.flatMap(textsIn);
  return typeof value === "object" && value ? Object.entries(value).flatMap(textsIn) : [String(value)];
}
