// A server that fails to parse a model's call passes it on as text, in the markup of the model's chat template.

const CODE = /(`{3,}|~{3,})[\s\S]*?(?:\1|$)|`[^`\n]*`/g;

/** How a call opens: `<tool_call>`, `<function=`, `<invoke `, `<|tool_call_begin|>`, `[TOOL_CALLS]` or `to=functions.`. */
const OPENING =
  /<[|｜]?(?:\w{1,20}[:|｜])?(?:tool[_▁](?:call|use|sep)|function|invoke|python_tag)|\[TOOL_CALLS\]|to=functions\./g;
/** The closing tag or token of a call, or of its last parameter. */
const CLOSING =
  /<(?:\/[^<>]{0,20}(?:call|use|function|invoke|parameter|arg_value)s?|[^<>]{0,30}(?:call|end|eom_id)[|｜])>/g;

/** How far into a call's markup its tool is named. */
const HEAD_LENGTH = 120;
/** The name stands after a sign or a tag, which sets it apart from a word in a sentence. */
const NAME = /(?:[=:>\]"'.]|\n)\s*([\w-]+)/g;

/** The tool that a text ends by calling in markup, outside code, or `undefined`. */
export function leakedCall(text: string, isTool: (wireName: string) => boolean): string | undefined {
  const prose = text.replace(CODE, "").trimEnd();
  const closing = [...prose.matchAll(CLOSING)].at(-1);
  const closedAt = closing ? closing.index + closing[0].length : 0;
  // Some templates close nothing, so their call ends with its JSON.
  const start = closedAt === prose.length ? 0 : /[}\]]$/.test(prose) ? closedAt : prose.length;
  const rest = prose.slice(start);
  const heads = [...rest.matchAll(OPENING)].map(({ index }) => rest.slice(index, index + HEAD_LENGTH));
  return heads.flatMap((head) => [...head.matchAll(NAME)].map(([, name = ""]) => name).find(isTool) ?? []).at(-1);
}
