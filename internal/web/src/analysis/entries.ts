// What the user has entered for a method's parameters, and the values that are made of it.

import type { Experiment, Job, Method, MethodParam } from "../api/types";
import { exact } from "../ui/format";

/** A control's content: its text, its tick, or the items that are picked. A missing entry stands for the default. */
export type Entry = string | boolean | string[];
export type Entries = Record<string, Entry | undefined>;

type Need = NonNullable<Method["needs"]>[number];

const needs: Record<Need, { what: string; isMet: (experiment: Experiment) => boolean }> = {
  digestion: { what: "digested and undigested channels", isMet: ({ kind }) => kind === "digested_undigested" },
  islands: { what: "islands", isMet: (experiment) => experiment.island_count > 0 },
  controls: { what: "controls", isMet: (experiment) => experiment.control_count > 0 },
};

/** Lists what a method needs and the experiment lacks. */
export function unmetNeeds(method: Method, experiment: Experiment): string[] {
  const unmet = (method.needs ?? []).filter((need) => !needs[need].isMet(experiment));
  return unmet.map((need) => needs[need].what);
}

export function isPickedFromList(param: MethodParam): boolean {
  return param.picks === "samples" || param.picks === "columns";
}

/** Splits a list that was typed with commas, or pasted as a column or a row. */
export function splitList(text: string): string[] {
  return text
    .split(/[\n\t,;]/)
    .map((item) => item.trim())
    .filter((item) => item !== "");
}

/** Text that is no number is sent as it is, so that the server refuses it and no default is used in silence. */
function asNumber(text: string): number | string {
  return Number.isFinite(Number(text)) ? Number(text) : text;
}

function paramValue(param: MethodParam, entry: Entry | undefined): unknown {
  if (typeof entry !== "string") return entry ?? null;
  if (entry.trim() === "") return null;
  switch (param.type) {
    case "list":
      return splitList(entry);
    case "numbers":
      return splitList(entry.replaceAll(" ", ",")).map(asNumber);
    case "number":
    case "integer":
      return asNumber(entry);
    case "boolean":
      return entry === "yes";
    case "string":
      return entry;
  }
}

export function paramsOf(method: Method, entries: Entries): Record<string, unknown> {
  return Object.fromEntries(method.params.map((param) => [param.name, paramValue(param, entries[param.name])]));
}

export function isDefault(param: MethodParam, value: unknown): boolean {
  return JSON.stringify(value ?? null) === JSON.stringify(param.default);
}

function entryOf(param: MethodParam, value: unknown): Entry | undefined {
  if (value === null || value === undefined || isDefault(param, value)) return undefined;
  if (typeof value === "boolean") return param.default === null ? exact(value) : value;
  if (!Array.isArray(value)) return String(value);
  if (isPickedFromList(param)) return value.map(String);
  return value.join(param.picks === "names" ? "\n" : ", ");
}

/** Returns the entries that would post a job again. */
export function entriesOf(method: Method, job: Job): Entries {
  return Object.fromEntries(method.params.map((param) => [param.name, entryOf(param, job.params[param.name])]));
}

/** What was picked from the experiment means the same to every method. A number need not, so it is not carried over. */
export function carriedOver(entries: Entries, methods: Method[]): Entries {
  const picked = methods.flatMap((method) => method.params).filter((param) => param.picks);
  return Object.fromEntries(picked.map((param) => [param.name, entries[param.name]]));
}
