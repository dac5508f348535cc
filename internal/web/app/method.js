import { call } from "./api.js";
import { action, el, field, outlet, quiet, row, select, words } from "./dom.js";

/** @import { Schemas } from "./api.js" */

/** These are shown at once, and the other parameters on request. */
const mainParams = ["baseline", "case", "exclude", "tau", "fdr", "methylated", "unmethylated"];

/** @param {Schemas["Experiment"]} experiment */
const classesOf = (experiment) => ["", ...new Set(experiment.samples.flatMap((sample) => sample.class ?? []))];

/**
 * @param {Schemas["MethodParam"]} param
 * @param {Schemas["Experiment"]} experiment
 */
function controlFor({ name, type, choices, default: value }, experiment) {
  if (name === "baseline" || name === "case") return select(classesOf(experiment), { name, className: "classes" });
  if (choices) return select(["", ...choices], { name });
  if (type === "boolean") return el("input", { name, type: "checkbox", checked: value === true });
  if (type === "number" || type === "integer") return el("input", { name, type: "number", step: "any", placeholder: value === null ? "" : String(value) });
  return el("input", { name, placeholder: Array.isArray(value) && value.length > 0 ? value.join(", ") : "separated by commas" });
}

/**
 * Returns null, which stands for the default, for a control that is left empty.
 * @param {Schemas["MethodParam"]} param
 * @param {HTMLInputElement | HTMLSelectElement} control
 */
function entered({ type }, control) {
  if (type === "boolean") return "checked" in control && control.checked;
  if (control.value.trim() === "") return null;
  const items = control.value.split(",").map((item) => item.trim()).filter((item) => item !== "");
  if (type === "list") return items;
  if (type === "numbers") return items.map(Number);
  return type === "string" ? control.value : Number(control.value);
}

/**
 * A form for any of the methods, built from their descriptions.
 * @param {Schemas["Experiment"]} experiment
 * @param {Schemas["Method"][]} methods
 */
export function methodForm(experiment, methods) {
  const suited = experiment.kind === "digested_undigested" ? "mlda" : experiment.island_count > 0 ? "quantile" : "sam";
  const chooser = select(methods.map((method) => method.name), { value: suited, name: "method" });
  const [details, outcome] = [el("div"), outlet()];
  /** @type {Promise<unknown>} */
  let saving = Promise.resolve();

  const build = () => {
    const method = methods[chooser.selectedIndex];
    const controls = method.params.map((param) => ({ param, control: controlFor(param, experiment) }));
    /** @param {boolean} isMain */
    const fields = (isMain) => el("div", { className: "fields" }, ...controls
      .filter(({ param }) => mainParams.includes(param.name) === isMain)
      .map(({ param, control }) => field(words(param.name), control, param.description)));
    const start = async () => {
      await saving;
      const params = Object.fromEntries(controls.map(({ param, control }) => [param.name, entered(param, control)]));
      /** @type {Schemas["Job"]} */
      const job = await call(`/v1/experiments/${experiment.id}/jobs`, { method: "POST", body: { method: method.name, params } });
      location.hash = `#/jobs/${job.id}`;
    };
    details.replaceChildren(quiet(method.description), fields(true),
      el("details", {}, el("summary", {}, "More parameters"), fields(false)), row(action("Start", outcome, start, "primary")));
    outcome.replaceChildren();
  };
  chooser.onchange = build;
  build();

  return {
    element: el("form", {}, el("div", { className: "fields" }, field("method", chooser)), details, outcome),
    /** @param {Promise<Schemas["Experiment"]>} change */
    relabel(change) {
      saving = Promise.all([saving.catch(() => null), change]).then(([, changed]) => {
        experiment = changed;
        for (const menu of details.querySelectorAll(/** @type {"select"} */ ("select.classes"))) {
          const { value } = menu;
          menu.replaceChildren(...select(classesOf(changed)).options);
          menu.value = value;
        }
      });
    },
  };
}
