import { call } from "./api.js";
import { attempt, download, el, outlet, quiet, row, select, show, table, words } from "./dom.js";
import { figureView } from "./figures.js";

/** @import { Schemas } from "./api.js" */

const pageRows = 15;

/** The columns that can be searched, if a table has them. */
const searchable = ["probe", "island", "gene", "sample", "name", "method"];

/**
 * Returns a row's cells by the names that filters know them by.
 * @param {Record<string, unknown>} item
 * @returns {{column: string, label: string, value: unknown}[]}
 */
const cellsOf = (item) => Object.entries(item).flatMap(([key, value]) => value !== null && typeof value === "object"
  ? Object.entries(value).map(([name, inner]) => ({ column: `${key}.${name}`, label: name, value: inner }))
  : [{ column: key, label: words(key), value }]);

/**
 * @param {string} title
 * @param {HTMLElement} content
 */
function openDialog(title, content) {
  const dialog = el("dialog", { ariaLabel: title }, el("h2", {}, title), content);
  dialog.onclose = () => dialog.remove();
  dialog.append(row(el("button", { onclick: () => dialog.close(), autofocus: true }, "Close")));
  document.querySelector("main")?.append(dialog);
  dialog.showModal();
}

/**
 * @param {Schemas["Job"]} job
 * @param {Schemas["Method"]} method
 * @param {Schemas["MethodTable"]} about
 * @param {AbortSignal} signal
 */
function tableView(job, method, about, signal) {
  const { url } = job.tables[about.name];
  const state = { sort: "", offset: 0, loads: 0 };
  const [place, count, outcome, files] = [el("div"), el("span", { role: "status", className: "quiet" }), outlet(), el("span")];
  const [search, within] = [el("input", { type: "search", placeholder: "Search", ariaLabel: "Search" }), select([], { ariaLabel: "Column to search" })];
  /** @param {Partial<typeof state>} change */
  const update = (change) => attempt(outcome, () => load(Object.assign(state, change)));
  const previous = el("button", { onclick: () => update({ offset: state.offset - pageRows }) }, "Previous");
  const next = el("button", { onclick: () => update({ offset: state.offset + pageRows }) }, "Next");
  search.oninput = within.onchange = () => update({ offset: 0 });

  /** @param {ReturnType<typeof cellsOf>[number]} cell */
  const header = ({ column, label }) => el("th", { ariaSort: { [column]: "ascending", [`-${column}`]: "descending" }[state.sort] ?? null },
    el("button", {
      className: "plain",
      onclick: async () => {
        await update({ sort: state.sort === column ? `-${column}` : column, offset: 0 });
        /** @type {HTMLElement | null} */ (place.querySelector("th[aria-sort] button"))?.focus();
      },
    }, label));
  /** @param {ReturnType<typeof cellsOf>[number]} cell */
  const content = ({ column, value }) => {
    const figure = method.figures.find((f) => f.subject === column && ["probe", "island"].includes(column));
    if (!figure || typeof value !== "string") return show(value);
    return el("button", { className: "plain locus", onclick: () => openDialog(value, figureView(job, figure, value, signal)) }, value);
  };

  /** @param {typeof state} wanted */
  async function load({ sort, offset }) {
    const query = new URLSearchParams({ limit: String(pageRows), offset: String(offset), ...(sort && { sort }) });
    if (search.value.trim() !== "") query.set("filter", `${within.value}~${search.value}`);
    const mine = ++state.loads;
    /** @type {Schemas["TablePage"]} */
    const page = await call(`${url}?${query}`, { signal });
    if (mine !== state.loads) return;

    const rows = page.items.map(cellsOf);
    if (mine === 1) {
      const columns = (rows[0] ?? []).map((cell) => cell.column);
      within.append(...select(searchable.filter((column) => columns.includes(column))).options);
      search.hidden = within.hidden = within.length === 0;
      files.append(...["tsv", "csv", ...(columns.includes("chrom") ? ["bed"] : [])].flatMap((format) =>
        [download(`Whole table as ${format.toUpperCase()}`, `${url}?format=${format}`, `${about.name}.${format}`, outcome, signal), " "]));
    }
    place.replaceChildren(rows.length > 0 ? table(rows[0].map(header), rows.map((cells) => cells.map(content))) : "");
    count.textContent = page.total > 0 ? `${offset + 1}–${offset + rows.length} of ${page.total}` : "No rows.";
    [previous.disabled, next.disabled] = [offset === 0, page.next === null];
    outcome.replaceChildren();
  }
  void update({});
  return el("div", {}, quiet(about.description), row(search, within), place, row(previous, next, count), row(files), outcome);
}

/**
 * @param {Schemas["Job"]} job
 * @param {Schemas["Method"]} method
 * @param {AbortSignal} signal
 */
export function tablesView(job, method, signal) {
  const names = method.tables.map((t) => t.name);
  const chooser = select(names, { ariaLabel: "Table", value: names.includes("loci") ? "loci" : names[0] });
  const place = el("div");
  const choose = () => place.replaceChildren(tableView(job, method, method.tables[chooser.selectedIndex], signal));
  chooser.onchange = choose;
  choose();
  return el("div", {}, row(chooser), place);
}
