import { call, methods } from "./api.js";
import { action, attempt, download, el, outlet, quiet, row, show, warnings, when, words } from "./dom.js";
import { figuresView } from "./figures.js";
import { tablesView } from "./tables.js";

/** @import { Schemas } from "./api.js" */

/** @param {[string, unknown][]} entries */
const facts = (entries) => el("dl", {}, ...entries.map(([name, value]) => el("div", {}, el("dt", {}, words(name)), el("dd", {}, show(value)))));

/** The summary's figures that are shown first. */
const headline = /loci$|^hyp(er|o)$|^direction$|^recommended|^samples$|^(tested_probes|fitted_islands|label_check)$/;

/**
 * @param {Schemas["Job"]} job
 * @param {AbortSignal} signal
 */
async function resultsView(job, signal) {
  const method = /** @type {Schemas["Method"]} */ ((await methods()).find((m) => m.name === job.method));
  const [path, outcome, summary] = [`/v1/jobs/${job.id}`, outlet(), Object.entries(job.summary)];
  return [
    warnings(job.warnings),
    facts(summary.filter(([name]) => headline.test(name))),
    job.params.baseline ? quiet(`${job.tables.differential ? "In the table differential" : "Here"}, hyper means more methylated in ${show(job.params.case)} than in ${show(job.params.baseline)}.`) : "",
    el("details", {}, el("summary", {}, "Parameters and other figures"), facts([...Object.entries(job.params), ...summary.filter(([name]) => !headline.test(name))])),
    row(download("Report", `${path}/report`, "report.html", outcome, signal), download("Everything as a zip", `${path}/archive`, `dmh-${job.id}.zip`, outcome, signal)),
    outcome,
    el("h2", {}, "Tables"),
    tablesView(job, method, signal),
    el("h2", {}, "Figures"),
    figuresView(job, method, signal),
  ];
}

/**
 * @param {string} id
 * @param {boolean} mayWrite
 * @param {AbortSignal} signal
 */
export async function jobPage(id, mayWrite, signal) {
  const path = `/v1/jobs/${id}`;
  /** @type {Schemas["Job"]} */
  let job = await call(path, { signal });
  /** @type {Schemas["Experiment"]} */
  const experiment = await call(`/v1/experiments/${job.experiment_id}`, { signal });

  const [place, state, bar] = [el("div"), el("span", { role: "status" }), el("progress", { ariaLabel: "Progress" })];
  place.append(bar, row(mayWrite ? action("Cancel", place, () => call(`${path}/cancel`, { method: "POST" })) : ""));
  void attempt(place, async () => {
    for (state.textContent = job.state; job.finished_at === null; state.textContent = job.state) {
      bar.value = job.progress;
      job = await call(`${path}?wait=0.5`, { signal });
    }
    if (job.error !== null) throw new Error(job.error);
    place.replaceChildren(...(job.state === "succeeded" ? await resultsView(job, signal) : []));
  });
  return [
    el("h1", {}, `${job.method} on `, el("a", { href: `#/experiments/${experiment.id}` }, experiment.name)),
    el("p", { className: "quiet" }, `${when(job.created_at)} · `, state),
    place,
  ];
}
