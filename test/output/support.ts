/** A response in the target's shape that says `text`, or the JSON of any other value. */
export function saying(target, said, reason?) {
  const text = typeof said === "string" ? said : JSON.stringify(said);
  return {
    "openai-responses": {
      status: reason ? "incomplete" : "completed",
      incomplete_details: { reason },
      output: [{ type: "message", content: [{ type: "output_text", text }] }],
    },
    "openai-chat": { choices: [{ finish_reason: reason ?? "stop", message: { content: text } }] },
    anthropic: { stop_reason: reason ?? "end_turn", content: [{ type: "text", text }] },
    gemini: { candidates: [{ finishReason: reason ?? "STOP", content: { parts: [{ text }] } }] },
  }[target];
}

export const schemaIn = (format) =>
  format.schema ?? format.json_schema?.schema ?? format.responseJsonSchema ?? format.responseSchema;

/** The format's schema as a strict tool, for which the providers have the same rules. */
export function asDefinition(target, format) {
  const [name, schema] = ["answer", schemaIn(format)];
  return {
    "openai-responses": { type: "function", name, parameters: schema, strict: true },
    "openai-chat": { type: "function", function: { name, parameters: schema, strict: true } },
    anthropic: { name, input_schema: schema, strict: true },
    gemini: { name, [format.responseSchema ? "parameters" : "parametersJsonSchema"]: schema },
  }[target];
}
