// The calls of generated conversations, written out as each dialect spells them, so that no test asks `encode`.
const fields = { tags: ["a", null], "é 🙂": { deep: true } };
const unset = { release: null, assignee: null, "filter[state]": null, level: null };

/** The tool, what is meant, and the dialects that say it otherwise. */
export const CALLS = [
  ["list_issues", {}, { strict: unset }],
  [
    "list_issues",
    { release: "2.0", "filter[state]": "open", level: 2 },
    {
      plainKeys: { release: "2.0", filter_state: "open", level: 2 },
      strict: { release: "2.0", "filter[state]": "open", level: 2, assignee: null },
      openapi: { release: "2.0", filter_state: "open", level: "2" },
    },
  ],
  ["save_issue", { id: 7, assignee: null }, { strict: { id: 7, assignee: { set_null: true }, fields: null } }],
  [
    "save_issue",
    { id: 8, fields },
    {
      strict: { id: 8, fields: JSON.stringify(fields), assignee: null },
      openapi: { id: 8, fields: JSON.stringify(fields) },
    },
  ],
  ["get_weather", { city: 'São "Paulo"\n' }, {}],
];

function dialectOf(label) {
  if (/^(Responses|Chat)\b/.test(label)) return label.includes("strict") ? "strict" : "asWritten";
  return label.includes("OpenAPI") ? "openapi" : "plainKeys";
}

/** The wire arguments, on the side with this label, for what one of `CALLS` means. */
export const spelledOn = (label, meant) => CALLS.find((call) => call[1] === meant)[2][dialectOf(label)] ?? meant;
