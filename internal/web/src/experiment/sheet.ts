// The samples of an experiment, seen as the rows and columns of its sample sheet.

import type { Sample, SampleUpdate } from "../api/types";

/** The text that the user has put in one cell. */
export interface Edit {
  sample: string;
  column: string;
  text: string;
}

/** The sheet has its own use for these names, so no other column may have one. */
export const reservedColumns = ["sample", "class", "external_id", "exclude", "excluded"];

export function cellOf(sample: Sample, column: string): string {
  if (column === "class" || column === "external_id") return sample[column] ?? "";
  return Object.hasOwn(sample.metadata, column) ? (sample.metadata[column] ?? "") : "";
}

function withCell(sample: Sample, { column, text }: Edit): Sample {
  const value = text.trim();
  if (column === "class" || column === "external_id") return { ...sample, [column]: value || null };
  const cells = Object.entries({ ...sample.metadata, [column]: value });
  return { ...sample, metadata: Object.fromEntries(cells.filter(([, cell]) => cell !== "")) };
}

export function withEdits(samples: Sample[], edits: Edit[]): Sample[] {
  return samples.map((sample) => edits.filter((edit) => edit.sample === sample.name).reduce(withCell, sample));
}

/** Returns what the API needs to make the edits. It leaves out the fields that they do not touch. */
export function updatesOf(samples: Sample[], edits: Edit[]): SampleUpdate[] {
  return withEdits(samples, edits).flatMap((sample) => {
    const columns = edits.filter((edit) => edit.sample === sample.name).map((edit) => edit.column);
    if (columns.length === 0) return [];
    const update: SampleUpdate = { name: sample.name };
    for (const column of columns) {
      if (column === "class") update.class = sample.class;
      else if (column === "external_id") update.external_id = sample.external_id;
      else update.metadata = sample.metadata;
    }
    return update;
  });
}

/** Lists the sheet's columns other than its own. */
export function metadataColumns(samples: Sample[]): string[] {
  return [...new Set(samples.flatMap((sample) => Object.keys(sample.metadata)))].sort();
}

export function classesOf(samples: Sample[]): string[] {
  return [...new Set(samples.flatMap((sample) => sample.class ?? []))];
}

/** Says how many samples each class has, as in "3 normal, 4 tumour". */
export function classSizes(samples: Sample[]): string {
  const size = (name: string) => samples.filter((sample) => sample.class === name).length;
  return classesOf(samples)
    .map((name) => `${size(name)} ${name}`)
    .join(", ");
}

/** Reports whether two lists hold the same samples, with the same classes and other columns. */
export function areSame(some: Sample[], others: Sample[]): boolean {
  const spelled = (samples: Sample[]) =>
    samples.map((s) => JSON.stringify([s.name, s.class, s.arrays, s.metadata])).sort();
  return spelled(some).join() === spelled(others).join();
}
