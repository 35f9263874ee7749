import { type Envelope, type Profile, toProfile } from "../../../src/profile/profile.js";
import type { PlainApi } from "../../envelope.js";
import { type ProfileOptions, requireOptions, withOptions } from "../../rules.js";
import { GEMINI_OPENAPI } from "../dialects.js";
import { type Declaration, defineOpenApi, type FunctionResponse, listDeclarations, toResponse } from "../functions.js";
import { type KINDS, liveMessages } from "./messages.js";

/** The types of Gemini's Live API, as in `Toolset<GeminiLive>`. */
export interface GeminiLive extends PlainApi {
  definition: Declaration;
  tool: { functionDeclarations: Declaration[] };
  response: { [Kind in (typeof KINDS)[number]]?: object | undefined };
  reply: FunctionResponse;
  /** The server keeps the conversation. */
  turn: never;
  /** For `sendClientContent`. */
  message: { role: "user"; parts: { text: string }[] };
  choice: never;
}

const envelope: Omit<Envelope<GeminiLive>, "messages"> = {
  // It ignores `parametersJsonSchema` without a word, and the model then guesses the arguments.
  define: defineOpenApi,
  list: listDeclarations,
  say: (text) => ({ role: "user", parts: [{ text }] }),
  choice: () => undefined,
  mediaTypes: [],
  reply: (answers) => answers.map((answer) => toResponse(answer, [])),
};

/**
 * Gemini's Live API. Tools are fixed when the session connects.
 *
 * @example
 * const functionResponses = await toolset.dispatch(message, execute);
 * if (functionResponses.length > 0) session.sendToolResponse({ functionResponses });
 */
export function geminiLive(options: ProfileOptions = {}): Profile<GeminiLive> {
  requireOptions(options, [], "geminiLive");
  return toProfile<GeminiLive>({
    name: "Gemini Live",
    envelope: { ...envelope, messages: liveMessages() },
    ...withOptions({ dialect: GEMINI_OPENAPI }, options),
  });
}
