// The tools of a long conversation, what its user wants, and what the tools answer. All follows from a seed.
import { png } from "../support/images.js";
import { createRandom } from "../support/random.js";

const THINGS = {
  tracker: ["issue", "milestone", "label", "comment"],
  billing: ["invoice", "refund", "subscription", "coupon"],
  drive: ["folder", "spreadsheet", "slide", "permission"],
  ops: ["alert", "deployment", "dashboard", "incident"],
  crm: ["contact", "deal", "company", "meeting"],
  mail: ["draft", "thread", "filter", "signature"],
};
const VERBS = ["list", "get", "create", "update", "delete"];

/** About 900 characters, as the mean of the real servers' tools is. */
function toolFor(server, thing, verb) {
  const field = (type, description) => ({ type, description });
  const properties = {
    id: field("integer", `The number of the ${thing}, as an earlier result gave it.`),
    workspace: field("string", "The workspace to act in. It defaults to that of the signed-in user."),
    title: field("string", `A short title for the ${thing}, in plain text and on one line.`),
    state: { ...field("string", `Whether the ${thing} is still in use.`), enum: ["open", "closed", "archived"] },
    tags: { ...field("array", "Tags, each spelled as the workspace spells it."), items: { type: "string" } },
    limit: { ...field("integer", "How many entries to give at most."), minimum: 1, maximum: 100 },
  };
  return {
    name: `${verb}_${thing}`,
    description: `Use this to ${verb} a ${thing} in ${server}. It answers with the ${thing} as JSON, with its owner, its tags and the time of its last change. It fails if the ${thing} is in a workspace that the user cannot see.`,
    inputSchema: { type: "object", properties, required: ["id"] },
  };
}

/** 120 tools, so that every API could take them all at once. */
export const SERVERS = Object.fromEntries(
  Object.entries(THINGS).map(([server, things]) => [
    server,
    things.flatMap((thing) => VERBS.map((verb) => toolFor(server, thing, verb))),
  ]),
);

const rows = (id, characters) =>
  Array.from({ length: Math.ceil(characters / 70) }, (_, at) => ({
    id: `${id}-${at}`,
    state: "open",
    title: `Row ${at}, café 🙂`,
    size: at * 37,
  }));
const text = (words, more = {}) => ({ content: [{ type: "text", text: words }], ...more });
const json = (id, characters) => text(JSON.stringify({ rows: rows(id, characters) }));
const lines = (id, characters) => rows(id, characters).map((row) => JSON.stringify(row));

/** The share of the calls that gets each kind of result. `size` is from 0 to 1. */
const RESULTS = [
  [0.72, (id, size) => json(id, 200 + size * 3_000)],
  [0.1, (id, size) => json(id, 10_000 + size * 30_000)],
  [0.025, (id, size) => json(id, 100_000 + size * 900_000)],
  [0.025, (id, size) => text(lines(id, 100_000 + size * 900_000).join("\n"))],
  [
    0.07,
    (id, size) => {
      const image = { type: "image", mimeType: "image/png", data: png(size < 0.2 ? 2560 : 1280, 800, 30_000) };
      return { content: [...text(`Screenshot ${id}.`).content, image] };
    },
  ],
  [0.04, (id) => text(`There is no entry ${id}.`, { isError: true })],
  [0.02, () => ({ content: [] })],
];

/** A call's `id` is its own, so it also seeds its result. */
export function resultOf({ id }) {
  const { below } = createRandom(id);
  let left = below(1000) / 1000;
  for (const [share, make] of RESULTS) {
    left -= share;
    if (left < 0) return make(id, below(1000) / 1000);
  }
}

/** Endless tasks, each a question and the rounds of calls that answer it. Work stays on one subject for a few tasks. */
export function* tasksFrom(seed) {
  const { below, chance, pick } = createRandom(seed);
  let [id, subject] = [seed * 100_000];
  for (let number = 1; ; number++) {
    if (!subject || chance(0.3))
      subject = pick(Object.entries(THINGS).flatMap(([server, things]) => things.map((thing) => [server, thing])));
    const [server, thing] = subject;
    const call = () => ({
      server,
      name: `${pick(["list", "list", "get", "get", "get", "create", "update", "delete"])}_${thing}`,
      arguments: { id: ++id, ...(chance(0.4) && { title: `Entry ${id}` }), ...(chance(0.2) && { tags: ["q3"] }) },
      slips: chance(0.04),
      isApproved: chance(0.8),
      readsOn: chance(0.6),
    });
    const rounds = Array.from({ length: 1 + below(4) }, () => Array.from({ length: 1 + below(3) }, call));
    yield { question: `Task ${number}: look into the ${thing} entries in ${server}.`, rounds };
  }
}
