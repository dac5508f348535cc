import { useEffect, useState } from "preact/hooks";
import { asError } from "../api/errors";
import { pause, read } from "../api/retry";

/** What the server holds at a path. */
export interface Resource<Value> {
  /** The last value that came, which may be an earlier path's. */
  value: Value | undefined;
  /** Whether the answer for the present path is still awaited. */
  isLoading: boolean;
  error: Error | undefined;
  reload: () => void;
}

/** Its functions must keep their identity from one drawing to the next. */
interface Options<Value> {
  load?: (path: string, signal: AbortSignal) => Promise<Value>;
  /** For as long as it returns true, the value is read again and again. */
  isChanging?: (value: Value) => boolean;
}

const pollPauseMs = 400;

/** Loads a path, and drops any answer that comes after the path has changed. */
export function useResource<Value>(path: string, options: Options<Value> = {}): Resource<Value> {
  const { load = read<Value>, isChanging } = options;
  const [reloads, setReloads] = useState(0);
  const [answer, setAnswer] = useState<{ path?: string; value?: Value; error?: Error }>({});

  // biome-ignore lint/correctness/useExhaustiveDependencies: A change of reloads is what starts a reload.
  useEffect(() => {
    const controller = new AbortController();
    const { signal } = controller;
    async function follow(): Promise<void> {
      for (;;) {
        const value = await load(path, signal);
        signal.throwIfAborted();
        setAnswer({ path, value });
        if (!isChanging?.(value)) return;
        await pause(pollPauseMs);
      }
    }
    follow().catch((thrown) => {
      if (!signal.aborted) setAnswer((earlier) => ({ path, value: earlier.value, error: asError(thrown) }));
    });
    return () => controller.abort();
  }, [path, options.load, isChanging, reloads]);

  const isLoading = answer.path !== path;
  return {
    value: answer.value,
    isLoading,
    error: isLoading ? undefined : answer.error,
    reload: () => setReloads((count) => count + 1),
  };
}
