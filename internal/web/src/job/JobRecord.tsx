import type { VNode } from "preact";
import type { Job, Method } from "../api/types";
import { SampleTable } from "../experiment/SampleTable";
import { exact, label, rounded } from "../ui/format";
import { Facts, Section } from "../ui/Layout";

/** What a job was given and what it did, however it ended. */
export function JobRecord({ job, method }: { job: Job; method: Method }): VNode {
  // The method's order comes first. A stored job may also have settings that its method has since lost.
  const names = new Set([...method.params.map((param) => param.name), ...Object.keys(job.params)]);
  const settings = [...names].filter((name) => name in job.params);
  const summary = Object.entries(job.summary);
  return (
    <>
      <Section title="Settings">
        <Facts facts={settings.map((name) => [label(name), exact(job.params[name])])} />
        {job.methods !== "" && (
          <details>
            <summary>A methods paragraph for a paper</summary>
            <p>{job.methods}</p>
          </details>
        )}
        {summary.length > 0 && (
          <details>
            <summary>The job's numbers</summary>
            <Facts
              facts={summary.map(([name, value]) => [label(name), name in job.params ? exact(value) : rounded(value)])}
            />
            <p class="quiet">Computed by {job.provenance.build}.</p>
          </details>
        )}
      </Section>
      <Section title="Samples">
        <p class="quiet">These are the samples that the job was given, as they were when it was started.</p>
        <SampleTable samples={job.provenance.samples} />
      </Section>
    </>
  );
}
