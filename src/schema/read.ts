import { isObject, type JsonObject, mapValues, setOwn, toPointer } from "../base/json.js";
import type { Limits } from "../base/limits.js";
import { type NoteCode, type OnNote, orSchemaError, SchemaError, schemaNote } from "../base/notes.js";
import { joinText, quote, wellFormed } from "../base/text.js";
import { isRequired } from "./children.js";
import { isReferenceStore, REFERENCE_KEYWORDS, SPENT_KEYWORDS, simplify, upgrade } from "./drafts.js";
import { isAnnotation, isTypeName, KEYWORDS, type Keyword } from "./keywords.js";
import { readPattern } from "./pattern.js";
import { copyPlainScalar } from "./plain.js";
import { createResolver, type Resolve } from "./references.js";
import { allowsType, asSchema, type Definition, type Schema } from "./schema.js";
import { SizeMeter } from "./size.js";
import { fromPythonType, isSchema, requireJsonSchema, rootOf, setLoosely } from "./slips.js";
import { Targets } from "./targets.js";

/** A tool's `inputSchema`, read into the one form. */
export interface ParsedSchema {
  root: Schema;
  /** The targets of the references that remain, which are the recursive and the shared ones. */
  definitions: Definition[];
  /** How many schemas it holds, with the other references inlined. */
  nodes: number;
  hasSynonyms: boolean;
  /** If not, no part admits null or has the word in its description. */
  mentionsNull: boolean;
  /** Each `pattern` and each key of a `patternProperties`, with the pointer of its value. */
  patterns: { source: string; path: string }[];
}

const NULL = /null/i;
/** Compiling writes out each `\p{…}` as hundreds of ranges. Patterns past this many in one tool are ignored. */
const MAX_UNICODE_CLASSES = 1_000;
const KEEPS_BOOLEAN = new Set(["additionalProperties", "unevaluatedProperties", "unevaluatedItems"]);

/** Reads a schema of any draft into the one form, sharing nothing with it. Throws `SchemaError` if it cannot. */
export function readSchema(written: unknown, limits: Limits, report: OnNote): ParsedSchema {
  const root = rootOf(written, report);
  const reader = new Reader(root, limits, report);
  const inlined = orSchemaError(() => reader.read());
  // A note that is given twice is shown once.
  if (reader.targets?.isSwamped) return new Reader(root, limits, report, true).read();
  if (inlined instanceof SchemaError) throw inlined;
  return inlined;
}

class Reader {
  /** Only once a reference has been met. */
  targets?: Targets;
  readonly #written: JsonObject;
  readonly #report: OnNote;
  readonly #size: SizeMeter;
  readonly #path: string[] = [];
  readonly #patterns: ParsedSchema["patterns"] = [];
  readonly #shares: boolean;
  #resolve?: Resolve;
  #hasSynonyms = false;
  #mentionsNull = false;
  #unicodeClasses = 0;

  constructor(written: JsonObject, limits: Limits, report: OnNote, shares = false) {
    this.#shares = shares;
    this.#written = written;
    this.#report = report;
    this.#size = new SizeMeter(limits);
  }

  read(): ParsedSchema {
    const root = this.#node(this.#written, 1);
    const { nodes } = this.#size;
    this.targets?.requireProgress();
    return {
      root,
      nodes,
      definitions: this.targets?.definitions ?? [],
      hasSynonyms: this.#hasSynonyms,
      mentionsNull: this.#mentionsNull,
      patterns: this.#patterns,
    };
  }

  #node(written: unknown, depth: number): Schema {
    this.#size.addNode(depth);
    const plain = isObject(written) ? copyPlainScalar(written, wellFormed) : undefined;
    const schema = plain ? this.#size.addPlain(plain) : this.#keywords(written, depth);
    if (this.#mentionsNull) return schema;
    const { description } = schema;
    // A union admits null only if a branch does, and its branches have just been seen.
    this.#mentionsNull =
      (allowsType(schema, "null") && !schema.anyOf && !schema.oneOf) ||
      (description !== undefined && NULL.test(description));
    return schema;
  }

  #keywords(written: unknown, depth: number): Schema {
    if (typeof written === "boolean") return { ...asSchema(written) };
    if (!isObject(written)) {
      requireJsonSchema(written);
      throw this.#unreadable("something that is not a schema stands where a schema belongs");
    }

    const source = upgrade(written);
    const schema: Schema = {};
    let reference: unknown;
    for (const name in source) {
      const value = source[name];
      if (value === undefined) continue;
      // Nearly every node has these two, and they are quicker to store by name.
      if (name === "type" && isTypeName(value)) schema.type = value;
      else if (name === "description" && typeof value === "string")
        schema.description = wellFormed(this.#size.addText(value));
      else if (!SPENT_KEYWORDS.has(name)) this.#keyword(schema, name, value, depth, source);
      else if (REFERENCE_KEYWORDS.includes(name)) reference ??= value;
    }
    const joined = reference === undefined ? schema : join(schema, this.#reference(reference, written, depth));
    return simplify(joined, source.nullable === true);
  }

  #keyword(schema: Schema, name: string, value: unknown, depth: number, source: JsonObject): void {
    const keyword = KEYWORDS.get(name);
    this.#size.addText(name);
    if (!keyword) requireJsonSchema(source);
    const type = name === "type" ? fromPythonType(value) : undefined;
    if (type !== undefined) {
      this.#note("schema-repaired", "A type has its name from Python, and is read as JSON's.");
      this.#keyword(schema, name, type, depth, source);
    } else if (keyword?.isValid ? !keyword.isValid(value) : keyword?.holds && value === null) {
      this.#ignore(`"${name}" is ignored: its value is not valid JSON Schema.`);
    } else if (name === "pattern") {
      const pattern = this.#pattern(value as string);
      if (pattern !== undefined) schema.pattern = pattern;
    } else if (name === "patternProperties") {
      schema[name] = this.#patternProperties(value as JsonObject, depth, source);
    } else if (keyword?.holds) {
      const unknowns = this.targets?.unknowns ?? 0;
      const subschemas =
        name === "properties"
          ? this.#properties(value as JsonObject, depth + 1, source)
          : this.#subschemas(name, keyword, value, depth + 1);
      if ((this.targets?.unknowns ?? 0) === unknowns) schema[name] = subschemas;
      else setLoosely(schema, name, subschemas, source);
    } else {
      const data = this.#size.copyData(value, depth, !keyword || keyword.annotates ? wellFormed : exact);
      if (isReferenceStore(name, data)) this.#ignore(`${quote(name)} is left out: the references in it would dangle.`);
      else schema[keyword ? name : wellFormed(name)] = data;
      if (name === "x-synonyms") this.#hasSynonyms = true;
    }
  }

  /** Leaves out what is no schema, such as a misplaced `"type": "object"`. A key that is required stays, for any value. */
  #properties(written: JsonObject, depth: number, source: JsonObject): JsonObject {
    const properties: JsonObject = {};
    for (const key of Object.keys(written)) {
      let value = written[key];
      if (!isSchema(value)) {
        requireJsonSchema(value);
        this.#ignore(`What "properties" holds under ${quote(this.#size.addText(key))} is ignored: it is not a schema.`);
        if (!(Array.isArray(source.required) && isRequired(source, key))) continue;
        value = true;
      }
      setOwn(properties, key, this.#child(value, exact(key), depth));
    }
    return properties;
  }

  #subschemas(name: string, keyword: Keyword, value: unknown, depth: number): unknown {
    if (typeof value === "boolean" && KEEPS_BOOLEAN.has(name)) return value;
    if (keyword.holds === "one") return this.#subschema(keyword, value, "*", depth);
    if (keyword.holds === "list")
      return [...(value as unknown[])].map((child) => this.#subschema(keyword, child, "*", depth));
    return mapValues(value as JsonObject, (child, key) => this.#subschema(keyword, child, exact(key), depth));
  }

  #subschema({ inPlace }: Keyword, written: unknown, key: string, depth: number): Schema {
    return inPlace ? this.#node(written, depth) : this.#child(written, key, depth);
  }

  #child(written: unknown, key: string, depth: number): Schema {
    this.#size.addText(key);
    this.#path.push(key);
    const schema = this.#node(written, depth);
    this.#path.pop();
    return schema;
  }

  #pattern(source: string): string | undefined {
    this.#size.addText(source);
    const classes = source.match(/\\p\{/gi)?.length ?? 0;
    const isTooCostly = this.#unicodeClasses + classes > MAX_UNICODE_CLASSES;
    if (!isTooCostly) this.#unicodeClasses += classes;
    const pattern = isTooCostly ? undefined : readPattern(source);
    const reason = isTooCostly ? "the tool has too many Unicode classes to compile" : "it is not valid ECMAScript";
    if (pattern === undefined) this.#ignore(`The pattern ${quote(source)} is ignored: ${reason}.`);
    else this.#patterns.push({ source: pattern, path: toPointer(this.#path) });
    return pattern;
  }

  #patternProperties(written: JsonObject, depth: number, source: JsonObject): Record<string, Schema> {
    const schemas: Record<string, Schema> = {};
    for (const key of Object.keys(written)) {
      const pattern = this.#pattern(key);
      if (pattern !== undefined) setOwn(schemas, pattern, this.#child(written[key], "*", depth + 1));
      // The keys that it was meant to match must not fall to `additionalProperties`, which may refuse them.
      else if (source.additionalProperties !== undefined) schemas[""] ??= {};
    }
    return schemas;
  }

  #reference(reference: unknown, from: JsonObject, depth: number): Schema {
    if (typeof reference !== "string") throw this.#unreadable("a $ref is not a string");
    this.#resolve ??= createResolver(this.#written, this.#size.documentGuard());
    const written = this.#resolve(reference, from);
    this.targets ??= new Targets(this.#size, this.#shares);
    if (written !== undefined) return this.targets.use(written, reference, depth, () => this.#node(written, depth));
    if (!reference.startsWith("#") || this.#path.length === 0) {
      throw this.#unreadable(
        `the $ref ${quote(reference)} leads outside the schema or nowhere, and nothing is fetched`,
      );
    }
    this.targets.unknowns++;
    this.#ignore(`The $ref ${quote(reference)} is ignored: it leads nowhere, so any value passes there.`);
    return {};
  }

  #ignore(message: string): void {
    this.#note("keyword-ignored", message);
  }

  #note(code: NoteCode, message: string): void {
    this.#report(schemaNote(code, message, toPointer(this.#path)));
  }

  #unreadable(reason: string): SchemaError {
    return new SchemaError("tool-unreadable", `${reason}.`, toPointer(this.#path));
  }
}

/** A key or an enum's member would be another one if it were mended. */
function exact(text: string): string {
  if (text.isWellFormed()) return text;
  throw new SchemaError("tool-unreadable", `${quote(text)} holds half a surrogate pair.`);
}

/** A reference's siblings apply together with its target. */
function join(siblings: Schema, target: Schema): Schema {
  if (!Object.keys(siblings).every(isAnnotation)) return { ...siblings, allOf: [target, ...(siblings.allOf ?? [])] };
  const description = joinText(siblings.description, target.description);
  return { ...target, ...siblings, ...(description === undefined ? {} : { description }) };
}
