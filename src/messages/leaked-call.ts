// A server that fails to parse a model's call passes it on as text, in the markup of the model's chat template.

import { TAG_PREFIX, TOKEN_BAR } from "../base/template-tags.js";

/** A fenced block, which may be left open, or inline code. */
const CODE = /^ {0,3}(`{3}|~{3})[^\n<]*$[\s\S]*?(?:\n {0,3}\1[`~]*|(?![\s\S]))|`[^`\n]*`/gm;

/** How a call opens: `<tool_call>`, `<function=`, `<invoke `, `<|tool_call_begin|>`, `[TOOL_CALLS]` or `to=functions.`. */
const OPENING = new RegExp(
  String.raw`<(?:${TOKEN_BAR})?${TAG_PREFIX}(?:tool[_▁](?:calls?|use)(?:[_▁]begin)?|function|invoke|python_tag)(?:${TOKEN_BAR})?[>=]?|\[TOOL_CALLS\]|to=(?=functions\.)`,
  "g",
);
/** The closing tag or token of a call, or of its last parameter. */
const CLOSING = new RegExp(
  `<(?: ?/[^<>]{0,30}(?:call|use|function|invoke|parameter|arg_value)s? ?|[^<>]{0,30}(?:call|end|eom_id)${TOKEN_BAR})>`,
  "g",
);

/** A call names its tool straight after its opening, or else under `name`. */
const NAME_FIRST = /^\s*(?:functions\.|call:|function<[^<>]{0,15}>)?(?!name\b)([\w-]+)(?=\s*[<>[{(:\n])/;
const NAME_FIELD = /\bname"?\s*[:=>]\s*"?([\w-]+)/;

/** The tool that a text ends by calling in markup, outside code, or `undefined`. */
export function leakedCall(text: string): string | undefined {
  const prose = text.replace(CODE, "").trimEnd();
  const closing = [...prose.matchAll(CLOSING)].at(-1);
  const closedAt = closing ? closing.index + closing[0].length : 0;
  // Some templates close nothing, so their call ends with its JSON.
  const start = closedAt === prose.length ? 0 : /[}\]]$/.test(prose) ? closedAt : prose.length;
  const [, ...calls] = prose.slice(start).split(OPENING);
  return calls.map((call) => (NAME_FIRST.exec(call) ?? NAME_FIELD.exec(call))?.[1]).findLast(Boolean);
}
