import { fileURL } from "./api.js";

/** @typedef {Node | string} Child */

/**
 * Makes an element. Strings become text, and never markup.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} [properties]
 * @param {Child[]} children
 */
export function el(tag, properties = {}, ...children) {
  const element = document.createElement(tag);
  Object.assign(element, properties);
  element.append(...children);
  return element;
}

/** @param {Child[]} children */
export const row = (...children) => el("div", { className: "row" }, ...children);

/** @param {string} text */
export const quiet = (text) => el("p", { className: "quiet" }, text);

/** @param {string[]} texts */
export const warnings = (texts) => el("div", {}, ...texts.map((text) => el("p", { className: "warning" }, text)));

/** @param {string} name */
export const words = (name) => name.replaceAll("_", " ");

/** @param {string} time */
export const when = (time) => new Date(time).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });

/**
 * Writes a value for reading.
 * @param {unknown} value
 * @returns {string}
 */
export function show(value) {
  if (value === null || value === undefined) return "–";
  if (typeof value === "number") return String(Number.isInteger(value) ? value : Number(value.toPrecision(3)));
  if (typeof value === "boolean") return value ? "yes" : "no";
  if (Array.isArray(value)) return value.map(show).join(", ") || "none";
  if (typeof value === "object") return Object.entries(value).map(([key, v]) => `${words(key)} ${show(v)}`).join(", ");
  return String(value);
}

/**
 * @param {string} name
 * @param {HTMLElement} control
 * @param {string} [help]
 */
export const field = (name, control, help = "") =>
  el("label", { className: "field" }, el("span", {}, name), control, el("small", {}, help));

/**
 * @param {string[]} choices
 * @param {Partial<HTMLSelectElement>} [properties]
 */
export function select(choices, properties = {}) {
  const menu = el("select", {}, ...choices.map((value) => el("option", { value }, value)));
  Object.assign(menu, properties); // A value can be set only once its option is there.
  return menu;
}

/**
 * @param {(HTMLTableCellElement | string)[]} headers
 * @param {Child[][]} rows
 */
export function table(headers, rows) {
  const head = el("tr", {}, ...headers.map((h) => (typeof h === "string" ? el("th", {}, h) : h)));
  const body = rows.map((cells) => el("tr", {}, ...cells.map((cell) => el("td", {}, cell))));
  return el("div", { className: "scroll", tabIndex: 0 }, el("table", {}, el("thead", {}, head), el("tbody", {}, ...body)));
}

/** A place for the outcome of some work, which screen readers announce. */
export const outlet = () => el("div", { ariaLive: "polite" });

/**
 * Runs work, and shows in a place why it failed.
 * @param {HTMLElement} place
 * @param {() => Promise<unknown>} work
 */
export async function attempt(place, work) {
  try {
    await work();
  } catch (error) {
    if (error instanceof Error && error.name !== "AbortError") {
      place.replaceChildren(el("p", { className: "problem", role: "alert" }, error.message));
    }
  }
}

/**
 * A button that cannot be pressed again while its work goes on.
 * @param {string} label
 * @param {HTMLElement} place for any failure
 * @param {() => Promise<unknown>} work
 * @param {string} [className]
 */
export function action(label, place, work, className = "") {
  const button = el("button", { className }, label);
  button.onclick = async (event) => {
    event.preventDefault();
    if (button.ariaBusy === "true" || button.form?.reportValidity() === false) return;
    button.ariaBusy = "true";
    await attempt(place, work);
    button.ariaBusy = "false";
  };
  return button;
}

/**
 * @param {string} label
 * @param {string} path
 * @param {string} name of the file
 * @param {HTMLElement} place for any failure
 * @param {AbortSignal} signal
 */
export const download = (label, path, name, place, signal) =>
  action(label, place, async () => el("a", { href: await fileURL(path, signal), download: name }).click());
