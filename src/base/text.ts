/** Shortens text to `length` at most. Half a surrogate pair would make a provider refuse the request. */
export function clip(text: string, length: number): string {
  return text.length <= length ? text : `${text.slice(0, length - 1).replace(/[\ud800-\udbff]$/, "")}…`;
}

/** Half a surrogate pair, as a server leaves when it cuts text short, makes providers refuse the whole request. */
export function wellFormed(text: string): string {
  return text.toWellFormed();
}

/** Untrusted text, short and in quotes, for use inside a message. */
export function quote(text: string, length = 80): string {
  return JSON.stringify(clip(text, length));
}

/** Puts the second on a line of its own, unless the first says it already. */
export function joinText(first: string | undefined, second: string | undefined): string | undefined {
  if (!first || !second) return first || second;
  return first.includes(second) ? first : `${first}\n${second}`;
}

/** `wanted`, or the first of `wanted_2`, `wanted_3`… that is free. */
export function freeName(wanted: string, isTaken: (name: string) => boolean): string {
  let name = wanted;
  for (let count = 2; isTaken(name); count++) name = `${wanted}_${count}`;
  return name;
}

/** The message of whatever was thrown. */
export function messageOf(error: unknown): string {
  if (typeof error !== "object" || error === null) return String(error);
  return "message" in error && typeof error.message === "string" ? error.message : "an error with no message";
}

/** Text that cannot end its line, move a terminal's cursor or change the direction of what follows. */
export function oneLine(text: string): string {
  return text.replace(/[\s\p{Cc}\p{Bidi_Control}]+/gu, " ").trim();
}
