/** A shorter value, such as `1` or `on`, stands inside other words and numbers by chance. */
const MIN_LENGTH = 4;
/** These are no one's secret. To hide them would garble every server's errors and logs. */
const SETTING = /^(?:true|false|none|debug|info|warn(?:ing)?|error|https?|stdio|localhost|production|development)$/i;

/** The values of `env`, of `headers` and of variables. A server may repeat one in its log, or in an error. */
export class Secrets {
  readonly #long = new Set<string>();
  readonly #short = new Map<string, RegExp>();

  /** Also covers each line of it, the token after a scheme such as `Bearer`, and their spelling in JSON and in a URL. */
  add(value: string): void {
    if (SETTING.test(value)) return;
    for (const line of value.toWellFormed().split(/[\r\n]+/)) {
      for (const part of [line.trim(), line.trim().replace(/^\w+ +(?=\S+$)/, "")].filter(Boolean)) {
        for (const spelling of [part, JSON.stringify(part).slice(1, -1), encodeURIComponent(part)]) {
          if (part.length < MIN_LENGTH) this.#short.set(spelling, asWord(spelling));
          else this.#long.add(spelling);
        }
      }
    }
  }

  /**
   * For what a server wrote: the text with `***` for each value, and for a short one where it stands as a word.
   * Call it before the text is shortened, which could leave half a secret.
   */
  hide(text: string): string {
    return [...this.#short.values()].reduce((hidden, word) => hidden.replace(word, "***"), this.hideLong(text));
  }

  /** For the gateway's own sentences, where a `1` is a count or an exit code. */
  hideLong(text: string): string {
    const found = [...this.#long].filter((spelling) => text.includes(spelling));
    // One may be a part of another.
    found.sort((first, second) => second.length - first.length);
    return found.reduce((hidden, spelling) => hidden.replaceAll(spelling, "***"), text);
  }
}

/** Not inside a longer word, nor inside a number such as a version, a time or an address. */
function asWord(text: string): RegExp {
  return new RegExp(`(?<!\\w|\\d[.:])${text.replace(/\W/g, "\\$&")}(?!\\w|[.:]\\d)`, "g");
}
