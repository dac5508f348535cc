import { asError } from "../api/errors";
import { requestJSON } from "../api/http";
import { read, untilAnswered } from "../api/retry";
import type { Experiment } from "../api/types";
import { Store } from "../state/store";
import { areSame, cellOf, type Edit, metadataColumns, updatesOf } from "./sheet";

export interface EditorState {
  /** The experiment as the server last gave it. */
  saved: Experiment;
  /** What is on the screen and not yet on the server. An edit stays here until the server has confirmed it. */
  edits: Edit[];
  /** The sheet's further columns. One that is empty exists only here. */
  columns: string[];
  error?: Error | undefined;
}

/** Owns an experiment while its screen is open, with the changes to it that are not saved yet. */
export class ExperimentEditor extends Store<EditorState> {
  readonly path: string;
  #lastTurn: Promise<unknown> = Promise.resolve();

  constructor(saved: Experiment) {
    super({ saved, edits: [], columns: metadataColumns(saved.samples) });
    this.path = `/v1/experiments/${saved.id}`;
  }

  /** Puts texts in a column, from a row downwards. */
  enter(column: string, firstRow: number, texts: string[]): void {
    const samples = this.value.saved.samples.slice(firstRow, firstRow + texts.length);
    const entered = samples.map((sample, i) => ({ sample: sample.name, column, text: texts[i] ?? "" }));
    const isReplaced = (edit: Edit) => edit.column === column && samples.some(({ name }) => name === edit.sample);
    this.update({ edits: [...this.value.edits.filter((edit) => !isReplaced(edit)), ...entered] });
  }

  addColumn(name: string): void {
    this.update({ columns: [...this.value.columns, name] });
  }

  async removeColumn(name: string): Promise<void> {
    this.enter(
      name,
      0,
      this.value.saved.samples.map(() => ""),
    );
    await this.save();
    const isEmpty = this.value.saved.samples.every((sample) => cellOf(sample, name) === "");
    if (isEmpty) this.update({ columns: this.value.columns.filter((column) => column !== name) });
  }

  discardEdits(): void {
    this.update({ edits: [], error: undefined });
  }

  /** Sends the edits made so far, and waits for the server if it is away. A refusal is kept in the state. */
  async save(): Promise<void> {
    const wanted = this.value.edits;
    await this.#inTurn(async () => {
      const edits = wanted.filter((edit) => this.value.edits.includes(edit));
      if (edits.length === 0) return;
      const body = { samples: updatesOf(this.value.saved.samples, edits) };
      try {
        this.#receive(await untilAnswered(() => requestJSON<Experiment>(this.path, { method: "PATCH", body })));
        this.update({ edits: this.value.edits.filter((edit) => !edits.includes(edit)), error: undefined });
      } catch (thrown) {
        this.update({ error: asError(thrown) });
      }
    });
  }

  async rename(name: string): Promise<void> {
    await this.#inTurn(async () => {
      this.#receive(await requestJSON<Experiment>(this.path, { method: "PATCH", body: { name } }));
    });
  }

  /** Returns once the server holds exactly the samples that are shown, and throws if it cannot. A job must wait for it. */
  async settle(): Promise<void> {
    do {
      await this.save();
      if (this.value.error) throw new Error("Nothing was started, because the changes to the samples were refused.");
      await this.#inTurn(() => this.#refuseOthersChanges());
    } while (this.value.edits.length > 0);
  }

  async #refuseOthersChanges(): Promise<void> {
    const shown = this.value.saved.samples;
    this.#receive(await read<Experiment>(this.path));
    if (areSame(shown, this.value.saved.samples)) return;
    throw new Error("Nothing was started, because someone else has changed the samples. Look at them, and try again.");
  }

  #receive(saved: Experiment): void {
    this.update({ saved, columns: [...new Set([...this.value.columns, ...metadataColumns(saved.samples)])] });
  }

  /** Makes requests one after the other, so that an older answer never replaces a newer one. */
  #inTurn(step: () => Promise<void>): Promise<void> {
    const turn = this.#lastTurn.then(step);
    this.#lastTurn = turn.catch(() => undefined);
    return turn;
  }
}
