// References are inlined, which most providers read best. One stays where it loops, or where copies would swamp the rest.

import { SchemaError } from "../base/notes.js";
import { freeName } from "../base/text.js";
import { inPlaceSubschemas } from "./keywords.js";
import { type Definition, type Schema, TARGET } from "./schema.js";
import type { SizeMeter, Span } from "./size.js";

/** Copies are fine up to this many bytes, or up to twice the rest of the schema. */
const FREE_COPIES = 4_000;
/** A smaller part is hardly longer than a reference to it. */
const MIN_SHARED_BYTES = 60;

/** A reference's target, read once however often it is used. It has no `span` while it is being read. */
interface Target extends Definition {
  span?: Span;
  holdsUnknown?: boolean;
}

/** The targets of one schema's references, while it is being read. */
export class Targets {
  /** Those that are not inlined. */
  readonly definitions: Definition[] = [];
  /** How many references that lead nowhere have been met. */
  unknowns = 0;
  readonly #size: SizeMeter;
  readonly #shares: boolean;
  readonly #targets = new Map<unknown, Target>();
  readonly #names = new Set<string>();
  readonly #links: Schema[] = [];
  #copiedBytes = 0;

  /** With `shares`, only small targets are inlined. */
  constructor(size: SizeMeter, shares: boolean) {
    this.#size = size;
    this.#shares = shares;
  }

  /** What stands for `reference`, which leads to `written`: the target itself, or a `$ref` to it. */
  use(written: unknown, reference: string, depth: number, read: () => Schema): Schema {
    const known = this.#targets.get(written);
    const target = known ?? this.#read(written, depth, read);
    if (!target.span) target.isRecursive = true;
    if (target.holdsUnknown) this.unknowns++;
    if (known?.span && !target.isRecursive) {
      // A shared part is not copied, and still makes its place as deep.
      const copy = target.isShared ? { ...known.span, nodes: 0, bytes: 0 } : known.span;
      this.#copiedBytes += copy.bytes;
      this.#size.addAgain(copy, depth);
    }
    return target.isRecursive || target.isShared ? this.#link(target, reference) : target.schema;
  }

  /** Whether inlining has multiplied the schema. */
  get isSwamped(): boolean {
    return this.#copiedBytes > Math.max(FREE_COPIES, 2 * (this.#size.bytes - this.#copiedBytes));
  }

  /** A loop must pass through a property or an element, or judging a value would never end. Throws `SchemaError`. */
  requireProgress(): void {
    const follow = (schema: Schema, entered: Definition[]): void => {
      this.#size.addNode(entered.length);
      const target = schema[TARGET];
      if (target && entered.includes(target)) {
        throw new SchemaError("tool-unreadable", "its references loop without reaching a schema.", "");
      }
      if (target) follow(target.schema, [...entered, target]);
      for (const part of inPlaceSubschemas(schema)) follow(part, entered);
    };
    for (const link of this.#links) follow(link, []);
  }

  #read(written: unknown, depth: number, read: () => Schema): Target {
    const target: Target = { name: "", schema: {} };
    this.#targets.set(written, target);
    const unknowns = this.unknowns;
    target.span = this.#size.measure(depth, () => {
      target.schema = read();
    });
    target.holdsUnknown = this.unknowns > unknowns;
    if (this.#shares && target.span.bytes >= MIN_SHARED_BYTES) target.isShared = true;
    return target;
  }

  #link(target: Target, reference: string): Schema {
    if (!target.name) {
      const wanted = /[a-zA-Z]\w{0,40}$/.exec(reference.slice(-200))?.[0] ?? "Root";
      target.name = freeName(wanted, (name) => this.#names.has(name));
      this.#names.add(target.name);
      this.definitions.push(target);
    }
    const link = { $ref: `#/$defs/${target.name}`, [TARGET]: target };
    this.#links.push(link);
    return link;
  }
}
