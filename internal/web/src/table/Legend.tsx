import type { VNode } from "preact";
import type { MethodTable, TableColumn } from "../api/types";
import { words } from "../ui/format";
import { explanationOf, splitName } from "./rows";

/** Explains a table's columns. The headers do so too, but only to a mouse. */
export function Legend({ table, columns }: { table: MethodTable; columns: TableColumn[] }): VNode | null {
  const groups = new Set(columns.map((column) => splitName(column.name).group));
  const explained = [...groups].filter((group) => explanationOf(table, group));
  if (explained.length === 0) return null;
  return (
    <details>
      <summary>What the columns mean</summary>
      <dl class="legend">
        {explained.map((group) => (
          <div key={group}>
            <dt>{words(group)}</dt>
            <dd>{explanationOf(table, group)}</dd>
          </div>
        ))}
      </dl>
    </details>
  );
}
