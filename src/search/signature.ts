import { isContainer } from "../base/json.js";
import { clip, oneLine } from "../base/text.js";
import { isRequired, namedKeys, propertySchema } from "../schema/children.js";
import { type JsonType, membersOf, type Schema, typesOf } from "../schema/schema.js";
import { shapesOf } from "../schema/shapes.js";

interface Detail {
  /** How many levels of nested objects show their properties. */
  levels: number;
  /** How many members an enum shows. With none, it shows its type. */
  members: number;
}

/** From the most to the least. After the last come the property names alone. */
const STEPS: Detail[] = [
  { levels: 3, members: 40 },
  { levels: 1, members: 40 },
  { levels: 0, members: 40 },
  { levels: 0, members: 6 },
  { levels: 0, members: 0 },
];

const MAX_TYPED_LENGTH = 600;
/** Only a bound on a hostile schema: the names of the widest real tools take a third of this. */
const MAX_NAMES_LENGTH = 3_000;

interface Parameter {
  label: string;
  schemas: Schema[];
}

/** The parameters of a tool, much as TypeScript would write them: `id: string, state?: "open" | "closed"`. */
export function signatureOf(root: Schema): string {
  const parameters = parametersOf(shapesOf(root));
  for (const detail of STEPS) {
    const signature = typed(parameters, detail);
    if (signature.length <= MAX_TYPED_LENGTH) return signature;
  }
  return clip(parameters.map(({ label }) => label).join(", "), MAX_NAMES_LENGTH);
}

function parametersOf(shapes: readonly Schema[]): Parameter[] {
  const declarations = new Map<string, Schema[]>();
  for (const shape of shapes) {
    for (const key of new Set(namedKeys(shape))) {
      const schemas = declarations.get(key) ?? [];
      schemas.push(propertySchema(shape, key));
      declarations.set(key, schemas);
    }
  }
  return [...declarations].map(([key, schemas]) => {
    const mark = shapes.every((shape) => isRequired(shape, key)) ? "" : "?";
    return { label: (/^[\w$-]{1,64}$/.test(key) ? key : literal(key)) + mark, schemas };
  });
}

function literal(value: unknown): string {
  return oneLine(JSON.stringify(typeof value === "string" ? clip(value, 64) : value));
}

/** The parameters with their types, in this much detail. */
function typed(all: Parameter[], detail: Detail): string {
  // Each type takes a character or more, so past this many the text is too long already, and the work can stop.
  let room = MAX_TYPED_LENGTH;

  function list(parameters: Parameter[], level: number): string {
    return parameters.map(({ label, schemas }) => `${label}: ${choicesOf(schemas, level, 0).join(" | ")}`).join(", ");
  }

  function choicesOf(schemas: Schema[], level: number, arrays: number): string[] {
    if (--room < 0) return ["…".repeat(MAX_TYPED_LENGTH + 1)];
    const choices = schemas.flatMap(shapesOf).flatMap((shape) => {
      const members = membersOf(shape);
      const shown = detail.members;
      if (members && shown > 0 && !members.some(isContainer)) {
        return [...members.slice(0, shown).map(literal), ...(members.length > shown ? ["…"] : [])];
      }
      const types = typesOf(shape) ?? (shape.properties ? ["object" as const] : undefined);
      return types?.map((type) => typeOf(type, shape, level, arrays)) ?? ["any"];
    });
    return choices.length > 0 ? [...new Set(choices)] : ["never"];
  }

  function typeOf(type: JsonType, shape: Schema, level: number, arrays: number): string {
    if (type === "object" && shape.properties && level < detail.levels) {
      const parameters = parametersOf([shape]);
      return parameters.length > 0 ? `{ ${list(parameters, level + 1)} }` : type;
    }
    if (type !== "array" || arrays > 2) return type;
    const element = (schema: Schema): string[] => choicesOf([schema], level, arrays + 1);
    if (shape.prefixItems) return `[${shape.prefixItems.map((schema) => element(schema).join(" | ")).join(", ")}]`;
    const choices = shape.items ? element(shape.items) : ["any"];
    return choices.length > 1 ? `(${choices.join(" | ")})[]` : `${choices[0]}[]`;
  }

  return list(all, 0);
}
