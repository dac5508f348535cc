import type { VNode } from "preact";
import type { Job } from "../api/types";
import type { ExperimentEditor } from "../experiment/editor";
import { address } from "../state/address";
import { useResource } from "../state/resource";
import { useStore } from "../state/store";
import { Section } from "../ui/Layout";
import { Loaded } from "../ui/Loaded";
import { MethodForm } from "./MethodForm";

/** The form that starts a job. With `again` in the address, it is filled in from that job. */
export function Analyse({ editor }: { editor: ExperimentEditor }): VNode {
  const again = useStore(address).query.get("again");
  return (
    <Section title="Analyse">
      {again ? <Again key={again} jobID={again} editor={editor} /> : <MethodForm editor={editor} />}
    </Section>
  );
}

function Again({ jobID, editor }: { jobID: string; editor: ExperimentEditor }): VNode {
  const job = useResource<Job>(`/v1/jobs/${encodeURIComponent(jobID)}`);
  return <Loaded resource={job}>{(earlier) => <MethodForm editor={editor} earlier={earlier} />}</Loaded>;
}
