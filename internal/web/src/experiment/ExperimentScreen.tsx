import type { VNode } from "preact";
import { useEffect, useState } from "preact/hooks";
import { Analyse } from "../analysis/Analyse";
import { request } from "../api/http";
import type { Experiment } from "../api/types";
import { JobList } from "../job/JobList";
import { goTo } from "../state/address";
import { useLeaveWarning } from "../state/leaving";
import { useResource } from "../state/resource";
import { useStore } from "../state/store";
import { useWorkspace } from "../state/workspace";
import { ActionButton } from "../ui/Button";
import { Screen, Section } from "../ui/Layout";
import { Loaded } from "../ui/Loaded";
import { Warnings } from "../ui/Notice";
import { Prompt } from "../ui/Prompt";
import { optionLabels } from "../upload/options";
import { describeData } from "./describe";
import { ExperimentEditor } from "./editor";
import { Files } from "./Files";
import { Quality } from "./Quality";
import { SampleSheet } from "./SampleSheet";
import { SampleTable } from "./SampleTable";

export function ExperimentScreen({ id }: { id: string }): VNode {
  const experiment = useResource<Experiment>(`/v1/experiments/${id}`);
  return <Loaded resource={experiment}>{(loaded) => <Workbench loaded={loaded} />}</Loaded>;
}

function Workbench({ loaded }: { loaded: Experiment }): VNode {
  const { mayWrite } = useWorkspace();
  const [editor] = useState(() => new ExperimentEditor(loaded));
  const state = useStore(editor);
  const experiment = state.saved;
  useLeaveWarning(state.edits.length > 0);
  // The browser's Back leaves the screen without leaving the cell, which would otherwise stay unsaved.
  useEffect(() => () => void editor.save(), [editor]);

  return (
    <Screen
      title={experiment.name}
      trail={<a href="#/">Experiments</a>}
      subtitle={describeData(experiment)}
      actions={mayWrite && <Actions experiment={experiment} editor={editor} />}
    >
      <Warnings warnings={experiment.warnings} labels={optionLabels} />
      <Quality experiment={experiment} editor={editor} />
      {mayWrite ? (
        <>
          <SampleSheet state={state} editor={editor} />
          <Analyse editor={editor} />
        </>
      ) : (
        <Section title="Samples">
          <SampleTable samples={experiment.samples} />
        </Section>
      )}
      <Section title="Jobs">
        <JobList experimentID={experiment.id} />
      </Section>
      <Files experiment={experiment} />
    </Screen>
  );
}

function Actions({ experiment, editor }: { experiment: Experiment; editor: ExperimentEditor }): VNode {
  const remove = async () => {
    await request(editor.path, { method: "DELETE" });
    goTo("/");
  };
  return (
    <>
      <Prompt
        title="Rename"
        label="Name"
        initial={experiment.name}
        verb="Save"
        onSubmit={(name) => editor.rename(name)}
      />
      <a class="button" href={`#/experiments/${experiment.id}/batch`}>
        Add a batch
      </a>
      <ActionButton
        look="danger"
        work={remove}
        confirmation={`Delete ${experiment.name} with all its jobs? This cannot be undone.`}
      >
        Delete
      </ActionButton>
    </>
  );
}
