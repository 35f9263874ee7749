// What differs among Claude's models. From Anthropic's pages on errors, preserved thinking and each new model.

import { combineDialects } from "../../src/wire/dialect.js";
import { isSoundOrVideo } from "../blocks.js";
import { ANTHROPIC_MEDIA } from "../media.js";
import { type Rules, refusingForced } from "../rules.js";
import { ANTHROPIC, ANTHROPIC_STRICT } from "./dialects.js";

/** `version` is NaN where the id has none. Every comparison then fails, so each rule says what it assumes. */
function modelOf(id: string): { line: string; version: number } {
  const [, major, minor = "0"] = /(?:claude|opus|sonnet|haiku|fable|mythos)-v?(\d)(?:[-.](\d))?(?!\d)/.exec(id) ?? [];
  return { line: /opus|sonnet|haiku|fable|mythos/.exec(id)?.[0] ?? "", version: Number(`${major}.${minor}`) };
}

const isFrontier = (line: string): boolean => line === "fable" || line === "mythos";

/** The rules of one Claude model behind any API. The id is empty where no model is named. */
export function claudeRules(id: string): Rules {
  const { line, version } = modelOf(id);
  const firstToBind = isFrontier(line) ? 5.1 : 5.5;
  const alwaysThinks = isFrontier(line) || (line !== "haiku" && version >= 5.5);
  return {
    // "Most nonstandard schema keywords return an error", which is not said to hold for strict tools alone.
    dialect: line === "sonnet" && version >= 5.6 ? combineDialects(ANTHROPIC, { standardKeywords: true }) : ANTHROPIC,
    outputDialect: ANTHROPIC_STRICT,
    mediaLimits: ANTHROPIC_MEDIA,
    // "a final `assistant` message must start with a thinking block", unless thinking is adaptive.
    thinksFirst: !alwaysThinks,
    bindsReasoning: !(version < firstToBind),
    signsReasoning: true,
    refusesMedia: isSoundOrVideo,
    searchMode: "pair",
    ...(alwaysThinks && version >= firstToBind && { refusesChoice: refusingForced(id) }),
  };
}

/** Whether the model takes `strict` and a format for its output. For Bedrock, from `amazon-bedrock` in vercel/ai. */
export function takesSchemas(id: string, isOnBedrock: boolean): boolean {
  const { line, version } = modelOf(id);
  if (!isOnBedrock) return !(version < 4.1);
  return !isFrontier(line) && (Number.isNaN(version) || [4.5, 4.6, 5, 5.5].includes(version));
}

/** What the model has in Anthropic's own format, which Bedrock (`anthropic.claude-…`) and Vertex (`…@date`) speak too. */
export function messagesRules(id: string): Partial<Rules> {
  const { line, version } = modelOf(id);
  const isOnBedrock = id.includes("anthropic.");
  return {
    strictDialect: takesSchemas(id, isOnBedrock) ? ANTHROPIC_STRICT : `Sent without strict, which ${id} refuses.`,
    searchMode: version < 4.5 ? "append" : "deferred",
    maxToolBytes: 4 * 2 ** 20,
    hasProgrammaticCalls: !(version < 4.5) && line !== "haiku" && !isOnBedrock && !id.includes("@"),
  };
}
