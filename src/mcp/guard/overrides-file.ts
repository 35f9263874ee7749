import stripJsonComments from "strip-json-comments";
import { ToolwireError } from "../../base/errors.js";
import { messageOf } from "../../base/text.js";
import { type Override, type Overrides, type PropertyOverride, validateOverrides } from "../../policy/overrides.js";

type OverrideWith<Word> = Omit<Override, "kind" | "properties"> & {
  kind?: Word;
  properties?: Readonly<Record<string, Partial<Record<keyof PropertyOverride, Word>>>>;
};

/** An imported JSON file has `string` for a word such as `"refused"`. Words that are written in code are still checked. */
export type ImportedOverrides<Word extends string> = Readonly<Record<string, OverrideWith<Word>>> &
  (string extends Word ? unknown : Overrides);

/** Takes the text of a file too, with the comments and trailing commas that the command allows in it. */
export function readOverrides(given: unknown = {}): Overrides {
  const overrides = typeof given === "string" ? parse(given) : (given as Overrides);
  validateOverrides(overrides);
  return overrides;
}

function parse(text: string): Overrides {
  try {
    // Trimming takes off a byte-order mark.
    return JSON.parse(stripJsonComments(text.trim(), { trailingCommas: true }));
  } catch (error) {
    const remedy = 'Give the text of the file, as from readFileSync(path, "utf8"), and not its path.';
    throw new ToolwireError("invalid-option", `overrides is not JSON: ${messageOf(error)}. ${remedy}`);
  }
}
