// What differs among OpenAI's models. From its guides to the latest model, to tool search and to keeping the prefix.

import { schemaNote } from "../../src/base/notes.js";
import { isSoundOrVideo } from "../blocks.js";
import type { Rules } from "../rules.js";

/** NaN where the id tells none, as for `gpt-daybreak-blue-latest`. Such a model is taken for a new one. */
function versionOf(id: string): number {
  if (/gpt-?(?:oss|35|audio)|(?:^|[/.:])(?:o[134]|codex|computer-use)/.test(id)) return 0;
  return Number(/gpt-?(\d+(?:\.\d+)?)/.exec(id)?.[1]);
}

/** What a GPT model has on Responses. A gateway or another host may lack the newer items. */
export function responsesRules(id: string, isFirstParty: boolean): Partial<Rules> {
  const version = versionOf(id);
  return {
    bindsReasoning: !(version < 6.2),
    ...(isFirstParty && { refusesMedia: isSoundOrVideo }),
    hasToolSearch: !(version < 5.4),
    searchMode: isFirstParty ? "additional" : "append",
    hasProgrammaticCalls: isFirstParty && !(version < 5.6),
  };
}

/** "Function tools with reasoning_effort are not supported for … in /v1/chat/completions." A gateway may translate. */
export function chatRules(id: string, isFirstParty: boolean): Partial<Rules> {
  const version = versionOf(id);
  if (!isFirstParty) return {};
  // "Content blocks are expected to be either text or image_url type", and "does not support 'system' with this model"
  const rules = {
    ...(id && !id.includes("audio") && { refusesMedia: isSoundOrVideo }),
    takesSystem: () => !id.startsWith("o1-mini"),
  };
  if (!(version >= 5.6)) return rules;
  const lacksNone = version >= 6.2 || /astra|6\.1-sol/.test(id);
  const message = lacksNone
    ? `${id} refuses tools on Chat Completions. Use the Responses API, with openaiResponses().`
    : `On Chat Completions ${id} takes tools only with reasoning_effort: "none". Set that, or use openaiResponses().`;
  return { ...rules, notes: [schemaNote("model-limit", message)] };
}
