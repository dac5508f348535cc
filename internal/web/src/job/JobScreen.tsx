import type { VNode } from "preact";
import { request } from "../api/http";
import type { Job, Method } from "../api/types";
import { Figures } from "../figure/Figures";
import { goTo } from "../state/address";
import { useResource } from "../state/resource";
import { methodNamed, titleOf, useWorkspace } from "../state/workspace";
import { Tables } from "../table/Tables";
import { ActionButton, Download } from "../ui/Button";
import { when } from "../ui/format";
import { Screen, Section } from "../ui/Layout";
import { Loaded } from "../ui/Loaded";
import { labelsOf } from "../ui/messages";
import { Problem, Warnings } from "../ui/Notice";
import { isUnfinished } from "./describe";
import { ExperimentLink } from "./ExperimentLink";
import { JobRecord } from "./JobRecord";
import { State } from "./State";

export function JobScreen({ id }: { id: string }): VNode {
  // With wait, the answer comes the moment that a short job ends.
  const job = useResource<Job>(`/v1/jobs/${id}?wait=0.5`, { isChanging: isUnfinished });
  return <Loaded resource={job}>{(value) => <JobView job={value} />}</Loaded>;
}

function JobView({ job }: { job: Job }): VNode {
  const { methods, mayWrite } = useWorkspace();
  const method = methodNamed(methods, job.method);
  const trail = (
    <>
      <a href="#/">Experiments</a>
      <ExperimentLink id={job.experiment_id} />
    </>
  );
  const subtitle = (
    <span role="status">
      <State job={job} /> Started {when(job.created_at)}
    </span>
  );
  return (
    <Screen title={titleOf(method)} trail={trail} subtitle={subtitle} actions={mayWrite && <Actions job={job} />}>
      {isUnfinished(job) && (
        <div class="progress card">
          <progress aria-label="Progress" value={job.progress} />
          <span>{Math.floor(100 * job.progress)}%</span>
        </div>
      )}
      {job.error !== null && <Problem error={new Error(job.error)} labels={labelsOf(method)} />}
      {job.state === "succeeded" && <Results job={job} method={method} />}
      <JobRecord job={job} method={method} />
    </Screen>
  );
}

function Actions({ job }: { job: Job }): VNode {
  const path = `/v1/jobs/${job.id}`;
  const remove = async () => {
    await request(path, { method: "DELETE" });
    goTo(`/experiments/${job.experiment_id}`);
  };
  return (
    <>
      <a class="button" href={`#/experiments/${job.experiment_id}?again=${job.id}`}>
        Run again with changes
      </a>
      {isUnfinished(job) ? (
        <ActionButton key="cancel" work={() => request(`${path}/cancel`, { method: "POST" })}>
          Cancel
        </ActionButton>
      ) : (
        <ActionButton
          key="delete"
          look="danger"
          work={remove}
          confirmation="Delete this job with its results? This cannot be undone."
        >
          Delete
        </ActionButton>
      )}
    </>
  );
}

function Results({ job, method }: { job: Job; method: Method }): VNode {
  const downloads = (
    <>
      <Download path={`/v1/jobs/${job.id}/report`} name="report.html">
        Report
      </Download>
      <Download path={`/v1/jobs/${job.id}/archive`} name="results.zip">
        Everything as a zip
      </Download>
    </>
  );
  const tables = <Tables key="tables" job={job} method={method} />;
  const figures = <Figures key="figures" job={job} method={method} />;
  return (
    <>
      <Section title="Findings" actions={downloads}>
        <div class="findings">
          {job.findings.map((finding) => (
            <p key={finding}>{finding}</p>
          ))}
        </div>
        <Warnings warnings={job.warnings} labels={labelsOf(method)} />
      </Section>
      {method.first_look ? [figures, tables] : [tables, figures]}
    </>
  );
}
