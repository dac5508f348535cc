import type { VNode } from "preact";

interface Props {
  label: string;
  value: string;
  /** Takes the text of this cell and, if a column was pasted, of the cells below it. */
  onChange: (texts: string[]) => void;
  /** Is called when the user leaves the cell, presses Enter or has pasted a column. */
  onCommit?: () => void;
  isUnsaved?: boolean;
}

/** A cell of a grid, into which a spreadsheet's column can be pasted. */
export function CellInput({ label, value, onChange, onCommit, isUnsaved = false }: Props): VNode {
  const paste = (event: ClipboardEvent) => {
    const text = event.clipboardData?.getData("text") ?? "";
    const lines = text.replace(/\r?\n$/, "").split(/\r?\n/);
    if (lines.length === 1) return;
    event.preventDefault();
    onChange(lines);
    onCommit?.();
  };
  return (
    <span class={isUnsaved ? "cell unsaved" : "cell"}>
      <input
        type="text"
        autocomplete="off"
        aria-label={label}
        size={Math.min(Math.max(value.length + 1, 12), 44)}
        value={value}
        onInput={(event) => onChange([event.currentTarget.value])}
        onPaste={paste}
        onBlur={onCommit}
        onKeyDown={(event) => event.key === "Enter" && onCommit?.()}
      />
      {isUnsaved && <small>not saved</small>}
    </span>
  );
}
