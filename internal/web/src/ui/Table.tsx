import type { ComponentChildren, VNode } from "preact";

export interface Column<Row> {
  /** Unique in its table. It is the header, unless there is one. */
  name: string;
  header?: ComponentChildren;
  cell: (row: Row, index: number) => ComponentChildren;
  /** Numbers are set to the right, and prose wraps. */
  kind?: "number" | "prose";
  sorted?: "ascending" | "descending";
}

interface Props<Row> {
  label: string;
  columns: Column<Row>[];
  rows: readonly Row[];
  /** Rows are told apart by their position unless it is given. */
  keyOf?: (row: Row) => string;
}

export function Table<Row>({ label, columns, rows, keyOf }: Props<Row>): VNode {
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: The keyboard can scroll only what it can focus.
    <div class="scroll" tabIndex={0}>
      <table aria-label={label}>
        <thead>
          <tr>
            {columns.map((column) => (
              <th key={column.name} scope="col" class={column.kind} aria-sort={column.sorted}>
                {column.header ?? column.name}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map((row, index) => (
            <tr key={keyOf?.(row) ?? index}>
              {columns.map((column) => (
                <td key={column.name} class={column.kind}>
                  {column.cell(row, index)}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}
