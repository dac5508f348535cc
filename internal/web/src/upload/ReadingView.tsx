import type { VNode } from "preact";
import type { Reading } from "../api/types";
import { describeData } from "../experiment/describe";
import { exact } from "../ui/format";
import { Warnings } from "../ui/Notice";
import { type Column, Table } from "../ui/Table";
import { optionLabels } from "./options";

type Origin = Reading["arrays"][number];

/** Says where an array's channels were found, which shows at a glance whether its dyes are right. */
function channelsOf(origin: Origin): string {
  return Object.entries(origin.columns)
    .filter(([field]) => !/background|flag|saturated/.test(field))
    .map(([field, header]) => `${field}: ${header}`)
    .join("; ");
}

export function ReadingView({ reading }: { reading: Reading }): VNode {
  const classes = new Map(reading.samples.map((sample) => [sample.name, sample.class]));
  const columns: Column<Origin>[] = [
    { name: "Sample", cell: (origin) => origin.sample },
    { name: "Class", cell: (origin) => exact(classes.get(origin.sample)) },
    { name: "Array", cell: (origin) => origin.array },
    { name: "File", cell: (origin) => origin.file },
    { name: "Columns", cell: channelsOf },
  ];
  return (
    <>
      <p role="status">The files were read as {describeData(reading)}</p>
      <Warnings warnings={reading.warnings} labels={optionLabels} />
      <Table label="Arrays as they were read" columns={columns} rows={reading.arrays} />
    </>
  );
}
