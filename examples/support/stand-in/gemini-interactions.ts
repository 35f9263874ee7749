import { type Api, MODEL, pieces } from "./api.js";

export const geminiInteractions: Api = {
  path: /\/interactions$/,
  reply(turn, number) {
    const steps =
      "text" in turn
        ? [
            {
              finished: { type: "model_output", content: [{ type: "text", text: turn.text }] },
              empty: { type: "model_output" },
              deltas: pieces(turn.text).map((text) => ({ type: "text", text })),
            },
          ]
        : turn.calls.map(({ name, arguments: args }, index) => {
            const empty = { type: "function_call", id: `call_${number}_${index}`, name, arguments: {} };
            const deltas = pieces(JSON.stringify(args)).map((piece) => ({ type: "arguments_delta", arguments: piece }));
            return { finished: { ...empty, arguments: args }, empty, deltas };
          });
    const header = { id: `interaction_${number}`, object: "interaction", model: MODEL };
    const interaction = {
      ...header,
      status: "text" in turn ? "completed" : "requires_action",
      usage: { total_tokens: 0 },
    };
    const events = [
      { event_type: "interaction.created", interaction: { ...header, status: "in_progress" } },
      ...steps.flatMap(({ empty, deltas }, index) => [
        { event_type: "step.start", index, step: empty },
        ...deltas.map((delta) => ({ event_type: "step.delta", index, delta })),
        { event_type: "step.stop", index },
      ]),
      { event_type: "interaction.completed", interaction },
    ];
    return { body: { ...interaction, steps: steps.map(({ finished }) => finished) }, events };
  },
};
