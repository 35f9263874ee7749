// Reads from a description whether null clears the field, as in "Null to remove" or "To clear it, pass null".

const CLEARING_VERB = /\b(?:clear|remov|unassign|unset|unlink|detach|eras|delet)(?:e|s|es|ed|ing)?\b/gi;
const NEGATION = /\b(?:no|not|never|cannot|nothing|nor|neither|non|instead of|rather than)\b|n['’]t\b/i;
/** Between null and the verb, these show that null does something else, or that the verb is another value's. */
const OTHER_BUSINESS =
  /\b(?:keep|leav|preserv|retain|ignor|unchanged|same|stay|reject|invalid|default|omitted to|use|pass|send|while|whereas|but)/i;
/** Words by which null is the means, as in "cleared by passing null". */
const MEANS = /\b(?:pass|set|send|use|using|provid|suppl|giv|specif|by|via|if|when)|^ (?:it )?with $/i;
/** After the verb, these take the promise back: "null to clear is not supported". */
const WITHDRAWN =
  /^(?:(?!\b(?:and|but|or)\b)[^,(:])*?(?:(?:\bnot|never|no longer) (?:\w+ )?(?:support|allow|permit|possible|accept|work)|n['’]t (?:support|allow|work)|unsupported|no effect)/i;
/** Where "null" only describes something else, it is not the value to send. */
const NULL_AS_VALUE = /\bnull\b(?![- ](?:byte|char|terminat))/gi;
/** Further apart than this, the two words are not about each other. */
const MAX_DISTANCE = 80;

/** Whether one sentence says that null clears the field, and does not negate that. */
export function saysNullClears(description: string): boolean {
  if (!/null/i.test(description)) return false;
  // A quoted "null" is the string, which is how some tools spell "none".
  const sentences = description.replace(/(["'])null\1|\b(?:e\.g|i\.e)\./gi, "").split(/[.!?](?:\s|$)|[;\n]/);
  return sentences.some((sentence) =>
    [...sentence.matchAll(NULL_AS_VALUE)].some(({ index }) => {
      const before = sentence.slice(Math.max(0, index - MAX_DISTANCE), index);
      const after = sentence.slice(index + "null".length, index + MAX_DISTANCE);
      if (NEGATION.test(lastClause(before)) || WITHDRAWN.test(after)) return false;
      return verbFollows(before, after) || verbPrecedes(before, after);
    }),
  );
}

function lastClause(text: string): string {
  return text.split(/[,(:]|\b(?:and|but)\b/i).at(-1) as string;
}

/** "null to clear", "null or an empty string removes it", "if null, the date is cleared". */
function verbFollows(before: string, after: string): boolean {
  const [verb] = after.matchAll(CLEARING_VERB);
  if (!verb) return false;
  const between = after.slice(0, verb.index);
  if (NEGATION.test(between) || OTHER_BUSINESS.test(between)) return false;
  if (/^\s*nothing/i.test(after.slice(verb.index + verb[0].length))) return false;
  const isCondition = /\b(?:if|when)\b|^\s*(?:by )?passing\b/i.test(lastClause(before));
  if (isCondition) return between.split(",").length <= 2;
  // In "null cells are removed", null is what goes. After a comma, another choice has begun.
  return !/ed$/i.test(verb[0]) && !/,(?! or )/.test(between);
}

/** "to remove the date, pass null", "cleared when null". Null must end its clause, or it has a purpose of its own. */
function verbPrecedes(before: string, after: string): boolean {
  const verb = [...before.matchAll(CLEARING_VERB)].at(-1);
  if (!verb || !/^[`*]*\s*(?:$|\)|or\b|,\s*(?:or|omit)\b|here\b|explicitly\b)/i.test(after)) return false;
  const between = before.slice(verb.index + verb[0].length);
  const isNegated = NEGATION.test(lastClause(before.slice(0, verb.index))) || NEGATION.test(between);
  return MEANS.test(between) && !isNegated && !/\b(?:keep|leav|preserv|default)/i.test(between);
}
