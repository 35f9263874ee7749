import { childPointer } from "../base/json.js";
import type { Limits } from "../base/limits.js";
import type { McpTool } from "../base/mcp.js";
import { type OnNote, SchemaError, type SchemaNote, schemaNote } from "../base/notes.js";
import { quote } from "../base/text.js";
import { compilePattern } from "../schema/pattern.js";
import { someOptionalProperty } from "../schema/properties.js";
import { type ParsedSchema, readSchema } from "../schema/read.js";
import { allowsType, type Schema } from "../schema/schema.js";
import { shapesOf } from "../schema/shapes.js";
import { type Validator, type ValidatorFactory, validatorFactory } from "../schema/validator.js";
import { type ToolKind, toolKind } from "./kind.js";
import { excusesNull, nullMeaning } from "./null.js";
import { EVERY_PROPERTY, type Override } from "./overrides.js";
import { attachRule, type ToolRules } from "./rules.js";

/** What a policy reads of a tool's definition. A server wrote it, so no setting may be taken from here. */
type PolicySource = Pick<McpTool, "name" | "inputSchema" | "annotations">;

/** One tool's schema, read, with what its placeholders mean. Both directions work from this and nothing else. */
export class Policy implements ToolRules {
  readonly name: string;
  readonly document: ParsedSchema;
  readonly override: Override;
  readonly limits: Limits;
  readonly isAnswer: boolean;
  /** The pointers in `override.properties` that lead to no property. */
  readonly unmatched: string[] = [];
  readonly #hints: PolicySource["annotations"];
  #kind?: ToolKind;
  #validators?: ValidatorFactory;
  #text?: string;
  #notes?: SchemaNote[];

  /** Throws `SchemaError` where the tool cannot be used. */
  constructor(tool: PolicySource, override: Override, limits: Limits, report: OnNote, isAnswer = false) {
    this.document = readSchema(tool.inputSchema, limits, report);
    this.name = tool.name;
    this.#hints = { readOnlyHint: tool.annotations?.readOnlyHint, destructiveHint: tool.annotations?.destructiveHint };
    this.override = override;
    this.limits = limits;
    this.isAnswer = isAnswer;
    if (!shapesOf(this.document.root).some((shape) => allowsType(shape, "object"))) {
      throw new SchemaError("tool-unreadable", "its inputSchema admits no object.");
    }
    for (const pointer in override.properties) {
      if (pointer === EVERY_PROPERTY) continue;
      const attached = attachRule(this.document.root, pointer, { ...override.properties[pointer] });
      if (attached) this.document.root = attached;
      else this.unmatched.push(pointer);
    }
  }

  /** Most tools convert alike whatever their kind, so it is worked out when it is first asked for. */
  get kind(): ToolKind {
    this.#kind ??= this.override.kind ?? toolKind(this.name, this.#hints);
    return this.#kind;
  }

  /** Where this is false, null is absent on every optional property, and invalid on every required one. */
  get mayKeepNull(): boolean {
    return this.document.mentionsNull || this.override.properties !== undefined;
  }

  get validators(): ValidatorFactory {
    this.#validators ??= validatorFactory(this.document.root, (property) => excusesNull(property, this));
    return this.#validators;
  }

  /** A validator for one call. */
  createValidator(): Validator {
    return this.validators.create();
  }

  /** `earlier` if it says the same, since it has its checks and patterns compiled. */
  orEarlier(earlier: Policy | undefined): Policy {
    return earlier && earlier.#snapshot() === this.#snapshot() ? earlier : this;
  }

  #snapshot(): string {
    this.#text ??= JSON.stringify([this.document, this.kind, this.override]);
    return this.#text;
  }

  get hasClearingNull(): boolean {
    if (!this.mayKeepNull || (this.kind === "read" && !this.override.properties)) return false;
    return someOptionalProperty(this.document.root, (property) => nullMeaning(property, this) === "clear");
  }

  /** Notes on the places where a call may pass though the server's schema refuses it. */
  get notes(): readonly SchemaNote[] {
    this.#notes ??= [
      ...(this.hasClearingNull ? findExcusedNulls(this.document.root, this) : []),
      ...this.document.patterns.filter(({ source }) => !compilePattern(source).alwaysDecides).map(uncheckedPattern),
    ];
    return this.#notes;
  }
}

function uncheckedPattern({ source, path }: ParsedSchema["patterns"][number]): SchemaNote {
  const message = `The pattern ${quote(source)} is left to the server, where checking it here could take too long.`;
  return schemaNote("pattern-unchecked", message, path);
}

function findExcusedNulls(root: Schema, tool: ToolRules): SchemaNote[] {
  const message = "Null is sent on as a value, as the description or an override says, though the schema refuses it.";
  const notes: SchemaNote[] = [];
  someOptionalProperty(root, (property, parent, key) => {
    if (excusesNull(property, tool)) notes.push(schemaNote("null-allowed", message, childPointer(parent, key)));
    return false;
  });
  return notes;
}
