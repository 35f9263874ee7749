// Chooses the arguments that toolwire must accept unchanged, without asking toolwire.
import { validatorFor } from "./oracle.js";
import { isObject } from "./random.js";
import { nodesIn } from "./rules/walk.js";
import { sampleArguments } from "./sample.js";

const isBlank = (value) => typeof value === "string" && value.trim() === "";

/** Only where the name leaves no doubt. Any other tool might be a read, on which the most is dropped. */
function plainKind({ name }) {
  if (/^(update|save|set|edit|delete|remove)_/.test(name)) return "write";
  return /^(create|add)_/.test(name) ? "create" : undefined;
}

/** The schemas that `key` has as an optional property, anywhere in the tool: a union may lend one to any branch. */
const optionalDeclarations = (root, key) =>
  nodesIn(root).flatMap(({ properties = {}, required = [] }) =>
    Object.hasOwn(properties, key) && !required.includes(key) ? [properties[key]] : [],
  );

/** Whether a valid null or blank on an optional property is surely a value. In doubt, it is not. */
function isMeant(placeholder, property, kind) {
  if (placeholder === null) return kind !== undefined;
  if (property.const === placeholder || property.enum?.includes(placeholder)) return true;
  const isFreeText =
    [property.type]
      .flat()
      .filter((type) => type !== "null")
      .join() === "string" &&
    nodesIn(property).length === 1 &&
    ["enum", "const", "format", "pattern", "minLength", "$ref"].every((keyword) => !(keyword in property));
  return isFreeText && (placeholder !== "" || kind === "write" || Boolean(property.default));
}

/** Takes out each null and blank that might be padding. Those in arrays, and on keys that are never optional, stay. */
function removePadding(value, tool) {
  if (typeof value !== "object" || value === null) return;
  for (const [key, child] of Object.entries(value)) {
    removePadding(child, tool);
    if (!isObject(value) || (child !== null && !isBlank(child))) continue;
    const declarations = optionalDeclarations(tool.inputSchema, key);
    if (!declarations.every((property) => isMeant(child, Object(property), plainKind(tool)))) delete value[key];
  }
}

/** A union lends each declared key to all its branches, so an undeclared one may be read as its padding or its misspelling. */
function removeLookalikes({ extras, choices }, root) {
  if (choices.length === 0) return;
  const declared = nodesIn(root).flatMap(({ properties = {} }) => Object.keys(properties));
  const fold = (key) => key.replace(/[_-]/g, "");
  for (const { object, key } of extras) {
    const isPadding = object[key] === null || isBlank(object[key]);
    if (declared.some((real) => fold(real) === fold(key) && (isPadding || real !== key))) delete object[key];
  }
}

function pointerTo(part, whole) {
  if (whole === part) return "";
  if (typeof whole !== "object" || whole === null) return undefined;
  for (const [key, child] of Object.entries(whole)) {
    const rest = pointerTo(part, child);
    if (rest !== undefined) return `/${key.replaceAll("~", "~0").replaceAll("/", "~1")}${rest}`;
  }
}

/**
 * A sample of ordinary arguments, or nothing where this one is not: they are valid by the independent judge, and hold
 * no null or blank but those that are plainly meant.
 */
export async function sampleOrdinary(tool, random) {
  const fits = await validatorFor(tool.inputSchema);
  const sample = sampleArguments(tool.inputSchema, random);
  removeLookalikes(sample, tool.inputSchema);
  removePadding(sample.value, tool);
  // A value can miss the branch that it was sampled from and still pass another, which is silent on its keys.
  const fitsItsBranch = ({ branch, value }) =>
    typeof value !== "object" || value === null || fits(value, pointerTo(branch, tool.inputSchema));
  return fits(sample.value) && sample.choices.every(fitsItsBranch) ? sample : undefined;
}
