import { isObject } from "../base/json.js";
import { declares, propertySchema } from "../schema/children.js";
import { closest } from "../schema/closest.js";
import { membersOf, type Schema } from "../schema/schema.js";
import { shapesOf } from "../schema/shapes.js";

/**
 * The branches that an object's tags choose, or all of them if it has none. A tag is a key such as `action`, which
 * several branches declare and all of those list values for. A refusal must speak of the branch that the model chose:
 * told to write another tag, it would do another thing.
 */
function chosenByTags(branches: readonly Schema[], value: unknown): readonly Schema[] {
  if (branches.length < 2 || !isObject(value)) return branches;
  const tags = Object.keys(value).flatMap((key) => {
    const owners = branches.filter((branch) => declares(branch, key));
    const lists = owners.map((owner) => listedValues(propertySchema(owner, key)));
    if (owners.length < 2 || lists.includes(undefined)) return [];
    const chosen = new Set(owners.filter((_, at) => lists[at]?.some((member) => isLike(member, value[key]))));
    const position = Object.keys(owners[0]?.properties ?? {}).indexOf(key);
    return [{ chosen, members: lists.flat().length / owners.length, position }];
  });
  // Where two disagree, the one with a single value for each branch is the likelier tag, and then the first.
  tags.sort((first, second) => first.members - second.members || first.position - second.position);
  return tags.reduce((left, { chosen }) => {
    const narrowed = left.filter((branch) => chosen.has(branch));
    return narrowed.length > 0 ? narrowed : left;
  }, branches);
}

function listedValues(property: Schema): unknown[] | undefined {
  const lists = shapesOf(property).map((shape) => (shape.type === "null" ? [null] : membersOf(shape)));
  return lists.includes(undefined) ? undefined : lists.flat();
}

function isLike(member: unknown, value: unknown): boolean {
  return typeof member === "string" && typeof value === "string"
    ? member.toLowerCase() === value.toLowerCase()
    : member === value;
}

/** The branch that a value was most likely meant for, valid or not. */
export function likeliestShape(branches: readonly Schema[], value: unknown): Schema | undefined {
  return closest(chosenByTags(branches, value), value, (branch) => branch);
}
