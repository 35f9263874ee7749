import { isObject, setOwn } from "../base/json.js";
import type { Limits } from "../base/limits.js";
import { SchemaError } from "../base/notes.js";
import type { Schema } from "./schema.js";

/** What one part of a schema adds each time it is inlined. */
export interface Span {
  nodes: number;
  bytes: number;
  levels: number;
}

/** The quotes and the separator around a string or a key. */
const PUNCTUATION = 3;

/** Measures a schema while it is read, references inlined, and stops the reading at the first limit passed. */
export class SizeMeter {
  nodes = 0;
  bytes = 0;
  readonly #limits: Limits;
  #deepest = 0;
  #openReferences = 0;

  constructor(limits: Limits) {
    this.#limits = limits;
  }

  addNode(depth: number): void {
    this.#add(1, 2, depth);
  }

  addText(text: string): string {
    this.#add(0, text.length + PUNCTUATION, 0);
    return text;
  }

  /** Counts a plain scalar's text, and about as much as its keywords take. */
  addPlain(schema: Schema): Schema {
    const { description = "", title = "", default: fallback } = schema;
    this.#add(0, 16 + description.length + title.length + (typeof fallback === "string" ? fallback.length : 0), 0);
    return schema;
  }

  addAgain(span: Span, depth: number): void {
    this.#add(span.nodes, span.bytes, depth + span.levels);
  }

  /** Runs the reading of a reference's target, and gives what it added. */
  measure(depth: number, read: () => void): Span {
    const [nodes, bytes, deepest] = [this.nodes, this.bytes, this.#deepest];
    // A chain of references adds no level, but it does use the stack.
    this.#add(0, 0, ++this.#openReferences);
    this.#deepest = depth;
    read();
    this.#openReferences--;
    const span = { nodes: this.nodes - nodes, bytes: this.bytes - bytes, levels: this.#deepest - depth };
    this.#deepest = Math.max(deepest, this.#deepest);
    return span;
  }

  /** Copies a `default`, an `enum` or the like. What JSON cannot hold becomes null, as it would in a request. */
  copyData(value: unknown, depth: number, readText: (text: string) => string): unknown {
    if (typeof value === "string") return readText(this.addText(value));
    if (Array.isArray(value)) {
      this.#add(0, 2, depth);
      const copy = [...value];
      for (let at = 0; at < copy.length; at++) copy[at] = this.copyData(copy[at], depth + 1, readText);
      return copy;
    }
    if (isObject(value)) {
      this.#add(0, 2, depth);
      const copy = {};
      for (const key of Object.keys(value)) {
        this.addText(key);
        if (value[key] !== undefined)
          setOwn<unknown>(copy, readText(key), this.copyData(value[key], depth + 1, readText));
      }
      return copy;
    }
    const scalar = typeof value === "boolean" || Number.isFinite(value) ? value : null;
    this.#add(0, String(scalar).length + 1, 0);
    return scalar;
  }

  /** Bounds a walk over the document as written, where unused definitions count too. */
  documentGuard(): (depth: number) => void {
    const meter = new SizeMeter(this.#limits);
    return (depth) => meter.addNode(depth);
  }

  #add(nodes: number, bytes: number, depth: number): void {
    const { schemaNodes, schemaBytes, schemaDepth } = this.#limits;
    this.nodes += nodes;
    this.bytes += bytes;
    if (depth > this.#deepest) this.#deepest = depth;
    if (depth > schemaDepth) throw tooLarge(`is more than ${schemaDepth} levels deep, or contains itself`, "Depth");
    if (this.nodes > schemaNodes) throw tooLarge(`has more than ${schemaNodes} nodes once inlined`, "Nodes");
    if (this.bytes > schemaBytes) throw tooLarge(`is larger than ${schemaBytes} bytes once inlined`, "Bytes");
  }
}

/** The error for a schema that is past a limit, which names the option that raises it. */
export function tooLarge(reason: string, limit: "Depth" | "Nodes" | "Bytes"): SchemaError {
  return new SchemaError("tool-too-large", `its schema ${reason} (limits.schema${limit}).`);
}
