import type { GenerateContentResponse, GoogleGenAI, Interactions } from "@google/genai";
import { createToolset } from "toolwire";
import { geminiInteractions } from "toolwire/providers";
import { execute, model, servers } from "./fixtures.js";

declare const google: GoogleGenAI;
declare const input: Interactions.Step[];
declare const stored: Interactions.Interaction;
declare const generated: GenerateContentResponse;

const toolset = createToolset(servers, geminiInteractions(), { search: {} });
const generation_config = { tool_choice: toolset.choice("required") };
const interaction = await google.interactions.create({ model, input, generation_config, tools: toolset.tools });
input.push(...(await toolset.step(interaction, execute)).items, ...(await toolset.step(stored, execute)).items);
await google.interactions.create({
  model,
  previous_interaction_id: interaction.id,
  input: await toolset.dispatch(interaction, execute),
  tools: toolset.tools,
});

// @ts-expect-error: another API's response.
toolset.calls(generated);
// @ts-expect-error: a stream, not an interaction.
toolset.calls(await google.interactions.create({ model, input, stream: true }));
