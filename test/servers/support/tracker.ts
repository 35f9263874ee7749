// The tools of the conversations, and all that the model on Ollama can say about them.

export const MODEL = "random";

/** `multipleOf` and `uniqueItems` are in no grammar, so a random model breaks them even on llama.cpp. */
export const TRACKER = [
  {
    name: "list_issues",
    description: "Lists the issues of a team.",
    inputSchema: {
      type: "object",
      properties: {
        team: { type: "string", pattern: "^T\\d{2}$" },
        assignee: { type: "string" },
        limit: { type: "integer", minimum: 1, maximum: 50, multipleOf: 2 },
      },
      required: ["team"],
    },
  },
  {
    name: "label.issue",
    description: "Adds labels to an issue.",
    inputSchema: {
      type: "object",
      properties: {
        "issue id": { type: "integer", minimum: 1, maximum: 99 },
        labels: { type: "array", items: { enum: ["bug", "docs"] }, minItems: 1, maxItems: 3, uniqueItems: true },
      },
      required: ["issue id", "labels"],
    },
  },
];

const call = (name, args) => `<tool_call>\n{"name":"${name}","arguments":${JSON.stringify(args)}}\n</tool_call>`;

export const UTTERANCES = {
  valid: call("list_issues", { team: "T01", limit: 10 }),
  padded: call("list_issues", { team: "T02", assignee: null, limit: "" }),
  outOfBounds: call("list_issues", { team: "T03", limit: 500 }),
  offPattern: call("list_issues", { team: "Core" }),
  parallel: call("list_issues", { team: "T04" }) + call("list_issues", {}),
  unknownTool: call("drop_tables", {}),
  cutOff: call("list_issues", { team: "T05" }).slice(0, -20),
};
