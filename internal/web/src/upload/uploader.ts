import { asError, NoAnswer } from "../api/errors";
import { newToken, requestJSON } from "../api/http";
import { createOnce, untilAnswered } from "../api/retry";
import type { Experiment, Identification, Reading } from "../api/types";
import { Store } from "../state/store";
import { type Draft, type DraftFile, formOf, identified, partsOf, withFiles } from "./draft";
import { openReadable, type Source } from "./sources";

/** How much of a file the server needs to tell what it is. */
const headBytes = 256 * 1024;

const unidentified: Identification = { role: "unknown", format: "", is_scan: false };

/** How the server read a draft, with the very files that it read. */
interface Checked {
  reading: Reading;
  contents: Map<DraftFile, File>;
}

export interface UploadState {
  draft: Draft;
  /** It always belongs to this draft: any change to the draft drops it. */
  checked?: Checked | undefined;
  name: string;
  transfer?: { purpose: "check" | "store"; share: number } | undefined;
  /** Whether a Store went unanswered, so that the experiment may exist. */
  mayBeStored: boolean;
  error?: Error | undefined;
}

/** Owns an upload from the first file to the stored experiment. */
export class Uploader extends Store<UploadState> {
  #transfer = new AbortController();
  /** Stands for the draft in every Store, so that storing it twice makes one experiment. */
  #token = newToken();

  constructor(options: Draft["options"]) {
    super({ draft: { files: [], options }, name: "", mayBeStored: false });
  }

  /** Adds files, and asks the server what each of them is. */
  async add(sources: Source[]): Promise<void> {
    if (this.value.transfer?.purpose === "store") return;
    this.#edit({ files: withFiles(this.value.draft.files, sources) });
    for (const { source, identity } of this.value.draft.files) {
      if (!identity) await this.#identify(source);
    }
  }

  remove(files: DraftFile[]): void {
    this.#edit({ files: this.value.draft.files.filter((file) => !files.includes(file)) });
  }

  change(changes: Map<DraftFile, Partial<DraftFile>>): void {
    this.#edit({ files: this.value.draft.files.map((file) => ({ ...file, ...changes.get(file) })) });
  }

  setOption(name: string, value: string): void {
    this.#edit({ options: { ...this.value.draft.options, [name]: value } });
  }

  setName(name: string): void {
    this.update({ name });
  }

  /** Has the server read the draft, and store nothing. */
  async check(): Promise<void> {
    const { draft } = this.value;
    this.update({ checked: undefined });
    await this.#send("check", async (signal, onProgress) => {
      const contents = new Map<DraftFile, File>();
      for (const file of draft.files) {
        if (partsOf(file).length > 0) contents.set(file, await openReadable(file.source));
      }
      const body = formOf(draft, contents);
      const reading = await requestJSON<Reading>("/v1/experiments?dry_run=true", {
        method: "POST",
        body,
        signal,
        onProgress,
      });
      signal.throwIfAborted();
      this.update({ checked: { reading, contents } });
    });
  }

  /** Stores what was checked. It returns nothing if that fails. */
  async store(): Promise<Experiment | undefined> {
    const { draft, checked, name } = this.value;
    if (!checked) return undefined;
    return this.#send("store", async (signal, onProgress) => {
      await this.#refuseChangedFiles(checked);
      const body = formOf(draft, checked.contents);
      body.append("name", name.trim());
      try {
        return await createOnce<Experiment>("/v1/experiments", { body, signal, onProgress, token: this.#token });
      } catch (error) {
        if (!(error instanceof NoAnswer)) throw error;
        this.update({ mayBeStored: true });
        throw new Error("The server did not answer. Press Store again: the experiment will not be stored twice.");
      }
    });
  }

  /** Stops the transfer that is under way. */
  stop(): void {
    this.#transfer.abort();
    this.update({ transfer: undefined });
  }

  #edit(change: Partial<Draft>): void {
    this.stop();
    this.#dropReading();
    this.update({ draft: { ...this.value.draft, ...change }, error: undefined });
  }

  #dropReading(): void {
    this.#token = newToken();
    this.update({ checked: undefined, mayBeStored: false });
  }

  async #identify(source: Source): Promise<void> {
    let identity = unidentified;
    let bytes = 0;
    let error: Error | undefined;
    try {
      const content = await openReadable(source);
      const path = `/v1/identify?${new URLSearchParams({ name: content.name })}`;
      bytes = content.size;
      const body = new Blob([await content.slice(0, headBytes).arrayBuffer()]);
      identity = await untilAnswered(() => requestJSON<Identification>(path, { method: "POST", body }));
    } catch (thrown) {
      error = asError(thrown);
    }

    const file = this.value.draft.files.find((candidate) => candidate.source === source);
    if (!file || file.identity) return; // It was removed, replaced or identified meanwhile.
    error ??= this.value.error;
    this.change(new Map([[file, { ...identified(file, identity), bytes }]]));
    this.update({ error });
  }

  /** Drops the reading, and throws, if a file is no longer the one that was read. */
  async #refuseChangedFiles({ contents }: Checked): Promise<void> {
    for (const [{ source }, checked] of contents) {
      const now = await openReadable(source).catch(() => undefined);
      if (now?.lastModified === checked.lastModified && now.size === checked.size) continue;
      this.#dropReading();
      throw new Error(`${source.path} has changed since it was checked. Check it again.`);
    }
  }

  /** Runs one transfer at a time, and shows its progress and its failure unless it has been stopped. */
  async #send<Result>(
    purpose: "check" | "store",
    work: (signal: AbortSignal, onProgress: (share: number) => void) => Promise<Result>,
  ): Promise<Result | undefined> {
    this.stop();
    this.#transfer = new AbortController();
    const { signal } = this.#transfer;
    this.update({ transfer: { purpose, share: 0 }, error: undefined });
    try {
      return await work(signal, (share) => this.update({ transfer: { purpose, share } }));
    } catch (thrown) {
      if (!signal.aborted) this.update({ error: asError(thrown) });
      return undefined;
    } finally {
      if (!signal.aborted) this.update({ transfer: undefined });
    }
  }
}
