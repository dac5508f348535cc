import type { VNode } from "preact";
import type { Sample } from "../api/types";
import { Button } from "../ui/Button";
import { CellInput } from "../ui/CellInput";
import { count } from "../ui/format";
import { Section } from "../ui/Layout";
import { Problem } from "../ui/Notice";
import { Prompt } from "../ui/Prompt";
import { type Column, Table } from "../ui/Table";
import type { EditorState, ExperimentEditor } from "./editor";
import { cellOf, classSizes, reservedColumns, withEdits } from "./sheet";

/** The grid in which a writer edits the samples. Each cell is saved when it is left. */
export function SampleSheet({ state, editor }: { state: EditorState; editor: ExperimentEditor }): VNode {
  const { saved, edits } = state;

  const editable = (column: string, title: string): Column<Sample> => ({
    name: column,
    header: title,
    cell: (sample, row) => {
      const edit = edits.find((candidate) => candidate.sample === sample.name && candidate.column === column);
      return (
        <CellInput
          label={`${title} of ${sample.name}`}
          value={edit?.text ?? cellOf(sample, column)}
          isUnsaved={edit !== undefined}
          onChange={(texts) => editor.enter(column, row, texts)}
          onCommit={() => editor.save()}
        />
      );
    },
  });
  const removable = (column: string): Column<Sample> => {
    const remove = () => confirm(`Remove the column ${column} with its values?`) && editor.removeColumn(column);
    const header = (
      <>
        {column}{" "}
        <Button look="link" label={`Remove the column ${column}`} onClick={remove}>
          ×
        </Button>
      </>
    );
    return { ...editable(column, column), header };
  };
  const addColumn = async (name: string) => {
    const isTaken = [...reservedColumns, ...state.columns].some((other) => other.toLowerCase() === name.toLowerCase());
    if (isTaken) throw new Error(`The sheet already has a use for the name ${name}. Choose another.`);
    editor.addColumn(name);
  };

  const columns: Column<Sample>[] = [
    { name: "sample", header: "Sample", cell: (sample) => sample.name },
    editable("class", "Class"),
    ...state.columns.map(removable),
    editable("external_id", "External id"),
    { name: "", header: "Arrays", cell: (sample) => sample.arrays.join(", ") },
  ];
  const prompt = (
    <Prompt
      title="Add a column"
      label="Name of the column"
      help="Such as batch, patient or age."
      verb="Add"
      onSubmit={addColumn}
    />
  );
  return (
    <Section title="Samples" actions={prompt}>
      <Table label="Samples" columns={columns} rows={saved.samples} keyOf={(sample) => sample.name} />
      <p class="quiet">
        Classes: {classSizes(withEdits(saved.samples, edits)) || "none yet"}.{" "}
        <span role="status">
          {edits.length > 0 ? `${count(edits.length, "change")} not saved yet.` : "Everything is saved."}
        </span>
      </p>
      <Problem error={state.error} labels={new Map([["external_id", "External id"]])} />
      {state.error && <Button onClick={() => editor.discardEdits()}>Discard the changes</Button>}
    </Section>
  );
}
