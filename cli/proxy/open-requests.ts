import { isResponse, type Message } from "../../src/mcp/guard/message.js";

/** The client's requests that have no answer yet. Stopping the server under one could leave a write half done. */
export class OpenRequests {
  /** Their methods. Two ids beyond 2^53 may be read as one. */
  readonly #byId = new Map<unknown, string[]>();
  #onEmpty = (): void => {};

  get count(): number {
    return [...this.#byId.values()].flat().length;
  }

  fromClient({ id, method, params }: Message): void {
    if (method === "notifications/cancelled") this.#end(params?.requestId);
    // A subscription lasts as long as the connection.
    if (id === undefined || !method || method === "subscriptions/listen") return;
    this.#byId.set(id, [...(this.#byId.get(id) ?? []), method]);
  }

  /** Gives the method of the request that this answers, if any. */
  toClient(message: Message): string | undefined {
    return isResponse(message) ? this.#end(message.id) : undefined;
  }

  answered(): Promise<void> {
    return new Promise((resolve) => {
      this.#onEmpty = resolve;
      if (this.#byId.size === 0) resolve();
    });
  }

  #end(id: unknown): string | undefined {
    const [method, ...others] = this.#byId.get(id) ?? [];
    if (others.length > 0) this.#byId.set(id, others);
    else this.#byId.delete(id);
    if (this.#byId.size === 0) this.#onEmpty();
    return method;
  }
}
