import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { Job } from "../api/types";
import { classesOf } from "../experiment/sheet";
import { Download } from "../ui/Button";
import { Select } from "../ui/Field";
import { count } from "../ui/format";
import { type Rows, splitName } from "./rows";
import { rowsPath, type View } from "./view";

interface Props {
  job: Job;
  url: string;
  view: View;
  rows: Rows;
}

/** Downloads of the rows that pass the filters, from every page and in the order shown. */
export function TableDownloads({ job, url, view, rows }: Props): VNode {
  const names = rows.columns.map((column) => column.name);
  const hasCoordinates = names.includes("chrom");
  const samples = job.provenance.samples.filter((sample) => names.includes(`samples.${sample.name}`));
  const tracks = [
    ...classesOf(samples).map((name) => ({ value: `class.${name}`, label: `Mean of ${name}` })),
    ...samples.map(({ name }) => ({ value: `sample.${name}`, label: name })),
  ];
  const [track, setTrack] = useState(tracks[0]?.value ?? "");
  const [leftOut, setLeftOut] = useState(0);
  const { group, member = "" } = splitName(track);

  const button = (format: string, text: string, more: Record<string, string> = {}) => (
    <Download
      path={rowsPath(url, view, { format, ...more })}
      name={`table.${format}`}
      isOff={rows.total === 0}
      onSaved={(reply) => setLeftOut(Number(reply.header("X-Rows-Left-Out")))}
    >
      {text}
    </Download>
  );
  return (
    <div class="row">
      <span class="quiet">Download {count(rows.total, "row")} as</span>
      {button("tsv", "TSV")}
      {button("csv", "CSV")}
      {hasCoordinates && button("bed", "BED")}
      {hasCoordinates && tracks.length > 0 && (
        <>
          {button("bedgraph", "bedGraph", { [group]: member })}
          <Select aria-label="Values of the bedGraph" choices={tracks} value={track} onChange={setTrack} />
        </>
      )}
      {leftOut > 0 && (
        <p class="notice warning" role="status">
          The last download left out {count(leftOut, "row")} without coordinates or without a value.
        </p>
      )}
    </div>
  );
}
