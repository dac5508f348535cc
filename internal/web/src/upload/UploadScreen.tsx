import type { VNode } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";
import type { Experiment } from "../api/types";
import { useLeaveWarning } from "../state/leaving";
import { useResource } from "../state/resource";
import { useStore } from "../state/store";
import { Screen, Section } from "../ui/Layout";
import { Loaded } from "../ui/Loaded";
import { CheckAndStore } from "./CheckAndStore";
import { DropZone } from "./DropZone";
import { type Draft, looseScans } from "./draft";
import { FileList } from "./FileList";
import { OptionFields } from "./OptionFields";
import { ScanGrid } from "./ScanGrid";
import { Uploader } from "./uploader";

export function UploadScreen(): VNode {
  return (
    <Screen title="Upload an experiment" trail={<a href="#/">Experiments</a>}>
      <Upload options={{}} />
    </Screen>
  );
}

/** An upload that starts with the arrays of a stored experiment. */
export function BatchScreen({ id }: { id: string }): VNode {
  const base = useResource<Experiment>(`/v1/experiments/${id}`);
  return (
    <Loaded resource={base}>
      {({ name }) => (
        <Screen
          title="Add a batch"
          trail={<a href={`#/experiments/${id}`}>{name}</a>}
          subtitle={`This makes a new experiment of the arrays of ${name} and these files. The old one and its jobs stay as they are.`}
        >
          <Upload options={{ extends: id }} />
        </Screen>
      )}
    </Loaded>
  );
}

function Upload({ options }: Pick<Draft, "options">): VNode {
  const [uploader] = useState(() => new Uploader(options));
  const state = useStore(uploader);
  useLayoutEffect(() => () => uploader.stop(), [uploader]);
  useLeaveWarning(state.transfer?.purpose === "store");

  const { files } = state.draft;
  const scans = looseScans(state.draft);
  return (
    <>
      <fieldset disabled={state.transfer?.purpose === "store"}>
        <Section title="Files">
          <DropZone onAdd={(sources) => uploader.add(sources)} />
          {files.length > 0 && <FileList files={files} uploader={uploader} />}
        </Section>
        {scans.length > 0 && <ScanGrid scans={scans} uploader={uploader} />}
        <OptionFields state={state} uploader={uploader} />
      </fieldset>
      <CheckAndStore state={state} uploader={uploader} />
    </>
  );
}
