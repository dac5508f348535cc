import type { VNode } from "preact";
import type { Job } from "../api/types";
import { classSizes } from "../experiment/sheet";
import { methodNamed, titleOf, useWorkspace } from "../state/workspace";
import { count, when } from "../ui/format";
import { PagedList } from "../ui/PagedList";
import { type Column, Table } from "../ui/Table";
import { distinctSettings, hasUnfinished } from "./describe";
import { ExperimentLink } from "./ExperimentLink";
import { State } from "./State";

/** The jobs of one experiment, or of the whole project. It follows those that have not ended. */
export function JobList({ experimentID }: { experimentID?: string }): VNode {
  const { methods } = useWorkspace();
  const columnsFor = (jobs: Job[]): Column<Job>[] => [
    {
      name: "Job",
      kind: "prose",
      cell: (job) => (
        <>
          <a href={`#/jobs/${job.id}`}>{titleOf(methodNamed(methods, job.method))}</a>
          {!experimentID && (
            <div>
              on <ExperimentLink id={job.experiment_id} />
            </div>
          )}
          <div class="quiet">{when(job.created_at)}</div>
        </>
      ),
    },
    { name: "State", cell: (job) => <State job={job} /> },
    {
      name: "Settings",
      kind: "prose",
      cell: (job) => (
        <>
          {distinctSettings(job, methodNamed(methods, job.method), jobs).map((setting) => (
            <div key={setting}>{setting}</div>
          ))}
          <div class="quiet">
            {classSizes(job.provenance.samples) || count(job.provenance.samples.length, "sample")}
          </div>
        </>
      ),
    },
    { name: "Outcome", kind: "prose", cell: (job) => job.error ?? job.findings[0] },
  ];
  const filter = experimentID ? `&experiment_id=${experimentID}` : "";
  return (
    <PagedList<Job> path={`/v1/jobs?limit=20${filter}`} empty="No job has been started yet." isChanging={hasUnfinished}>
      {(jobs) => <Table label="Jobs" columns={columnsFor(jobs)} rows={jobs} keyOf={(job) => job.id} />}
    </PagedList>
  );
}
