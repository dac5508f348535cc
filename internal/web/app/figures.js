import { fileURL } from "./api.js";
import { attempt, download, el, outlet, quiet, row, select } from "./dom.js";

/** @import { Schemas } from "./api.js" */

/**
 * @param {Schemas["Job"]} job
 * @param {Schemas["MethodFigure"]} figure
 * @param {string} subject empty for the first or the best
 * @param {AbortSignal} signal
 */
export function figureView(job, figure, subject, signal) {
  /** @param {string} format */
  const path = (format) => `/v1/jobs/${job.id}/plots/${figure.name}.${format}?${new URLSearchParams(figure.subject && subject ? { [figure.subject]: subject } : {})}`;
  const place = outlet();
  place.append(quiet("Drawing…"));
  void attempt(place, async () => place.replaceChildren(
    el("figure", {}, el("img", { src: await fileURL(path("svg"), signal), alt: figure.title }), el("figcaption", {}, figure.caption)),
    row(...["svg", "png"].map((format) => download(format.toUpperCase(), path(format), `${figure.name}.${format}`, place, signal))),
  ));
  return place;
}

/**
 * One figure at a time, with a choice of its sample or array.
 * @param {Schemas["Job"]} job
 * @param {Schemas["Method"]} method
 * @param {AbortSignal} signal
 */
export function figuresView(job, method, signal) {
  const { samples } = job.provenance;
  /** @type {Record<string, string[]>} */
  const subjects = { sample: samples.map((s) => s.name), array: samples.flatMap((s) => s.arrays.map((array) => `${s.name}.${array}`)) };
  const chooser = select(method.figures.map((figure) => figure.title), { ariaLabel: "Figure" });
  const [choice, place] = [el("span"), el("div")];
  const choose = () => {
    const figure = method.figures[chooser.selectedIndex];
    const menu = select(subjects[figure.subject ?? ""] ?? [], { ariaLabel: figure.subject });
    const draw = () => place.replaceChildren(figureView(job, figure, menu.value, signal));
    menu.onchange = draw;
    choice.replaceChildren(menu.length > 0 ? menu : "");
    draw();
  };
  chooser.onchange = choose;
  choose();
  return el("div", {}, row(chooser, choice), place);
}
