import { isObject, type JsonObject } from "../../src/base/json.js";
import { type CallRequest, errorReply, isCallRequest, type Message, refusalOf } from "../../src/mcp/guard/message.js";
import { keepSpelling } from "../input/json-text.js";
import { fitResult, isToolResult, MAX_HOST_BYTES, TOO_LARGE } from "../relay/fit.js";
import { isOwnError, NO_ANSWER, type PendingMessage } from "../relay/line.js";
import { outputSchemaForHost } from "../relay/output-schema.js";

/** Passes a server's messages on as the host can take them. Most need no change. */
export class HostView {
  /** As the host was shown them, by tool. */
  readonly #outputSchemas = new Map<unknown, JsonObject | undefined>();
  readonly #log: (line: string) => void;

  constructor(log: (line: string) => void) {
    this.#log = log;
  }

  /** `request` is what the message answers. */
  pass(message: Message, pending: PendingMessage, request: Message | undefined): void {
    const { id, method, result, error } = message;
    // A host may show no more of a failed handshake than that it failed.
    if (error && isOwnError(error)) this.#log(`${request?.method}: ${error.message}`);
    if (request && isCallRequest(request) && (error ? isOwnError(error) : isToolResult(result as JsonObject)))
      pending.pass(this.#toolResult(message, pending.text, request));
    else if (Buffer.byteLength(pending.text) > MAX_HOST_BYTES) {
      const cause = `${method ?? `the answer to ${request?.method ?? "a request"}`} is not passed on: ${TOO_LARGE}`;
      this.#log(cause);
      if (id === undefined) pending.drop();
      else pending[method ? "answer" : "pass"](errorReply(id, NO_ANSWER, cause));
    } else if (request?.method === "tools/list" && isObject(result) && Array.isArray(result.tools))
      pending.pass({ ...message, result: { ...result, tools: result.tools.map((tool) => this.#tool(tool)) } });
    else pending.pass(message);
  }

  #toolResult(message: Message, text: string, call: CallRequest): Message {
    const { name } = call.params;
    // The model gets to see a result, where a host may keep an error from it.
    if (message.error) return refusalOf(call, `${name}: ${message.error.message}`);
    keepSpelling(message, text);
    const log = (line: string): void => this.#log(`${name}: ${line}`);
    const result = fitResult(message.result as JsonObject, this.#outputSchemas.get(name), log);
    return result === message.result ? message : { ...message, result };
  }

  #tool(tool: unknown): unknown {
    if (!isObject(tool)) return tool;
    const outputSchema = outputSchemaForHost(tool.outputSchema);
    this.#outputSchemas.set(tool.name, outputSchema);
    if (tool.outputSchema && !outputSchema)
      this.#log(`${tool.name}: its outputSchema is malformed, and is not passed on.`);
    return outputSchema === tool.outputSchema ? tool : { ...tool, outputSchema };
  }
}
