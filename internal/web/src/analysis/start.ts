import { useRef } from "preact/hooks";
import { newToken } from "../api/http";
import { createOnce } from "../api/retry";
import type { Job, JobRequest } from "../api/types";
import type { ExperimentEditor } from "../experiment/editor";
import { goTo } from "../state/address";

/** Returns a function that starts a job on the samples that are shown, and goes to it. */
export function useJobStarter(editor: ExperimentEditor): (body: JobRequest, signal: AbortSignal) => Promise<void> {
  // Starting the same job again after a lost answer uses the same token, and so makes no second job.
  const last = useRef({ content: "", token: "" });
  return async (body, signal) => {
    await editor.settle();
    const content = JSON.stringify([body, editor.value.saved.samples]);
    if (content !== last.current.content) last.current = { content, token: newToken() };
    const job = await createOnce<Job>(`${editor.path}/jobs`, { body, signal, token: last.current.token });
    goTo(`/jobs/${job.id}`);
  };
}
