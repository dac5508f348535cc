import type { VNode } from "preact";
import { useJobStarter } from "../analysis/start";
import { read } from "../api/retry";
import type { Job, List } from "../api/types";
import { goTo } from "../state/address";
import { useWorkspace } from "../state/workspace";
import { ActionButton } from "../ui/Button";
import type { ExperimentEditor } from "./editor";
import { areSame } from "./sheet";

/** Opens the job of the method that gives a first look, and starts one if the present samples have none. */
export function OverviewButton({ editor }: { editor: ExperimentEditor }): VNode | null {
  const { methods, mayWrite } = useWorkspace();
  const start = useJobStarter(editor);
  const method = methods.find((candidate) => candidate.first_look);
  if (!method) return null;

  const open = async (signal: AbortSignal) => {
    await editor.settle();
    const { id, samples } = editor.value.saved;
    const query = new URLSearchParams({ experiment_id: id, method: method.name, state: "succeeded" });
    const earlier = await read<List<Job>>(`/v1/jobs?${query}`, signal);
    const job = earlier.items.find((candidate) => areSame(candidate.provenance.samples, samples));
    if (job) goTo(`/jobs/${job.id}`);
    else if (mayWrite) await start({ method: method.name }, signal);
    else throw new Error("There is no overview of these samples yet, and a reader's key cannot start one.");
  };
  return <ActionButton work={open}>See the overview</ActionButton>;
}
