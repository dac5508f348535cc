import type { VNode } from "preact";
import { requestJSON } from "../api/http";
import type { ExampleRequest, Experiment } from "../api/types";
import { goTo } from "../state/address";
import { useWorkspace } from "../state/workspace";
import { ActionButton } from "../ui/Button";
import { exact, when } from "../ui/format";
import { Screen } from "../ui/Layout";
import { PagedList } from "../ui/PagedList";
import { type Column, Table } from "../ui/Table";
import { classSizes } from "./sheet";

const columns: Column<Experiment>[] = [
  { name: "Name", kind: "prose", cell: ({ id, name }) => <a href={`#/experiments/${id}`}>{name}</a> },
  { name: "Samples", kind: "number", cell: (experiment) => experiment.samples.length },
  { name: "Classes", kind: "prose", cell: (experiment) => exact(classSizes(experiment.samples)) },
  { name: "Probes", kind: "number", cell: (experiment) => experiment.probe_count.toLocaleString("en") },
  { name: "Uploaded", cell: (experiment) => when(experiment.created_at) },
];

async function loadExample(body: ExampleRequest, signal: AbortSignal): Promise<void> {
  const experiment = await requestJSON<Experiment>("/v1/examples", { method: "POST", body, signal });
  goTo(`/experiments/${experiment.id}`);
}

export function ExperimentsScreen(): VNode {
  const { mayWrite } = useWorkspace();
  const upload = (
    <a class="button primary" href="#/upload">
      Upload an experiment
    </a>
  );
  return (
    <Screen title="Experiments" actions={mayWrite && upload}>
      <div class="card">
        <PagedList<Experiment> path="/v1/experiments?limit=25" empty="This project has no experiments yet.">
          {(experiments) => <Table label="Experiments" columns={columns} rows={experiments} />}
        </PagedList>
      </div>
      {mayWrite && (
        <div class="row">
          <span class="quiet">No data at hand? Load a simulated example:</span>
          <ActionButton work={(signal) => loadExample({ kind: "digestion" }, signal)}>McrBC dye swaps</ActionButton>
          <ActionButton work={(signal) => loadExample({ kind: "islands" }, signal)}>CpG islands</ActionButton>
        </div>
      )}
    </Screen>
  );
}
