import type { VNode } from "preact";
import { Button } from "../ui/Button";
import { Select } from "../ui/Field";
import { count, fileSize, words } from "../ui/format";
import { type Column, Table } from "../ui/Table";
import type { DraftFile, Role } from "./draft";
import type { Uploader } from "./uploader";

const roles: { value: Role; label: string }[] = [
  { value: "data", label: "Data" },
  { value: "samples", label: "Sample sheet" },
  { value: "data+samples", label: "Data and sample sheet" },
  { value: "probes", label: "Probe annotation" },
  { value: "islands", label: "Islands" },
  { value: "genes", label: "Genes" },
  { value: "unknown", label: "Leave out" },
];

function formatOf({ identity }: DraftFile): string {
  if (!identity) return "…";
  return identity.role === "unknown" ? "not recognised" : words(identity.format);
}

export function FileList({ files, uploader }: { files: DraftFile[]; uploader: Uploader }): VNode {
  const columns: Column<DraftFile>[] = [
    { name: "File", cell: (file) => file.source.path },
    {
      name: "Holds",
      cell: (file) =>
        file.identity && (
          <Select
            aria-label={`What ${file.source.path} holds`}
            choices={roles}
            value={file.role}
            onChange={(role) => uploader.change(new Map([[file, { role: role as Role }]]))}
          />
        ),
    },
    { name: "Format", cell: formatOf },
    { name: "Size", kind: "number", cell: (file) => file.identity && fileSize(file.bytes) },
    {
      name: "Remove",
      header: (
        <Button look="link" onClick={() => uploader.remove(files)}>
          Remove all
        </Button>
      ),
      cell: (file) => (
        <Button look="link" label={`Remove ${file.source.path}`} onClick={() => uploader.remove([file])}>
          Remove
        </Button>
      ),
    },
  ];
  const leftOut = files.filter((file) => file.identity && file.role === "unknown");
  return (
    <>
      <Table label="Files" columns={columns} rows={files} keyOf={(file) => file.source.path} />
      {leftOut.length > 0 && (
        <p class="notice warning">
          {count(leftOut.length, "file is", "files are")} left out. If one belongs to the experiment, say what it holds,
          and Check will tell you what is wrong with it.
        </p>
      )}
    </>
  );
}
