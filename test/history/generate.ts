// Seeded conversations, as steps for `spell`. Every text in one is unique, so that a test can follow it through a move.
import { createRandom } from "../support/random.js";
import { CALLS, spelledOn } from "./spellings.js";

/**
 * Rounds of steps, each from a user's message to the model's last word or the end of a loop. Unless it `isSound`, it
 * has open calls, orphans, results out of place, bad ids, broken calls and blank text.
 */
export function generate(seed, { api, label, ids, refusesExtras }, isSound = false) {
  const { below, chance, pick } = createRandom(seed);
  const slips = (odds) => !isSound && chance(odds);
  let count = 0;
  const words = (kind) => `<${kind} ${count++}>`;
  const media = (odds) => (chance(odds) ? pick(["image", "image", "pdf"]) : undefined);
  const hasIds = api !== "gemini" || chance(0.5);

  const alwaysThinks = chance(0.5);

  function idFor(name) {
    if (!hasIds) return undefined;
    if (slips(0.3)) return pick(["functions.list_issues:0", "call_0", `call|${"x".repeat(70)}${count++}`]);
    return ids?.test("functions.a:0") ? `functions.${name}:${count++}` : `c${String(count++).padStart(8, "0")}`;
  }

  function call() {
    const [name, meant] = pick(CALLS);
    const id = idFor(name);
    if (slips(0.1)) return { id, name: pick(["no such.tool", "own_tool"]), args: { said: words("argument") } };
    if (slips(0.1)) return { id, name, args: '{"release": "2.' };
    return { id, name, args: spelledOn(label, meant), meant };
  }

  function answer(made) {
    const isError = chance(0.2);
    made.result = { id: made.id, name: made.name, text: words("result"), isError };
    return Object.assign(made.result, { media: api === "chat" || (isError && isSound) ? undefined : media(0.15) });
  }

  const model = (rest) => ({
    kind: "model",
    // On Responses, items without reasoning among others that have it look as if theirs was cut off.
    thinks: (api === "responses" && isSound ? alwaysThinks : chance(0.3)) && !refusesExtras,
    isBare: refusesExtras,
    searches: chance(0.1),
    ...rest,
  });
  const user = () => ({ kind: "user", text: slips(0.05) ? " " : words("user"), media: media(0.2) });

  function loop() {
    const made = Array.from({ length: 1 + below(3) }, call);
    const results = made.filter(() => !slips(0.15)).map(answer);
    if (slips(0.2)) results.reverse();
    if (slips(0.15))
      results.push({
        id: `gone${count++}`,
        name: "gone",
        text: words("orphan"),
        media: api === "chat" ? undefined : media(0.2),
      });
    const cut = slips(0.15) ? below(results.length) : 0;
    return [
      ...(slips(0.1) ? [model({ text: words("model") })] : []),
      model({ text: chance(0.4) ? words("model") : slips(0.1) ? "" : undefined, calls: made }),
      ...(slips(0.1) ? [user()] : []),
      ...[results.slice(0, cut), results.slice(cut)].flatMap((part) =>
        part.length > 0 ? [{ kind: "results", results: part }] : [],
      ),
    ];
  }

  const rounds = 1 + below(3);
  return Array.from({ length: rounds }, (_, at) => [
    ...((at === 0 && chance(0.4)) || slips(0.1) ? [{ kind: "system", text: words("system") }] : []),
    ...(at === 0 && slips(0.15) ? [] : [{ kind: "user", text: words("user"), media: media(0.2) }]),
    ...Array.from({ length: below(3) }, loop).flat(),
    ...((isSound && at < rounds - 1) || chance(0.6) ? [model({ text: words("model") })] : []),
  ]);
}
