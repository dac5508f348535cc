import type { VNode } from "preact";
import { Button } from "../ui/Button";
import { CellInput } from "../ui/CellInput";
import { Select } from "../ui/Field";
import { Section } from "../ui/Layout";
import { type Column, Table } from "../ui/Table";
import type { DraftFile, ScanLabels } from "./draft";
import { channels, otherChannel } from "./options";
import type { Uploader } from "./uploader";

interface Props {
  scans: DraftFile[];
  uploader: Uploader;
}

/** Stands in for the sample sheet of scans that came without one. */
export function ScanGrid({ scans, uploader }: Props): VNode {
  /** Changes the labels of every scan by what the function returns for it. */
  const relabel = (changeOf: (scan: DraftFile, row: number) => Partial<ScanLabels>) => {
    const changes = scans.map((scan, row) => [scan, { labels: { ...scan.labels, ...changeOf(scan, row) } }] as const);
    uploader.change(new Map(changes));
  };
  const setSamples = (firstRow: number, texts: string[]) =>
    relabel((scan, row) => ({ sample: texts[row - firstRow] ?? scan.labels.sample }));

  // A class belongs to a sample, so it goes to all of that sample's scans.
  const setClasses = (firstRow: number, texts: string[]) => {
    const classes = new Map(texts.map((text, i) => [scans[firstRow + i]?.labels.sample, text]));
    relabel((scan) => ({ class: classes.get(scan.labels.sample) ?? scan.labels.class }));
  };
  const pairNeighbours = () =>
    relabel((_, row) => {
      const above = scans[row - 1];
      if (row % 2 === 0 || !above) return {};
      return { ...above.labels, cy5: otherChannel.get(above.labels.cy5) ?? "" };
    });
  const commonDye = channels.find((channel) => scans.every((scan) => scan.labels.cy5 === channel));
  const canPair = scans.length % 2 === 0 && scans.every((scan, row) => row % 2 === 1 || scan.labels.cy5 !== "");

  const columns: Column<DraftFile>[] = [
    { name: "Scan", cell: (scan) => scan.source.path },
    {
      name: "Sample",
      cell: ({ source, labels }, row) => (
        <CellInput
          label={`Sample of ${source.path}`}
          value={labels.sample}
          onChange={(texts) => setSamples(row, texts)}
        />
      ),
    },
    {
      name: "Class",
      cell: ({ source, labels }, row) => (
        <CellInput
          label={`Class of ${source.path}`}
          value={labels.class}
          onChange={(texts) => setClasses(row, texts)}
        />
      ),
    },
    {
      name: "Cy5 carried",
      cell: (scan) => (
        <Select
          aria-label={`Cy5 of ${scan.source.path}`}
          blank="Choose…"
          choices={channels}
          value={scan.labels.cy5}
          onChange={(channel) => relabel((other) => (other === scan ? { cy5: channel } : {}))}
        />
      ),
    },
  ];
  return (
    <Section title="Scans">
      <p class="quiet">
        There is no sample sheet, so say here what each scan is. The two scans of a dye swap have the same sample and
        opposite dyes. You can paste a column from a spreadsheet.
      </p>
      <div class="row">
        <Select
          aria-label="Cy5 on all scans"
          blank="Cy5 on all scans…"
          choices={channels.map((channel) => ({ value: channel, label: `Cy5 on all scans: ${channel}` }))}
          value={commonDye ?? ""}
          onChange={(cy5) => relabel(() => ({ cy5 }))}
        />
        <Button isOff={!canPair} onClick={pairNeighbours}>
          Pair as dye swaps
        </Button>
        <span class="quiet">Pairing gives every second scan the sample of the one above, and the opposite dye.</span>
      </div>
      <Table label="Scans" columns={columns} rows={scans} keyOf={(scan) => scan.source.path} />
    </Section>
  );
}
