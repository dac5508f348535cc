import type { VNode } from "preact";
import { request } from "../api/http";
import type { Job, Project } from "../api/types";
import { hasUnfinished } from "../job/describe";
import { State } from "../job/State";
import { methodNamed, titleOf, useWorkspace } from "../state/workspace";
import { ActionButton } from "../ui/Button";
import { when } from "../ui/format";
import { Section } from "../ui/Layout";
import { PagedList } from "../ui/PagedList";
import { type Column, Table } from "../ui/Table";

/** A project's jobs as the admin sees them, who may cancel one but not open it. */
export function ProjectJobs({ project }: { project: Project }): VNode {
  const { methods } = useWorkspace();
  const cancelButton = (job: Job) => (
    <ActionButton
      look="link"
      work={() => request(`/v1/jobs/${job.id}/cancel`, { method: "POST" })}
      confirmation={`Cancel this job of ${project.name}?`}
    >
      Cancel
    </ActionButton>
  );
  const columns: Column<Job>[] = [
    { name: "Method", cell: (job) => titleOf(methodNamed(methods, job.method)) },
    { name: "State", cell: (job) => <State job={job} /> },
    { name: "Samples", kind: "number", cell: (job) => job.provenance.samples.length },
    { name: "Started", cell: (job) => when(job.created_at) },
    { name: "Ended", cell: (job) => (job.finished_at ? when(job.finished_at) : cancelButton(job)) },
  ];
  return (
    <Section title={`Jobs of ${project.name}`}>
      <PagedList<Job>
        path={`/v1/jobs?limit=20&project_id=${project.id}`}
        empty="This project has no jobs."
        isChanging={hasUnfinished}
      >
        {(jobs) => <Table label="Jobs" columns={columns} rows={jobs} keyOf={(job) => job.id} />}
      </PagedList>
    </Section>
  );
}
