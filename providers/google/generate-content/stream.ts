import { asString, getOwn, isContainer, isEmpty, isObject, type JsonObject, setOwn } from "../../../src/base/json.js";
import { MAX_DEPTH } from "../../../src/base/limits.js";
import type { Joiner, Report } from "../../../src/messages/joiner.js";
import { ABORTED, extend, merge, reportText, StreamedCall } from "../../../src/messages/stream.js";
import { objectAt, objectsIn } from "../../envelope.js";
import { finishReasonOf, inCamelCase } from "./spelling.js";

/** Joins the chunks of `generateContentStream`. */
export function joinChunks(report: Report): Joiner {
  const response: JsonObject = {};
  const candidates = new Map<unknown, Candidate>();
  return {
    add(event) {
      const chunk = inCamelCase(event);
      const { candidates: given, ...fields } = chunk;
      // The SDK's class has getters, such as `text`.
      Object.setPrototypeOf(merge(response, fields), Object.getPrototypeOf(event));
      for (const piece of objectsIn(given)) {
        const index = piece.index ?? 0;
        const candidate = candidates.get(index) ?? new Candidate(index === 0 ? report : () => {});
        candidates.set(index, candidate);
        candidate.add(inCamelCase(piece));
      }
      return ["candidates", "promptFeedback", "usageMetadata", "error"].some((key) => key in chunk);
    },
    hasEnded: () =>
      !response.error &&
      (candidates.size > 0
        ? [...candidates.values()].every(({ reason }) => reason)
        : Boolean(inCamelCase(objectAt(response.promptFeedback)).blockReason)),
    response(isBroken) {
      const all = candidates.size === 0 && isBroken ? [new Candidate(report)] : [...candidates.values()];
      const joined = all.map((candidate) => candidate.joined(isBroken));
      joined.sort((first, second) => Number(first.index ?? 0) - Number(second.index ?? 0));
      return joined.length > 0 ? Object.assign(response, { candidates: joined }) : response;
    },
  };
}

/** The parts of a whole response, in which a call may be in pieces too. */
export function joinCalls(parts: JsonObject[]): JsonObject[] {
  const candidate = new Candidate(() => {});
  for (const part of parts) {
    if (isObject(part.functionCall)) candidate.addCall(part);
    else candidate.parts.push(part);
  }
  return candidate.parts;
}

class Candidate {
  reason: string | undefined;
  readonly parts: JsonObject[] = [];
  readonly #report: Report;
  readonly #fields: JsonObject = {};
  #call: PartialCall | undefined;

  constructor(report: Report) {
    this.#report = report;
  }

  add({ content, finishReason, citationMetadata, groundingMetadata, ...fields }: JsonObject): void {
    // Each chunk lists only the sources that are new.
    merge(merge(this.#fields, fields), { citationMetadata, groundingMetadata }, []);
    for (const part of objectsIn(objectAt(content).parts).map(inCamelCase)) {
      // After CONTINUATION, the SDK asks for the rest.
      if (this.reason === "CONTINUATION") this.reason = undefined;
      if (isObject(part.functionCall)) this.addCall(part);
      else if (!isPlainText(part)) this.parts.push({ ...part });
      else if (part.text)
        extend(this.parts, part, ["text"], (last) => isPlainText(last) && !last.thought === !part.thought);
      reportText(this.#report, part.thought ? "reasoning" : "text", part.text);
    }
    const reason = finishReasonOf(finishReason);
    if (!reason) return;
    this.reason = reason;
    this.#call?.close();
  }

  addCall({ functionCall, ...fields }: JsonObject): void {
    const called = inCamelCase(objectAt(functionCall));
    const { id, name } = called;
    if (!this.#call?.goesOnAs(id, name)) {
      if (isEmpty(called)) return;
      this.#call?.close();
      this.#call = new PartialCall(new StreamedCall(this.#report, id, name));
      this.parts.push(this.#call.part);
    }
    this.#call.add(called, fields);
  }

  joined(isBroken: boolean): JsonObject {
    const finishReason = isBroken ? ABORTED.toUpperCase() : this.reason;
    return { ...this.#fields, content: { role: "model", parts: this.parts }, finishReason };
  }
}

/** A signature belongs to its very part, so only text without one is merged. */
function isPlainText(part: JsonObject): boolean {
  return typeof part.text === "string" && Object.keys(part).every((key) => key === "text" || key === "thought");
}

type Path = (string | number)[];

/** One step of a path such as `$.a[0]['b.c']`. */
const STEP = /\.([^.[]+)|\[(\d+)\]|\['((?:[^'\\]|\\.)*)'\]|\["((?:[^"\\]|\\.)*)"\]/gy;

/** A call that Vertex may stream as values at paths. They are set in `args`, and spelled as JSON text for the preview. */
class PartialCall {
  readonly #called: JsonObject = {};
  readonly part: JsonObject = { functionCall: this.#called };
  readonly #call: StreamedCall;
  readonly #args: JsonObject = {};
  /** The path of the last value, and whether that is a string which may go on. */
  #path: Path = [];
  #isInString = false;
  #isDamaged = false;
  #hasArguments = false;

  constructor(call: StreamedCall) {
    this.#call = call;
  }

  /** A part with no name continues the call before it, unless it has another's id. */
  goesOnAs(id: unknown, name: unknown): boolean {
    if (!name) return !id || !this.#call.id || id === this.#call.id;
    return this.#called.willContinue === true && name === this.#call.name && Boolean(id) && id === this.#call.id;
  }

  add({ args, partialArgs, willContinue, ...called }: JsonObject, fields: JsonObject): void {
    merge(this.part, fields);
    merge(this.#called, called);
    const pieces = objectsIn(partialArgs);
    for (const piece of pieces) this.#isDamaged ||= !this.#set(piece);
    for (const [key, value] of Object.entries(objectAt(args))) {
      // With two values for one key, the call has more than one reading, unless `args` sum up what came at paths.
      this.#isDamaged ||= this.#path.length === 0 && Object.hasOwn(this.#args, key) && this.#args[key] !== value;
      setOwn(this.#args, key, value);
    }
    // Text in place of an object cannot be joined.
    this.#isDamaged ||= !!args && !!this.#called.args && !(isObject(args) && isObject(this.#called.args));
    this.#hasArguments ||= pieces.length > 0 || !isEmpty(objectAt(args));
    if (args !== undefined || pieces.length > 0) this.#called.args = isObject(args ?? {}) ? this.#args : args;
    // A call that keeps this mark does not run.
    if (willContinue || inCamelCase(pieces.at(-1) ?? {}).willContinue || this.#isDamaged)
      this.#called.willContinue = true;
    else delete this.#called.willContinue;
    // The arguments of a call that has none may yet follow.
    if (args !== undefined) this.#call.isClosed = false;
    if (!this.#called.willContinue && this.#hasArguments) this.close();
  }

  close(): void {
    if (!this.#called.willContinue) this.#call.close(this.#called.args ?? {});
  }

  /** Gives `false` for a path that leads nowhere. */
  #set(piece: JsonObject): boolean {
    const { jsonPath, stringValue, numberValue, boolValue, nullValue } = inCamelCase(piece);
    // REST spells a null as `nullValue: null`. In a dump from Python, `null_value: null` is not set.
    const isNull = nullValue !== undefined || piece.nullValue === null;
    const value = stringValue ?? numberValue ?? boolValue ?? (isNull ? null : undefined);
    if (value === undefined) return true;
    const path = stepsOf(asString(jsonPath) ?? "");
    let holder: unknown = this.#args;
    for (const [at, step] of path.entries()) {
      const fits = Array.isArray(holder) ? typeof step === "number" && step <= holder.length : typeof step === "string";
      if (!isContainer(holder) || !fits) return false;
      const earlier = getOwn(holder as JsonObject, String(step));
      const next = path[at + 1];
      const leaf = typeof earlier === "string" && typeof value === "string" ? earlier + value : value;
      const child = next === undefined ? leaf : (earlier ?? (typeof next === "number" ? [] : {}));
      setOwn(holder as JsonObject, String(step), child);
      holder = child;
    }
    if (path.length > 0) this.#spell(path, value);
    return path.length > 0;
  }

  #spell(path: Path, value: unknown): void {
    const earlier = this.#path;
    const shared = path.findIndex((step, at) => step !== earlier[at]);
    const isString = typeof value === "string";
    const json = JSON.stringify(value);
    const isList = (step: Path[number]): boolean => typeof step === "number";
    const keyOf = (step: Path[number]): string => (isList(step) ? "" : `${JSON.stringify(step)}:`);
    if (shared < 0 && isString) this.#call.write(json.slice(1, -1));
    else {
      const closing = earlier.slice(shared + 1).map((step) => (isList(step) ? "]" : "}"));
      const before = earlier.length === 0 ? "{" : `${this.#isInString ? '"' : ""}${closing.reverse().join("")},`;
      const opening = path.slice(shared).map((step, at) => (at === 0 ? "" : isList(step) ? "[" : "{") + keyOf(step));
      this.#call.write(before + opening.join("") + (isString ? json.slice(0, -1) : `${json} `));
    }
    this.#path = path;
    this.#isInString = isString;
  }
}

/** Gives no steps for a path that cannot be read to its end, or is deeper than any limit. */
function stepsOf(jsonPath: string): Path {
  const text = jsonPath.startsWith("$") ? jsonPath.slice(1) : `.${jsonPath}`;
  const steps = [...text.matchAll(STEP)];
  if (steps.length > MAX_DEPTH || steps.reduce((length, [step]) => length + step.length, 0) < text.length) return [];
  return steps.map(([, key, index, single, double]) =>
    index ? Number(index) : (key ?? (single ?? double ?? "").replace(/\\(.)/g, "$1")),
  );
}
