// What the user has entered on the upload screen, and the form that is made of it.

import type { FileRole, Identification } from "../api/types";
import { baseName, type Source } from "./sources";

/** A workbook can hold both the data and the sample sheet. A file whose role is unknown is left out. */
export type Role = FileRole | "data+samples";

/** What a sample sheet would say of a scan. */
export interface ScanLabels {
  sample: string;
  class: string;
  /** The channel that Cy5 carried. */
  cy5: string;
}

export interface DraftFile {
  source: Source;
  bytes: number;
  /** What the server took the file for. It is missing until the server has answered. */
  identity?: Identification;
  role: Role;
  labels: ScanLabels;
}

export interface Draft {
  files: DraftFile[];
  /** The fields of the upload, by their names in the API. */
  options: Record<string, string>;
}

function newFile(source: Source): DraftFile {
  return { source, bytes: 0, role: "unknown", labels: { sample: "", class: "", cy5: "" } };
}

/** Suggests a scan's sample. NimbleGen writes a file for each dye, and the two must get the same name. */
function suggestedSample(path: string, format: string): string {
  const stem = baseName(path).replace(/([._](gpr|txt|tsv|csv|pair|xys|gz))+$/i, "");
  return format.startsWith("nimblegen") ? stem.replace(/[-_. ](532|635|cy3|cy5)(nm)?$/i, "") : stem;
}

/** Fills in what a file's content shows, and keeps what the user has already said of it. */
export function identified(file: DraftFile, identity: Identification): DraftFile {
  const role = file.role === "unknown" ? identity.role : file.role;
  const sample = file.labels.sample || suggestedSample(file.source.path, identity.format);
  return { ...file, identity, role, labels: { ...file.labels, sample } };
}

/** Adds files in the order of their paths. One that is added again replaces the old one, and keeps its labels. */
export function withFiles(files: DraftFile[], sources: Source[]): DraftFile[] {
  const kept = new Set(files);
  const added = sources.map((source) => {
    const old = earlierVersion([...kept], source.path);
    if (!old) return newFile(source);
    kept.delete(old);
    return { ...old, source: { ...source, path: old.source.path }, identity: undefined };
  });
  const collator = new Intl.Collator("en", { numeric: true });
  return [...kept, ...added].sort((a, b) => collator.compare(a.source.path, b.source.path));
}

/** A file that came in a folder may come again by itself, or the other way round. */
function earlierVersion(files: DraftFile[], path: string): DraftFile | undefined {
  const exact = files.find((file) => file.source.path === path);
  const namesakes = files.filter(({ source }) => baseName(source.path) === path || source.path === baseName(path));
  return exact ?? (namesakes.length === 1 ? namesakes[0] : undefined);
}

/** Returns the parts of the form that a file is sent as. */
export function partsOf(file: DraftFile): string[] {
  return file.role === "unknown" ? [] : file.role.split("+");
}

/** Returns the scans that the user must label, because no sample sheet does. */
export function looseScans({ files }: Draft): DraftFile[] {
  if (files.some((file) => partsOf(file).includes("samples"))) return [];
  return files.filter((file) => file.role === "data" && file.identity?.is_scan);
}

/** Says what keeps the draft from being checked, if anything does. */
export function obstacle(draft: Draft): string | undefined {
  if (draft.files.some((file) => !file.identity)) return "Looking at the files…";
  if (!draft.files.some((file) => partsOf(file).includes("data"))) return "Add at least one file of data.";
  const scans = looseScans(draft);
  if (scans.some((scan) => scan.labels.sample.trim() === "")) return "Give every scan a sample.";
  if (scans.some((scan) => !scan.labels.cy5)) return "Say what Cy5 carried on every scan.";
  return undefined;
}

/** The server knows a file by its name alone, so namesakes from different folders are told apart. */
function sentName(draft: Draft, { source }: DraftFile): string {
  const name = baseName(source.path);
  const namesakes = draft.files.filter((file) => baseName(file.source.path) === name);
  return namesakes.length > 1 ? source.path.replaceAll("/", "_") : name;
}

/** Writes the grid of scans as the sample sheet that it stands for. */
function sheetOfScans(draft: Draft): Blob {
  const rows = looseScans(draft).map((scan) => {
    const { labels } = scan;
    return [sentName(draft, scan), labels.sample, labels.class, labels.cy5];
  });
  const quote = (cell: string) => `"${cell.trim().replaceAll('"', '""')}"`;
  const lines = [["file", "sample", "class", "cy5"], ...rows].map((row) => `${row.map(quote).join(",")}\n`);
  return new Blob(lines);
}

/** Makes the form of an upload, given the content of each file that is sent. */
export function formOf(draft: Draft, contents: Map<DraftFile, File>): FormData {
  const form = new FormData();
  for (const [name, value] of Object.entries(draft.options)) {
    if (value !== "") form.append(name, value);
  }
  if (looseScans(draft).length > 0) form.append("samples", sheetOfScans(draft), "The grid of scans");
  for (const [file, content] of contents) {
    for (const part of partsOf(file)) form.append(part, content, sentName(draft, file));
  }
  return form;
}
