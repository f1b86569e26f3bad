import { createStore, delMany, entries, setMany } from 'idb-keyval';

/** Where work is kept between visits. */
export type Store = Pick<BrowserStore, 'read' | 'keep'>;

/** What the browser keeps for one folder, or for the demo, so that a reload loses nothing. */
export class BrowserStore {
  readonly #store;
  readonly #kept = new Map<string, unknown>();

  constructor(
    id: string,
    private readonly onProblem: (problem: string) => void,
  ) {
    this.#store = createStore(`framechart-studio-${id}`, 'work');
    // Two tabs would each keep their own work under the same names.
    void navigator.locks?.request(`framechart-studio-${id}`, { ifAvailable: true }, (lock) => {
      if (lock) return new Promise(() => {});
      onProblem('The Studio is open in another tab too. Of unsaved work on one document, only the latest is kept.');
    });
  }

  /** All that was kept. */
  async read(): Promise<Map<string, unknown>> {
    try {
      for (const [key, value] of await entries<string>(this.#store)) this.#kept.set(key, value);
    } catch (error) {
      this.#fail(error as Error);
    }
    return new Map(this.#kept);
  }

  /** Keeps just these values. Those that are the same objects as last time are not written again. */
  async keep(values: ReadonlyMap<string, unknown>, trim: (key: string, value: unknown) => unknown): Promise<void> {
    const changed = [...values].filter(([key, value]) => this.#kept.get(key) !== value);
    const gone = [...this.#kept.keys()].filter((key) => !values.has(key));
    for (const [key, value] of changed) this.#kept.set(key, value);
    for (const key of gone) this.#kept.delete(key);
    try {
      if (changed.length > 0)
        await setMany(
          changed.map(([key, value]) => [key, trim(key, value)]),
          this.#store,
        );
      if (gone.length > 0) await delMany(gone, this.#store);
    } catch (error) {
      this.#fail(error as Error);
    }
  }

  #fail({ message }: Error): void {
    this.onProblem(`This browser cannot keep unsaved work, so save before you reload. (${message})`);
  }
}
