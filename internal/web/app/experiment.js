import { call, methods } from "./api.js";
import { action, attempt, download, el, outlet, quiet, row, show, table, warnings, when } from "./dom.js";
import { list } from "./home.js";
import { methodForm } from "./method.js";
import { describe } from "./upload.js";

/** @import { Schemas } from "./api.js" */

/**
 * Each change of a class is saved at once, so that no job starts on classes other than those shown.
 * @param {Schemas["Experiment"]} experiment
 * @param {boolean} mayWrite
 * @param {(saving: Promise<Schemas["Experiment"]>) => void} changed
 */
function samplesView(experiment, mayWrite, changed) {
  const outcome = outlet();
  const rows = experiment.samples.map((sample) => {
    const input = el("input", { value: sample.class ?? "", disabled: !mayWrite, ariaLabel: `Class of ${sample.name}`, size: 14 });
    input.onchange = () => attempt(outcome, async () => {
      /** @type {Promise<Schemas["Experiment"]>} */
      const saving = call(`/v1/experiments/${experiment.id}`, { method: "PATCH", body: { samples: [{ name: sample.name, class: input.value }] } });
      changed(saving);
      await saving;
      outcome.replaceChildren(quiet(`Saved the class of ${sample.name}.`));
    });
    return [sample.name, input, sample.arrays.join(", "), Object.entries(sample.metadata).map((pair) => pair.join(": ")).join("; ")];
  });
  return el("div", {}, table(["sample", "class", "arrays", ""], rows), outcome);
}

/**
 * @param {string} path
 * @param {AbortSignal} signal
 */
function qcView(path, signal) {
  const place = outlet();
  place.append(quiet("Checking the arrays…"));
  void attempt(place, async () => {
    /** @type {Schemas["QC"]} */
    const qc = await call(`${path}/qc`, { signal });
    const rows = qc.arrays.map((a) => [`${a.sample}.${a.array}`, ...[a.good, a.weak, a.missing, a.saturated, a.log_ratio.p50, a.partner_correlation].map(show)]);
    place.replaceChildren(warnings(qc.warnings), el("details", {},
      el("summary", {}, qc.warnings.length > 0 ? "Quality of the arrays" : "Quality of the arrays: no warnings"),
      table(["array", "good", "weak", "missing", "saturated", "median log ratio", "correlation with partner"], rows)));
  });
  return place;
}

/**
 * @param {string} id
 * @param {boolean} mayWrite
 * @param {AbortSignal} signal
 */
export async function experimentPage(id, mayWrite, signal) {
  const path = `/v1/experiments/${id}`;
  /** @type {Schemas["Experiment"]} */
  const experiment = await call(path, { signal });
  const form = methodForm(experiment, await methods());
  /** @param {Schemas["Job"]} job */
  const cells = (job) => [el("a", { href: `#/jobs/${job.id}` }, job.method), job.state, show(job.summary.loci), when(job.created_at)];

  const outcome = outlet();
  const remove = action("Delete", outcome, async () => {
    if (!confirm(`Delete ${experiment.name} with all its results? This cannot be undone.`)) return;
    await call(path, { method: "DELETE" });
    location.hash = "#/";
  });
  return [
    el("h1", {}, experiment.name),
    quiet(describe(experiment)),
    warnings(experiment.warnings),
    qcView(path, signal),
    el("h2", {}, "Samples"),
    samplesView(experiment, mayWrite, form.relabel),
    ...(mayWrite ? [el("h2", {}, "Analyse"), form.element] : []),
    el("h2", {}, "Jobs"),
    await list(`/v1/jobs?limit=20&experiment_id=${id}`, ["method", "state", "loci", "started"], cells, signal),
    el("h2", {}, "The data"),
    row(download("Table", `${path}/data`, "data.tsv", outcome, signal), download("Sample sheet", `${path}/samples`, "samples.tsv", outcome, signal), mayWrite ? remove : ""),
    outcome,
  ];
}
