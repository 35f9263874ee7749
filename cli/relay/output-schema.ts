// Hosts compile each `outputSchema`, and refuse a whole list for one that fails. They throw away a result that breaks it.

import { createContext, Script } from "node:vm";
import { addFormats } from "@modelcontextprotocol/client/validators/ajv";
import { Ajv, type ValidateFunction } from "ajv";
import { Ajv2020 } from "ajv/dist/2020.js";
import { canonicalJson, isObject, type JsonObject } from "../../src/base/json.js";
import { compilePattern } from "../../src/schema/pattern.js";

/** Throws for what a host's engine refuses, and runs the rest where it cannot freeze the process. */
function regExp(pattern: string): { test(text: string): boolean; toString(): string } {
  const matcher = compilePattern(new RegExp(pattern, "u").source);
  return { test: (text) => matcher.test(text) ?? true, toString: () => pattern };
}

/** Ajv's own compares each pair of items, so one long list would hold up every server's calls. */
const UNIQUE_ITEMS = {
  keyword: "uniqueItems",
  type: "array",
  schemaType: "boolean",
  validate: (isOn: boolean, items: unknown[]) => !isOn || new Set(items.map(canonicalJson)).size === items.length,
} as const;

/** To inline references would compile a large definition once for each use. */
const OPTIONS = { meta: false, strict: false, validateSchema: false, logger: false, inlineRefs: false } as const;

const CHECK_MILLISECONDS = 1_000;
const [script, context] = [new Script("check()"), createContext()];

/** References can make a check exponential, and only `vm` can interrupt one. */
function inTime<Result>(check: () => Result): Result {
  return script.runInContext(Object.assign(context, { check }), { timeout: CHECK_MILLISECONDS });
}

/** By a schema's text, since each list brings new objects. */
const compiled = new Map<string, ValidateFunction[]>();

/** SDK v1 reads every schema as draft 7, and v2 as 2020-12. Throws if either cannot. */
function validatorsOf(schema: JsonObject): ValidateFunction[] {
  const text = JSON.stringify(schema);
  const validators =
    compiled.get(text) ??
    [Ajv, Ajv2020].map((Engine) => {
      const engine = new Engine({ ...OPTIONS, code: { regExp: Object.assign(regExp, { code: "" }), optimize: false } });
      addFormats(engine as never, { keywords: false });
      engine.removeKeyword("uniqueItems").addKeyword(UNIQUE_ITEMS);
      return engine.compile({ ...schema, $async: false });
    });
  compiled.set(text, validators);
  return validators;
}

/** The schema as any host takes it, or nothing. Some refuse every `$schema` but that of 2020-12. */
export function outputSchemaForHost(schema: unknown): JsonObject | undefined {
  if (!isObject(schema)) return undefined;
  const { $schema = "2020-12", ...bare } = schema;
  const shown = String($schema).includes("2020-12") ? schema : bare;
  try {
    validatorsOf(shown);
    return shown;
  } catch {
    return undefined;
  }
}

/** Why a host that was shown this schema would throw the result away, if it would. */
export function breachOf({ structuredContent, isError }: JsonObject, schema: JsonObject): string | undefined {
  if (structuredContent === undefined) return isError ? undefined : "it has no structuredContent";
  try {
    const validators = validatorsOf(schema);
    const check = () => validators.find((validate) => !validate(structuredContent));
    const [error] = (/ref":/i.test(JSON.stringify(schema)) ? inTime(check) : check())?.errors ?? [];
    return error && `${error.instancePath || "it"} ${error.message}`;
  } catch {
    return "it is nested too deep, or takes too long, to be checked";
  }
}
