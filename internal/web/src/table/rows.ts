import { pause, read } from "../api/retry";
import type { MethodTable, TableColumn, TablePage } from "../api/types";
import { words } from "../ui/format";

/** A row's values by the names that filters know them by, such as samples.A2780. */
export type Row = Map<string, unknown>;

export interface Rows {
  columns: TableColumn[];
  rows: Row[];
  /** How many rows come before these, and how many pass the filters in all. */
  offset: number;
  total: number;
}

/** How long a search waits for the next letter. */
const typingPauseMs = 150;

function flatten(item: TablePage["items"][number]): Row {
  const row: Row = new Map();
  for (const [name, value] of Object.entries(item)) {
    if (value === null || typeof value !== "object") row.set(name, value);
    else for (const [member, inner] of Object.entries(value)) row.set(`${name}.${member}`, inner);
  }
  return row;
}

export async function loadRows(path: string, signal: AbortSignal): Promise<Rows> {
  const query = new URL(path, location.href).searchParams;
  if (query.has("search")) await pause(typingPauseMs);
  const page = await read<TablePage>(path, signal);
  return {
    columns: page.columns ?? [],
    rows: page.items.map(flatten),
    offset: Number(query.get("offset")),
    total: page.total,
  };
}

/** Splits a name such as samples.A2780. A column outside any group is its own group, and has no member. */
export function splitName(name: string): { group: string; member?: string } {
  const dot = name.indexOf(".");
  return dot < 0 ? { group: name } : { group: name.slice(0, dot), member: name.slice(dot + 1) };
}

/** A sample's name is the user's text, and stays as it is. */
export function headerOf(name: string): string {
  return splitName(name).member ?? words(name);
}

export function explanationOf(table: MethodTable, name: string): string | undefined {
  const { group } = splitName(name);
  return table.columns?.find((column) => column.name === group)?.description;
}
