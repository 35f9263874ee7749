import { isEmpty, type JsonObject } from "../../src/base/json.js";
import { within } from "../stdio/streams.js";
import { listFilterOf } from "./revisions.js";
import type { Hello, Session } from "./session.js";

/** How long a server gets to acknowledge `subscriptions/listen`. The gateway then goes on without. */
const ACKNOWLEDGE_MILLISECONDS = 1_500;

/** What the gateway asks one server to tell it of, in either revision and over all of its runs. */
export class Subscriptions {
  /** A modern server tells of changes only on a stream, and none is open. */
  isLost = false;
  /** The resources, and how many of the host's subscriptions want each. */
  readonly #uris = new Map<string, number>();
  #run: { session: Session; hello: Hello } | undefined;
  #stream: AbortController | undefined;
  #isAcknowledged = false;
  #waiting: (() => void)[] = [];

  /** Takes up a new run of the server. */
  moveTo(session: Session, hello: Hello): void {
    this.#run = { session, hello };
    [this.#stream, this.isLost, this.#waiting] = [undefined, false, []];
    for (const uri of session.isModern ? [] : this.#uris.keys())
      session.request({ method: "resources/subscribe", params: { uri } }).catch(() => {});
  }

  /** Opens the stream if one is needed, and gives whether the server would tell of a change of its tools. */
  async resume(): Promise<boolean> {
    if (!this.#run?.session.isModern) return true;
    if (!this.#stream) await this.#listen();
    return this.#isAcknowledged && this.#run.hello.capabilities.tools?.listChanged === true;
  }

  /** Counts one subscription more or less. An older server is asked itself, and its answer is given. */
  async change(uri: string, by: 1 | -1, send: (method: string) => Promise<JsonObject>): Promise<JsonObject> {
    const isModern = this.#run?.session.isModern;
    const isShared = by < 0 && (this.#uris.get(uri) ?? 0) > 1;
    const result = isModern || isShared ? {} : await send(by > 0 ? "resources/subscribe" : "resources/unsubscribe");
    const wanted = (this.#uris.get(uri) ?? 0) + by;
    if (wanted > 0) this.#uris.set(uri, wanted);
    else this.#uris.delete(uri);
    if (isModern) await this.#listen();
    return result;
  }

  has(uri: string): boolean {
    return this.#uris.has(uri);
  }

  acknowledge(): void {
    this.#isAcknowledged = true;
    this.#waiting.shift()?.();
  }

  /** A stream's filter cannot change, so a new stream opens before the old one ends. */
  async #listen(): Promise<void> {
    if (!this.#run) return;
    const { session, hello } = this.#run;
    const notifications = listFilterOf(hello.capabilities);
    if (this.#uris.size > 0) notifications.resourceSubscriptions = [...this.#uris.keys()];
    const [previous, stream] = [this.#stream, new AbortController()];
    this.#stream = stream;
    this.isLost = this.#isAcknowledged = false;
    if (!isEmpty(notifications)) {
      const opened = new Promise<void>((done) => {
        const end = (): void => {
          if (this.#stream === stream) [this.#stream, this.isLost, this.#waiting] = [undefined, true, []];
          done();
        };
        this.#waiting.push(done);
        session
          .request({ method: "subscriptions/listen", params: { notifications }, signal: stream.signal })
          .then(end, end);
      });
      await within(ACKNOWLEDGE_MILLISECONDS, opened);
    }
    previous?.abort();
  }
}
