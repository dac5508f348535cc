import { call } from "./api.js";
import { action, el, field, outlet, quiet, row, select, show, table, warnings } from "./dom.js";

/** @import { Schemas } from "./api.js" */

/** What a file's name suggests that it holds. The user can choose otherwise. */
const roles = { samples: /^samples?\b|sample.?sheet|targets|sdrf/i, probes: /^probes\b/i, islands: /island|cpg(i|ext)/i, genes: /^genes\b|refflat/i };

/** @type {[name: string, help: string, choices?: string[]][]} */
const options = [
  ["name", "Defaults to the first file's."],
  ["controls", "Unmethylated controls, if no column marks them: names or patterns such as mito*."],
  ["excluded", "Blanks and other probes to leave out, listed the same way."],
  ["undigested", "The sample sheet's own word for the undigested channel."],
  ["reference", "Its own word for the reference channel."],
  ["cy5", "The channel in Cy5, for scans without a sheet.", ["digested", "undigested", "test", "reference"]],
  ["scale", "Only where the values do not show it.", ["raw", "log2"]],
  ["decimal", "Only where numbers such as 12,345 leave it open.", ["point", "comma"]],
  ["log_base", "Of log ratios. A GEO series matrix needs it.", ["2", "10", "e"]],
  ["direction", "Of log ratios, likewise.", ["test/reference", "reference/test", "undigested/digested", "digested/undigested"]],
  ["accept_low_overlap", "For an array that is not one of CpG islands.", ["true"]],
];

/** @param {{kind: string, scale: string, probe_count: number, control_count: number, island_count: number, samples: unknown[]}} e */
export function describe(e) {
  const kind = { digested_undigested: "digested and undigested intensities", test_reference: "test and reference intensities" }[e.kind] ?? "log ratios";
  return `${e.samples.length} samples and ${e.probe_count} probes, with ${e.control_count} controls and ${e.island_count} islands; ${e.scale} ${kind}.`;
}

/** @param {Schemas["Reading"]} reading */
function readingView(reading) {
  const classes = new Map(reading.samples.map((sample) => [sample.name, sample.class]));
  const rows = reading.arrays.map((a) => [
    a.sample, show(classes.get(a.sample)), a.array, `${a.file} (${a.format})`,
    Object.entries(a.columns).filter(([name]) => !/background|flag|saturated/.test(name)).map(([name, header]) => `${name}: ${header}`).join("; "),
  ]);
  return [
    el("p", {}, el("strong", {}, "Nothing is stored yet. "), `The files were read as ${describe(reading)}`),
    warnings(reading.warnings),
    table(["sample", "class", "array", "file", "columns"], rows),
  ];
}

/** @param {AbortSignal} signal */
export function uploadForm(signal) {
  /** @type {Map<File, HTMLSelectElement>} */
  const files = new Map();
  const picker = el("input", { type: "file", multiple: true, ariaLabel: "Choose files" });
  const [listed, outcome] = [el("div"), outlet()];
  const controls = options.map(([name, help, choices]) => field(name, choices ? select(["", ...choices], { name }) : el("input", { name }), help));

  const form = el("form", { oninput: () => outcome.replaceChildren() });
  const body = () => {
    const data = new FormData(form);
    for (const [file, role] of files) data.append(role.value, file);
    return data;
  };
  const check = action("Check how they are read", outcome, async () => {
    const checked = body();
    outcome.replaceChildren(quiet("Reading…"));
    /** @type {Schemas["Reading"]} */
    const reading = await call("/v1/experiments?dry_run=true", { method: "POST", body: checked, signal });
    const store = action("Store this experiment", outcome, async () => {
      /** @type {Schemas["Experiment"]} */
      const experiment = await call("/v1/experiments", { method: "POST", body: checked });
      location.hash = `#/experiments/${experiment.id}`;
    }, "primary");
    outcome.replaceChildren(...readingView(reading), row(store));
  }, "primary");

  const relist = () => {
    const rows = [...files].map(([file, role]) => [file.name, role, el("button", {
      type: "button", className: "plain", ariaLabel: `Remove ${file.name}`,
      onclick: () => {
        files.delete(file);
        relist();
        picker.focus();
      },
    }, "remove")]);
    listed.replaceChildren(...(rows.length > 0 ? [table(["file", "holds", ""], rows)] : []));
    outcome.replaceChildren();
    check.disabled = rows.length === 0;
  };
  /** @param {FileList | null | undefined} added */
  const add = (added) => {
    for (const file of added ?? []) {
      const value = Object.entries(roles).find(([, pattern]) => pattern.test(file.name))?.[0] ?? "data";
      files.set(file, select(["data", ...Object.keys(roles)], { value, ariaLabel: `What ${file.name} holds` }));
    }
    picker.value = "";
    relist();
  };
  picker.onchange = () => add(picker.files);
  const drop = el("div", {
    className: "drop",
    ondragover: (event) => event.preventDefault(),
    ondrop: (event) => {
      event.preventDefault();
      add(event.dataTransfer?.files);
    },
  }, el("p", {}, "Drop tables, GenePix or Agilent files, or a zip of them here, with the sample sheet."), picker, listed);

  relist();
  form.append(drop, el("details", {}, el("summary", {}, "Options"), el("div", { className: "fields" }, ...controls)), row(check), outcome);
  return form;
}
