import { Store } from "../state/store";
import { NoAnswer, Refusal } from "./errors";
import { type RequestOptions, requestJSON } from "./http";

const firstPauseMs = 250;
const longestPauseMs = 4000;

/** How many requests are waiting for the server to come back. */
export const waitingRequests = new Store(0);

/** Waits for a time, or until the signal aborts. */
export function pause(milliseconds: number, signal?: AbortSignal): Promise<void> {
  return new Promise((resolve) => {
    const end = () => {
      signal?.removeEventListener("abort", end);
      resolve();
    };
    setTimeout(end, milliseconds);
    signal?.addEventListener("abort", end);
  });
}

/** Repeats a request, which must be safe to repeat, for as long as the server is away or busy. */
export async function untilAnswered<Value>(attempt: () => Promise<Value>, signal?: AbortSignal): Promise<Value> {
  let isWaiting = false;
  try {
    for (let pauseMs = firstPauseMs; ; pauseMs = Math.min(2 * pauseMs, longestPauseMs)) {
      try {
        return await attempt();
      } catch (error) {
        const askedSeconds = error instanceof Refusal ? error.retryAfter : null;
        if (askedSeconds === null && !(error instanceof NoAnswer)) throw error;
        if (!isWaiting) waitingRequests.set(waitingRequests.value + 1);
        isWaiting = true;
        await pause(Math.max(pauseMs, 1000 * (askedSeconds ?? 0)), signal);
      }
    }
  } finally {
    if (isWaiting) waitingRequests.set(waitingRequests.value - 1);
  }
}

/** Reads a resource, and waits for the server if it is away. */
export function read<Value>(path: string, signal?: AbortSignal): Promise<Value> {
  return untilAnswered(() => requestJSON<Value>(path, { signal }), signal);
}

/** Posts something that must be made only once. If an earlier post with the token is under way, it waits for that. */
export async function createOnce<Value>(path: string, options: RequestOptions & { token: string }): Promise<Value> {
  for (;;) {
    try {
      return await requestJSON<Value>(path, { ...options, method: "POST" });
    } catch (error) {
      if (!(error instanceof Refusal && error.status === 409 && error.retryAfter !== null)) throw error;
      await pause(1000 * error.retryAfter);
    }
  }
}
