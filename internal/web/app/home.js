import { call } from "./api.js";
import { action, el, outlet, quiet, row, table, when } from "./dom.js";
import { uploadForm } from "./upload.js";

/** @import { Schemas } from "./api.js" */

/**
 * A table that grows by a page of a list at a time.
 * @template Item
 * @param {string} path
 * @param {string[]} headers
 * @param {(item: Item) => (Node | string)[]} cells
 * @param {AbortSignal} signal
 */
export async function list(path, headers, cells, signal) {
  const place = el("div");
  /** @type {Item[]} */
  const items = [];
  /** @param {string} from */
  const extend = async (from) => {
    /** @type {{items: Item[], next: string | null}} */
    const { items: more, next } = await call(from, { signal });
    items.push(...more);
    place.replaceChildren(items.length > 0 ? table(headers, items.map(cells)) : quiet("None yet."));
    if (next) place.append(row(action("Show older ones", place, () => extend(next))));
  };
  await extend(path);
  return place;
}

function examples() {
  const outcome = outlet();
  /** @param {Schemas["ExampleRequest"]["kind"]} kind */
  const load = async (kind) => {
    /** @type {Schemas["Experiment"]} */
    const experiment = await call("/v1/examples", { method: "POST", body: { kind } });
    location.hash = `#/experiments/${experiment.id}`;
  };
  return el("div", {},
    row("No data at hand? Load a simulated example:",
      action("for MLDA", outcome, () => load("digestion")),
      action("for quantile regression", outcome, () => load("islands"))),
    outcome);
}

/**
 * @param {boolean} mayWrite
 * @param {AbortSignal} signal
 */
export async function homePage(mayWrite, signal) {
  /** @param {Schemas["Experiment"]} e */
  const cells = (e) => [el("a", { href: `#/experiments/${e.id}` }, e.name), String(e.samples.length), String(e.probe_count), when(e.created_at)];
  return [
    el("h1", {}, "Experiments"),
    ...(mayWrite ? [el("h2", {}, "Upload"), uploadForm(signal), examples(), el("h2", {}, "Stored")] : []),
    await list("/v1/experiments?limit=20", ["name", "samples", "probes", "uploaded"], cells, signal),
  ];
}
