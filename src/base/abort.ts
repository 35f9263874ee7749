import { cached } from "./cache.js";

const listenersOf = cached((_: AbortSignal) => new Set<() => void>());

function notifyAll(this: AbortSignal): void {
  for (const listener of listenersOf(this)) listener();
}

/**
 * Calls `listener` when the signal aborts, and gives the function that stops listening. All share one listener on the
 * signal itself, since Node prints a warning past ten, which a few calls at once would reach.
 */
export function onAbort(signal: AbortSignal | undefined, listener: () => void): () => void {
  if (!signal) return () => {};
  const listeners = listenersOf(signal).add(listener);
  signal.addEventListener("abort", notifyAll);
  return () => {
    listeners.delete(listener);
    if (listeners.size === 0) signal.removeEventListener("abort", notifyAll);
  };
}

/** The answer of the user's own code, or a rejection if that takes too long. */
export function inTime<Value>(answer: Value | PromiseLike<Value>, seconds: number): Promise<Value> {
  return new Promise((resolve, reject) => {
    const timer = setTimeout(() => reject(new Error(`it gave no answer in ${seconds} seconds`)), seconds * 1_000);
    Promise.resolve(answer)
      .then(resolve, reject)
      .finally(() => clearTimeout(timer));
  });
}
