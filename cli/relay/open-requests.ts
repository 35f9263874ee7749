import { isResponse, type Message } from "../../src/mcp/guard/message.js";

/** The client's requests that have no answer yet. Stopping the server under one could leave a write half done. */
export class OpenRequests {
  /** How many have each id. Two ids beyond 2^53 may be read as one. */
  readonly #byId = new Map<unknown, number>();
  #onEmpty = (): void => {};

  get count(): number {
    return [...this.#byId.values()].reduce((sum, each) => sum + each, 0);
  }

  fromClient({ id, method, params }: Message): void {
    if (method === "notifications/cancelled") this.#end(params?.requestId);
    // A subscription lasts as long as the connection.
    if (id === undefined || !method || method === "subscriptions/listen") return;
    this.#byId.set(id, (this.#byId.get(id) ?? 0) + 1);
  }

  toClient(message: Message): void {
    if (isResponse(message)) this.#end(message.id);
  }

  answered(): Promise<void> {
    return new Promise((resolve) => {
      this.#onEmpty = resolve;
      if (this.#byId.size === 0) resolve();
    });
  }

  #end(id: unknown): void {
    const left = (this.#byId.get(id) ?? 0) - 1;
    if (left > 0) this.#byId.set(id, left);
    else this.#byId.delete(id);
    if (this.#byId.size === 0) this.#onEmpty();
  }
}
