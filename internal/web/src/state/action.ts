import { useLayoutEffect, useState } from "preact/hooks";
import { asError } from "../api/errors";

/** Something that the user sets off, and that may take time or fail. */
export interface Action {
  isBusy: boolean;
  error: Error | undefined;
  /** Does nothing while the action is busy. The signal aborts when the component goes. */
  run: (work: (signal: AbortSignal) => Promise<unknown>) => Promise<void>;
}

export function useAction(): Action {
  const [lifetime] = useState(() => new AbortController());
  const [state, setState] = useState<{ isBusy: boolean; error?: Error }>({ isBusy: false });
  useLayoutEffect(() => () => lifetime.abort(), [lifetime]);

  const run: Action["run"] = async (work) => {
    if (state.isBusy) return;
    setState({ isBusy: true });
    try {
      await work(lifetime.signal);
      setState({ isBusy: false });
    } catch (thrown) {
      setState({ isBusy: false, error: asError(thrown) });
    }
  };
  return { isBusy: state.isBusy, error: state.error, run };
}
