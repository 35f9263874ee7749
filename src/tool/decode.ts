import { type CallContext, emptyReport, type LastCheck, mendsSlips } from "../arguments/context.js";
import { type Mended, mendWritten } from "../arguments/mends.js";
import { Normalizer } from "../arguments/normalizer.js";
import { ordinaryKeyTest } from "../arguments/ordinary.js";
import { describeIgnoredNulls } from "../arguments/padding.js";
import { inspect, parseArguments } from "../arguments/parse.js";
import { NOT_MENDED, refuse } from "../arguments/refusal.js";
import { unwrapArguments } from "../arguments/repairs/wrapper.js";
import { type ArgumentsResult, validate } from "../arguments/validate.js";
import { cached } from "../base/cache.js";
import type { Change } from "../base/diagnostics.js";
import { ToolwireError } from "../base/errors.js";
import type { JsonObject } from "../base/json.js";
import { locator, UNCHANGED } from "../wire/codec.js";
import type { Conversion } from "../wire/convert.js";
import { withoutHiddenKeys } from "./hide.js";
import type { ParsedTool } from "./parse.js";

/** A tool whose calls can be decoded. Without a conversion, they are written in the server's own terms. */
export type DecodableTool = ParsedTool & { conversion?: Conversion | undefined };

/** `notice` is a line for the end of the reply, about what the model may have meant and did not get. */
export type DecodedArguments = ArgumentsResult & { notice?: string };

/** Decodes every call's arguments: parse, undo the wire, normalize, validate. `check` replaces the tool's own. */
export function decodeArguments(tool: DecodableTool, sent: unknown, check?: LastCheck): DecodedArguments {
  const shortcut = shortcutOf(tool);
  const parsed = parseArguments(sent, shortcut.limits, shortcut);
  if (!parsed.ok) return parsed;
  const changes: Change[] = parsed.isMended ? [{ path: "", code: "text-mended", from: sent }] : [];
  // Most calls need nothing more, and the further steps would take several times as long.
  if (parsed.isOrdinary && !check && shortcut.isFinal?.(parsed.value))
    return { ok: true, arguments: parsed.value, changes };
  return decodeObject(tool, { written: parsed.value, changes, strays: [] }, { sent, check, isPast: false });
}

/** For a call in a history. It has already run or been refused, so the user's `check` is not asked, and no padding or markup refuses it. */
export function decodePastArguments(tool: DecodableTool, sent: unknown): ArgumentsResult {
  const parsed = parseArguments(sent, tool.policy.limits, { mends: mendsSlips(tool.policy) });
  return parsed.ok
    ? decodeObject(tool, { written: parsed.value, changes: [], strays: [] }, { sent, isPast: true })
    : parsed;
}

/** All that an ordinary call needs of its tool, in one place, since fetching it piece by piece costs as much as parsing. */
const shortcutOf = cached(({ policy, conversion, hiddenSpellings }: DecodableTool) => ({
  limits: policy.limits,
  mends: mendsSlips(policy),
  isOrdinaryKey: ordinaryKeyTest(policy),
  isFinal: conversion?.codec || hiddenSpellings || policy.override.check ? undefined : policy.validators.acceptsRoot,
}));

/** Each round mends one level of slips, and reads the whole call. No real call has them nested this deep. */
const MAX_ROUNDS = 16;

function decodeObject(
  tool: DecodableTool,
  soFar: Mended,
  call: Pick<CallContext, "sent" | "check" | "isPast">,
  round = 1,
): DecodedArguments {
  const { policy, conversion } = tool;
  const { written, changes, strays } = soFar;
  const codec = conversion?.codec;
  const context: CallContext = {
    policy,
    validator: policy.createValidator(),
    toolNames: [tool.name, tool.wireName],
    written,
    offersNull: conversion?.offersNull === true,
    locate: locator(codec, written),
    ...call,
  };
  if (round > MAX_ROUNDS)
    return { ok: false, error: refuse([{ path: "", describe: () => NOT_MENDED }], context.locate) };
  const report = { ...emptyReport(), changes: [...changes], strays: [...strays] };
  const undone = codec ? (codec.decode(written, "", report) as JsonObject) : written;
  // JSON text may have hidden more levels.
  const shown = inspect(withoutHiddenKeys(tool, undone, report.changes), policy.limits);
  if (!shown.ok) return shown;
  const args = new Normalizer(context).normalize(shown.value, report);

  const inside = mendsSlips(policy) ? unwrapArguments(written, args, context) : undefined;
  const mended: Mended | undefined = inside
    ? {
        written: inside,
        changes: [{ path: "", code: "arguments-unwrapped", from: written }],
        strays: report.strays.slice(strays.length),
      }
    : codec && mendWritten(report, context);
  if (mended) {
    const within = inspect(mended.written, policy.limits);
    const next = { ...mended, changes: [...changes, ...mended.changes], strays: [...strays, ...mended.strays] };
    return within.ok ? decodeObject(tool, next, call, round + 1) : within;
  }
  const result = validate(args, report, context);
  const notice = result.ok && describeIgnoredNulls(report, context, tool.description);
  return notice ? { ...result, notice } : result;
}

/** The inverse: a server's arguments as the model would write them. */
export function encodeArguments(tool: DecodableTool, args: unknown): JsonObject {
  const parsed = parseArguments(args, tool.policy.limits);
  if (!parsed.ok) throw new ToolwireError("invalid-option", `Cannot encode this call. ${parsed.error.message}`);
  return (tool.conversion?.codec ?? UNCHANGED).encode(withoutHiddenKeys(tool, parsed.value)) as JsonObject;
}
