import type { MessageFormat } from "../../../src/messages/format.js";
import { RESPONSES_MESSAGES } from "../responses/messages.js";
import { openOutput } from "../responses/response.js";

/** The Realtime API has the items of the Responses API. */
export const realtimeMessages = (): MessageFormat => ({
  ...RESPONSES_MESSAGES,
  response: "the response of a response.done event, with an output array",
  open(response) {
    const isResponse = response.object ? response.object === "realtime.response" : Array.isArray(response.output);
    return isResponse ? openOutput(response, response.status_details) : undefined;
  },
  respond: (...given) => ({ ...RESPONSES_MESSAGES.respond(...given), object: "realtime.response" }),
  history: undefined,
});
