import type { VNode } from "preact";
import type { Job, Method, MethodTable } from "../api/types";
import { address } from "../state/address";
import { useStore } from "../state/store";
import { label } from "../ui/format";
import { Section } from "../ui/Layout";
import { Tabs } from "../ui/Tabs";
import { TableView } from "./TableView";
import { showTable, viewOf } from "./view";

/** Describes the tables that a job has, the main ones first. */
export function tablesOf(job: Job, method: Method): MethodTable[] {
  const described = method.tables.filter((table) => table.name in job.tables);
  const others = Object.keys(job.tables).filter((name) => !described.some((table) => table.name === name));
  return [
    ...described.filter((table) => table.main),
    ...described.filter((table) => !table.main),
    ...others.map((name) => ({ name, description: "" })),
  ];
}

export function Tables({ job, method }: { job: Job; method: Method }): VNode | null {
  const { query } = useStore(address);
  const tables = tablesOf(job, method);
  const table = tables.find(({ name }) => name === query.get("table")) ?? tables[0];
  if (!table) return null;

  const choices = tables.map(({ name }) => ({
    value: name,
    label: `${label(name)} (${job.tables[name]?.rows.toLocaleString("en")})`,
  }));
  return (
    <Section title="Tables">
      <Tabs label="Tables" choices={choices} value={table.name} onChange={showTable} />
      <TableView key={table.name} job={job} method={method} table={table} view={viewOf(query)} />
    </Section>
  );
}
