import type { VNode } from "preact";
import type { Experiment, QC } from "../api/types";
import { useResource } from "../state/resource";
import { Download } from "../ui/Button";
import { count, rounded } from "../ui/format";
import { Section } from "../ui/Layout";
import { Loaded } from "../ui/Loaded";
import { Warnings } from "../ui/Notice";
import { type Column, Table } from "../ui/Table";
import type { ExperimentEditor } from "./editor";
import { OverviewButton } from "./OverviewButton";

const columns: Column<QC["arrays"][number]>[] = [
  { name: "Array", cell: (array) => `${array.sample}.${array.array}` },
  { name: "Good spots", kind: "number", cell: (array) => array.good },
  { name: "Weak", kind: "number", cell: (array) => array.weak },
  { name: "Missing", kind: "number", cell: (array) => array.missing },
  { name: "Saturated", kind: "number", cell: (array) => array.saturated },
  { name: "Median log ratio", kind: "number", cell: (array) => rounded(array.log_ratio.p50) },
  { name: "Correlation with its partner", kind: "number", cell: (array) => rounded(array.partner_correlation) },
];

export function Quality({ experiment, editor }: { experiment: Experiment; editor: ExperimentEditor }): VNode {
  const path = `${editor.path}/qc`;
  const quality = useResource<QC>(path);
  return (
    <Section title="Quality" actions={<OverviewButton editor={editor} />}>
      <Loaded resource={quality} waiting="Checking the arrays…">
        {({ arrays, warnings }) => (
          <>
            <Warnings warnings={warnings.filter((warning) => !experiment.warnings.includes(warning))} />
            <details>
              <summary>
                {count(arrays.length, "array")} checked, with {count(warnings.length, "warning")}
              </summary>
              <Table label="Quality of the arrays" columns={columns} rows={arrays} />
              <div class="row">
                <Download path={`${path}?format=tsv`} name="quality.tsv">
                  Download the check
                </Download>
              </div>
            </details>
          </>
        )}
      </Loaded>
    </Section>
  );
}
