// A server's questions to the host: elicitation, sampling and roots. An older server sends them as requests. A modern
// one answers "input_required", and the host asks again. This turns each into the other where the two sides differ.

import { randomUUID } from "node:crypto";
import { setTimeout as delay } from "node:timers/promises";
import { onAbort } from "../../src/base/abort.js";
import { getOwn, isObject, type JsonObject, valueAt } from "../../src/base/json.js";
import { messageOf } from "../../src/base/text.js";
import type { Host } from "./host.js";
import { invalidParams, noAnswer, type Request } from "./peer.js";

const MAY_ASK = ["tools/call", "prompts/get", "resources/read"];
const MAX_ROUNDS = 100;
/** Between two rounds in which the server asks nothing, and only wants to be asked again. */
const PAUSE_MILLISECONDS = 250;
/** How long a person gets to answer, before a call that waits for them is cancelled. */
const PARK_MILLISECONDS = 3_600_000;

/** The server that asks. */
interface Upstream {
  name: string;
  connect(): Promise<{ isModern: boolean }>;
  request(request: Request): Promise<JsonObject>;
}

/** A modern host's request to an older server, which lasts over all the rounds. */
interface Call {
  /** The latest round. */
  request: Request;
  controller: AbortController;
  answer?: Promise<JsonObject>;
  timer?: NodeJS.Timeout;
}

interface Question {
  request: Request;
  call?: Call;
  resolve(response: JsonObject): void;
  reject(error: Error): void;
}

/** The questions of one server. */
export class Questions {
  /** The ids of the tasks that the host runs to answer this server. Other servers' are none of its business. */
  readonly tasks = new Set<unknown>();
  readonly #upstream: Upstream;
  readonly #host: Host;
  readonly #unanswered = new Map<string, Question>();
  /** The calls that wait for the host, by the `requestState` that it was given. */
  readonly #parked = new Map<unknown, Call>();
  /** Each wakes a call that waits for the server. */
  readonly #wakers = new Set<() => void>();

  constructor(upstream: Upstream, host: Host) {
    this.#upstream = upstream;
    this.#host = host;
  }

  /** Takes an older server's request. A modern host gets it with the latest open call, or else with the next. */
  async ask(request: Request): Promise<JsonObject> {
    if (request.method === "ping") return {};
    if (!this.#host.isModern) return this.#askOlderHost(request);
    const key = randomUUID();
    onAbort(request.signal, () => this.#unanswered.delete(key));
    return new Promise((resolve, reject) => {
      this.#unanswered.set(key, { request, resolve, reject });
      [...this.#wakers].at(-1)?.();
    });
  }

  /** Sends the host's request to the server, and sees to the questions that it brings about. */
  async forward(request: Request): Promise<JsonObject> {
    const { isModern } = await this.#upstream.connect();
    if (isModern === this.#host.isModern || !MAY_ASK.includes(request.method)) return this.#upstream.request(request);
    return isModern ? this.#askInRounds(request) : this.#park(request);
  }

  async #askOlderHost(request: Request): Promise<JsonObject> {
    const { taskId } = request.params;
    if (taskId !== undefined && !this.tasks.has(taskId)) throw invalidParams("Task not found.");
    const response = await this.#host.ask(request);
    if (isObject(response.task)) this.tasks.add(response.task.taskId);
    if (request.method !== "tasks/list" || !Array.isArray(response.tasks)) return response;
    return { ...response, tasks: response.tasks.filter((task) => this.tasks.has(valueAt(task, ["taskId"]))) };
  }

  async #askInRounds(request: Request): Promise<JsonObject> {
    for (let [round, params] = [0, request.params]; round < MAX_ROUNDS; round++) {
      const result = await this.#upstream.request({ ...request, params });
      if (result.resultType !== "input_required") return result;
      const questions = Object.entries(isObject(result.inputRequests) ? result.inputRequests : {});
      if (questions.length === 0) await delay(PAUSE_MILLISECONDS);
      const responses = await Promise.all(questions.map(async ([key, each]) => [key, await this.#put(each, request)]));
      const inputResponses = responses.length > 0 ? Object.fromEntries(responses) : undefined;
      params = { ...request.params, inputResponses, requestState: result.requestState };
    }
    throw noAnswer(`${this.#upstream.name}: it still asked for input after ${MAX_ROUNDS} rounds.`);
  }

  async #put(question: unknown, { signal }: Request): Promise<JsonObject> {
    const { method, params: given } = isObject(question) ? question : ({} as JsonObject);
    const params = isObject(given) ? given : {};
    const id = params.mode === "url" && { elicitationId: randomUUID() };
    return this.#host.ask({ method: String(method), params: { ...id, ...params }, signal }).catch((error: unknown) => {
      throw noAnswer(`${this.#upstream.name}: the host did not answer its ${method}: ${messageOf(error)}`);
    });
  }

  async #park(request: Request): Promise<JsonObject> {
    const { requestState, inputResponses, ...params } = request.params;
    const call = requestState === undefined ? this.#newCall(request) : this.#resume(requestState, inputResponses);
    call.request = request;
    request.signal?.throwIfAborted();
    const stopListening = onAbort(request.signal, () => call.controller.abort(request.signal?.reason));
    try {
      for (;;) {
        const inputRequests = this.#questionsFor(call);
        if (inputRequests) {
          const state = randomUUID();
          this.#parked.set(state, call);
          call.timer = setTimeout(
            () => this.#resume(state).controller.abort("the host did not answer."),
            PARK_MILLISECONDS,
          ).unref();
          return { resultType: "input_required", inputRequests, requestState: state };
        }
        const onProgress = (progress: JsonObject): void => call.request.onProgress?.(progress);
        call.answer ??= this.#upstream.request({ ...request, params, signal: call.controller.signal, onProgress });
        const result = await this.#unlessAsked(call.answer);
        if (result) return result;
      }
    } finally {
      stopListening();
    }
  }

  #newCall(request: Request): Call {
    const call: Call = { request, controller: new AbortController() };
    onAbort(call.controller.signal, () => {
      for (const [key, question] of this.#unanswered)
        if (question.call === call && this.#unanswered.delete(key))
          question.reject(noAnswer("The host has cancelled."));
    });
    return call;
  }

  /** A state that is not known must not start the call a second time. */
  #resume(state: unknown, responses?: unknown): Call {
    const call = this.#parked.get(state);
    if (!call) throw invalidParams("This requestState is unknown, has expired or has been used.");
    this.#parked.delete(state);
    clearTimeout(call.timer);
    for (const [key, question] of this.#unanswered) {
      const response = isObject(responses) && getOwn(responses, key);
      if (isObject(response) && this.#unanswered.delete(key)) question.resolve(response);
    }
    return call;
  }

  #questionsFor(call: Call): JsonObject | undefined {
    for (const question of this.#unanswered.values()) question.call ??= call;
    const own = [...this.#unanswered].filter(([, question]) => question.call === call);
    const entries = own.map(([key, { request }]) => [key, { method: request.method, params: request.params }]);
    return entries.length > 0 ? Object.fromEntries(entries) : undefined;
  }

  #unlessAsked(answer: Promise<JsonObject>): Promise<JsonObject | undefined> {
    let wake = (): void => {};
    return new Promise<JsonObject | undefined>((resolve, reject) => {
      wake = () => resolve(undefined);
      this.#wakers.add(wake);
      answer.then(resolve, reject);
    }).finally(() => this.#wakers.delete(wake));
  }
}
