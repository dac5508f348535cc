import type { VNode } from "preact";
import { useRef, useState } from "preact/hooks";
import { useAction } from "../state/action";
import { Button } from "../ui/Button";
import { Problem } from "../ui/Notice";
import { fromDrop, fromHandles, fromInput, type Source } from "./sources";

/** Preact's types lack this attribute, which every browser has. */
const picksFolder = { webkitdirectory: true };

export function DropZone({ onAdd }: { onAdd: (sources: Source[]) => void }): VNode {
  const filesInput = useRef<HTMLInputElement>(null);
  const folderInput = useRef<HTMLInputElement>(null);
  const [isOver, setOver] = useState(false);
  const listing = useAction();

  // The picker is preferred because its files can be read again after they have been corrected.
  const chooseFiles = async () => {
    if (!window.showOpenFilePicker) return filesInput.current?.click();
    const handles = await window.showOpenFilePicker({ multiple: true }).catch(() => []); // Cancelling is an error.
    if (handles.length > 0) onAdd(fromHandles(handles));
  };
  const take = ({ currentTarget: input }: { currentTarget: HTMLInputElement }) => {
    onAdd(fromInput(input.files ?? []));
    input.value = ""; // Otherwise choosing the same file again would be no change.
  };
  const hover = (event: DragEvent) => {
    event.preventDefault();
    setOver(true);
  };
  const drop = (event: DragEvent) => {
    event.preventDefault();
    setOver(false);
    const transfer = event.dataTransfer;
    if (transfer) void listing.run(async () => onAdd(await fromDrop(transfer)));
  };

  return (
    // biome-ignore lint/a11y/noStaticElementInteractions: The buttons do the same for the keyboard.
    <div class={isOver ? "drop over" : "drop"} onDragOver={hover} onDragLeave={() => setOver(false)} onDrop={drop}>
      <p>
        <strong>Drop files or a folder here.</strong>
        <br />
        <span class="quiet">
          Tables, scanner files, GEO records or a zip of them, with the sample sheet if you have one.
        </span>
      </p>
      <div class="row">
        <Button onClick={chooseFiles}>Choose files</Button>
        <Button onClick={() => folderInput.current?.click()}>Choose a folder</Button>
      </div>
      <input ref={filesInput} type="file" hidden multiple onChange={take} />
      <input ref={folderInput} type="file" hidden {...picksFolder} onChange={take} />
      <Problem error={listing.error} />
    </div>
  );
}
