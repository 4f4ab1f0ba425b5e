import { signal } from "@preact/signals";

/** Named entries, in the order of their registration. A component that reads it follows its changes. */
export class Registry<Entry> {
  private readonly entries = signal<ReadonlyMap<string, Entry>>(new Map());

  /** Returns a function that takes the entry out again. */
  register(id: string, entry: Entry): () => void {
    if (this.entries.peek().has(id)) throw new Error(`"${id}" is already registered`);
    this.entries.value = new Map(this.entries.peek()).set(id, entry);
    return () => {
      this.entries.value = new Map([...this.entries.peek()].filter(([other]) => other !== id));
    };
  }

  get(id: string): Entry | undefined {
    return this.entries.value.get(id);
  }

  all(): [id: string, entry: Entry][] {
    return [...this.entries.value];
  }
}
