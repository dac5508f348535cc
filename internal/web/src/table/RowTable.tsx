import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { Job, Method, MethodFigure, MethodTable, TableColumn } from "../api/types";
import { FigureView } from "../figure/FigureView";
import { figuresOf } from "../figure/subjects";
import { Button } from "../ui/Button";
import { Dialog } from "../ui/Dialog";
import { rounded } from "../ui/format";
import { type Column, Table } from "../ui/Table";
import { explanationOf, headerOf, type Row, type Rows } from "./rows";
import { showRows } from "./view";

interface Props {
  job: Job;
  method: Method;
  table: MethodTable;
  rows: Rows;
  sort: string;
}

/** A page of a result table. A header sorts by its column, and a probe or an island opens its figure. */
export function RowTable({ job, method, table, rows, sort }: Props): VNode {
  const [opened, setOpened] = useState<{ figure: MethodFigure; subject: string } | null>(null);
  const locusFigures = figuresOf(job, method).filter(({ subject }) => subject === "probe" || subject === "island");

  const cell = (row: Row, name: string) => {
    const value = row.get(name);
    const figure = locusFigures.find(({ subject }) => subject === name);
    if (!figure || typeof value !== "string") return rounded(value);
    return (
      <Button look="link" onClick={() => setOpened({ figure, subject: value })}>
        {value}
      </Button>
    );
  };
  const column = ({ name, type }: TableColumn): Column<Row> => ({
    name,
    kind: type === "number" ? "number" : undefined,
    sorted: directionOf(name, sort),
    header: (
      <button
        type="button"
        class="sort"
        title={explanationOf(table, name)}
        onClick={() => showRows({ sort: nextSort(name, sort) })}
      >
        {headerOf(name)}
      </button>
    ),
    cell: (row) => cell(row, name),
  });

  return (
    <>
      <Table label={table.name} columns={rows.columns.map(column)} rows={rows.rows} />
      {opened && (
        <Dialog title={opened.subject} onClose={() => setOpened(null)}>
          <FigureView job={job} {...opened} />
        </Dialog>
      )}
    </>
  );
}

function directionOf(name: string, sort: string): Column<Row>["sorted"] {
  if (sort === name) return "ascending";
  return sort === `-${name}` ? "descending" : undefined;
}

/** A header goes from upwards to downwards, and then back to the table's own order. */
function nextSort(name: string, sort: string): string {
  if (sort === name) return `-${name}`;
  return sort === `-${name}` ? "" : name;
}
