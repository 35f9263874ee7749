/** Shorter values, such as `1` or `on`, are no secrets, and stand in every other line by chance. */
const MIN_LENGTH = 4;

/** The values of `env`, of `headers` and of variables. A server may repeat one in its log, or in an error. */
export class Secrets {
  readonly #forms = new Set<string>();

  /** Also covers each line of it, the token after a scheme such as `Bearer`, and their spelling in JSON and in a URL. */
  add(value: string): void {
    for (const line of value.toWellFormed().split(/[\r\n]+/)) {
      for (const part of [line.trim(), line.trim().replace(/^\w+ +(?=\S+$)/, "")]) {
        if (part.length < MIN_LENGTH) continue;
        for (const form of [part, JSON.stringify(part).slice(1, -1), encodeURIComponent(part)]) this.#forms.add(form);
      }
    }
  }

  /** The text with `***` for each. Call it before the text is shortened, which could leave half a secret. */
  hide(text: string): string {
    const found = [...this.#forms].filter((form) => text.includes(form));
    // One may be a part of another.
    found.sort((first, second) => second.length - first.length);
    return found.reduce((hidden, form) => hidden.replaceAll(form, "***"), text);
  }
}
