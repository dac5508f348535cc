import type { VNode } from "preact";
import type { Sample } from "../api/types";
import { exact } from "../ui/format";
import { type Column, Table } from "../ui/Table";
import { cellOf, metadataColumns } from "./sheet";

/** Samples that cannot be edited: a job's, or an experiment's as a reader sees them. */
export function SampleTable({ samples }: { samples: Sample[] }): VNode {
  const columns: Column<Sample>[] = [
    { name: "sample", header: "Sample", cell: (sample) => sample.name },
    { name: "class", header: "Class", cell: (sample) => exact(sample.class) },
    ...metadataColumns(samples).map((name) => ({ name, cell: (sample: Sample) => exact(cellOf(sample, name)) })),
    { name: "", header: "Arrays", cell: (sample) => sample.arrays.join(", ") },
  ];
  return <Table label="Samples" columns={columns} rows={samples} />;
}
