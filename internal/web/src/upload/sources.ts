// The ways in which a browser hands over files.

/** A file on the user's disk. */
export interface Source {
  /** Its name, after the folders that it came in. */
  path: string;
  /** Returns the file as it is now, where the browser allows that, and otherwise as it was when it was chosen. */
  open: () => Promise<File>;
}

declare global {
  interface Window {
    /** Only Chrome and Edge have it, and only on HTTPS or localhost. */
    showOpenFilePicker?: (options: { multiple: boolean }) => Promise<FileSystemFileHandle[]>;
  }
}

export function baseName(path: string): string {
  return path.slice(path.lastIndexOf("/") + 1);
}

function isHidden(path: string): boolean {
  return path.split("/").some((name) => name.startsWith("."));
}

export function fromInput(files: Iterable<File>): Source[] {
  const sources = [...files].map((file) => ({ path: file.webkitRelativePath || file.name, open: async () => file }));
  return sources.filter((source) => !isHidden(source.path));
}

export function fromHandles(handles: FileSystemFileHandle[]): Source[] {
  return handles.map((handle) => ({ path: handle.name, open: () => handle.getFile() }));
}

/** It must be called while the drop is handled, since the browser then empties the transfer. */
export async function fromDrop(transfer: DataTransfer): Promise<Source[]> {
  const entries = [...transfer.items].flatMap((item) => item.webkitGetAsEntry() ?? []);
  if (entries.length === 0) return fromInput(transfer.files);
  const sources = await Promise.all(entries.map(filesUnder));
  return sources.flat();
}

async function filesUnder(entry: FileSystemEntry): Promise<Source[]> {
  if (isHidden(entry.name)) return [];
  if (entry.isFile) {
    const open = () => new Promise<File>((resolve, reject) => (entry as FileSystemFileEntry).file(resolve, reject));
    return [{ path: entry.fullPath.slice(1), open }];
  }
  const reader = (entry as FileSystemDirectoryEntry).createReader();
  const sources: Source[] = [];
  for (;;) {
    // A reader gives about a hundred entries at a time.
    const children = await new Promise<FileSystemEntry[]>((resolve, reject) => reader.readEntries(resolve, reject));
    if (children.length === 0) return sources;
    for (const child of children) sources.push(...(await filesUnder(child)));
  }
}

/** Opens a source, and makes sure that it can be read: a browser reports an upload of a changed file as a lost connection. */
export async function openReadable(source: Source): Promise<File> {
  try {
    const file = await source.open();
    await file.slice(0, 1).arrayBuffer();
    return file;
  } catch {
    throw new Error(
      `${source.path} has changed or moved since it was added. Add it again, and it replaces the old one.`,
    );
  }
}
