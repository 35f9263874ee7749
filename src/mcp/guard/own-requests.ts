import { inTime } from "../../base/abort.js";
import type { JsonObject } from "../../base/json.js";
import { messageOf } from "../../base/text.js";
import type { Message } from "./message.js";

/** Half of what the SDKs' clients wait, so that the call which is held up can still be answered. */
const TIMEOUT_SECONDS = 30;

/** The requests that a guard makes of its server, one at a time. The client never sees them or their answers. */
export class OwnRequests {
  /** Random, since a guarded server may stand behind a proxy that asks too. */
  readonly #prefix = `toolwire-${crypto.randomUUID()}-`;
  #count = 0;
  #pending: { id: string; resolve(result: unknown): void; reject(error: Error): void } | undefined;

  owns(id: unknown): boolean {
    return typeof id === "string" && id.startsWith(this.#prefix);
  }

  ask(method: string, params: JsonObject, deliver: (request: Message) => void): Promise<unknown> {
    const id = this.#prefix + this.#count++;
    const answer = new Promise((resolve, reject) => {
      this.#pending = { id, resolve, reject };
      deliver({ jsonrpc: "2.0", id, method, params });
    });
    return inTime(answer, TIMEOUT_SECONDS);
  }

  settle({ id, result, error }: Message): void {
    if (!this.#pending || this.#pending.id !== id) return;
    if (error) this.abandon(messageOf(error));
    else this.#pending.resolve(result);
  }

  abandon(reason: string): void {
    this.#pending?.reject(new Error(reason));
  }
}
