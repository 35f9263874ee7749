import { asString } from "../../../src/base/json.js";
import { type Envelope, type Profile, toProfile } from "../../../src/profile/profile.js";
import type { Turn } from "../../../src/profile/turn.js";
import { endingOf } from "../../ending.js";
import { callsIn, isRaw, objectAt, objectsIn, requireResponse } from "../../envelope.js";
import { type ProfileOptions, requireOptions, withOptions } from "../../rules.js";
import { GEMINI_OPENAPI } from "../dialects.js";
import { type Declaration, defineOpenApi, type FunctionResponse, listDeclarations, toResponse } from "../functions.js";
import { FUNCTION_CALL } from "../generate-content/response.js";

/** The types of Gemini's Live API, as in `Toolset<GeminiLive>`. */
export interface GeminiLive {
  definition: Declaration;
  tool: { functionDeclarations: Declaration[] };
  response: { [Kind in (typeof KINDS)[number]]?: object | undefined };
  reply: FunctionResponse;
  nativeTool: never;
  nativeReply: never;
  failure: never;
  given: unknown;
  /** The server keeps the conversation. */
  turn: never;
  /** For `sendClientContent`. */
  message: { role: "user"; parts: { text: string }[] };
  choice: never;
}

/** A server's message is one of these. */
const KINDS = [
  "toolCall",
  "toolCallCancellation",
  "serverContent",
  "setupComplete",
  "usageMetadata",
  "goAway",
  "sessionResumptionUpdate",
  "voiceActivity",
  "voiceActivityDetectionSignal",
] as const;

function read(message: unknown): Turn {
  const isMessage = isRaw(message) && KINDS.some((kind) => kind in message) && !("candidates" in message);
  requireResponse(isMessage, "a message from Gemini's Live server, such as one with toolCall");
  const parts = objectsIn(objectAt(message.toolCall).functionCalls).map((functionCall) => ({ functionCall }));
  const withdrawn: unknown[] = [objectAt(message.toolCallCancellation).ids ?? []].flat();
  const calls = callsIn(parts, FUNCTION_CALL).filter(({ id }) => !withdrawn.includes(id));
  const { interrupted, turnCompleteReason } = objectAt(message.serverContent);
  const reason = asString(turnCompleteReason) ?? (interrupted ? "cancelled" : "stop");
  // Its many other reasons each name a filter.
  const ending = reason === "NEED_MORE_INPUT" ? "finished" : endingOf(reason, calls.length > 0, "blocked");
  // A message holds only a piece of what is said.
  return { ending, reason, calls, text: "" };
}

const envelope: Envelope<GeminiLive> = {
  // It ignores `parametersJsonSchema` without a word, and the model then guesses the arguments.
  define: defineOpenApi,
  list: listDeclarations,
  read,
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
  return toProfile({ name: "Gemini Live", envelope, ...withOptions({ dialect: GEMINI_OPENAPI }, options) });
}
