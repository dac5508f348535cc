// The view of a result table. The address holds it, so that it can be reloaded, kept and sent on.

import { changeView } from "../state/address";

export const pageRows = 20;

export interface View {
  search: string;
  /** Each is a column, an operator and a value, as the API takes them. */
  filters: string[];
  /** A column, after - if it is sorted downwards. */
  sort: string;
  /** Counted from 1. */
  page: number;
}

export function viewOf(query: URLSearchParams): View {
  const page = Number(query.get("page"));
  return {
    search: query.get("search") ?? "",
    filters: query.getAll("filter"),
    sort: query.get("sort") ?? "",
    page: Number.isInteger(page) && page > 1 ? page : 1,
  };
}

export function showTable(table: string): void {
  changeView({ table, search: "", filter: [], sort: "", page: "" });
}

/** Changes which rows are shown or their order, and goes back to the first page. */
export function showRows(change: { search?: string; filter?: string[]; sort?: string }): void {
  changeView({ ...change, page: "" });
}

export function showPage(page: number): void {
  changeView({ page: page > 1 ? String(page) : "" });
}

/** Returns the address of a view's rows. Pages and downloads both start from it, and so cannot differ. */
export function rowsPath(tableURL: string, view: View, more: Record<string, string>): string {
  const query = new URLSearchParams(more);
  if (view.search.trim() !== "") query.set("search", view.search.trim());
  if (view.sort !== "") query.set("sort", view.sort);
  for (const filter of view.filters) query.append("filter", filter);
  return `${tableURL}?${query}`;
}
