import type { VNode } from "preact";
import { Refusal } from "../api/errors";
import type { Experiment } from "../api/types";
import { useResource } from "../state/resource";
import { Download } from "../ui/Button";
import { fileSize, when } from "../ui/format";
import { Section } from "../ui/Layout";
import { type Column, Table } from "../ui/Table";

const columns: Column<Experiment["files"][number]>[] = [
  { name: "File", cell: (file) => file.name },
  { name: "Size", kind: "number", cell: (file) => fileSize(file.bytes) },
  { name: "SHA-256", cell: (file) => <code>{file.sha256}</code> },
];

/** Where an experiment came from, and its data to take away. */
export function Files({ experiment }: { experiment: Experiment }): VNode {
  const path = `/v1/experiments/${experiment.id}`;
  const downloads = (
    <>
      <Download path={`${path}/data`} name="data.tsv">
        Download the data
      </Download>
      <Download path={`${path}/samples`} name="samples.tsv">
        Download the sample sheet
      </Download>
    </>
  );
  return (
    <Section title="Files" actions={downloads}>
      <p class="quiet">
        Uploaded {when(experiment.created_at)}
        {experiment.external_id !== null && ` with the external id ${experiment.external_id}`}.{" "}
        {experiment.extends !== null && <Base id={experiment.extends} />}
      </p>
      {experiment.files.length > 0 && <Table label="Files" columns={columns} rows={experiment.files} />}
    </Section>
  );
}

function Base({ id }: { id: string }): VNode {
  const base = useResource<Experiment>(`/v1/experiments/${id}`);
  if (base.error instanceof Refusal && base.error.status === 404) {
    return <>It extends an experiment that has since been deleted.</>;
  }
  return (
    <>
      It extends <a href={`#/experiments/${id}`}>{base.value?.name ?? "another experiment"}</a>.
    </>
  );
}
