/** Edits that the server has not confirmed, kept in this browser so that a reload or a closed tab loses none. */
import { randomId } from "../api/ids";
import type { DraftEdit } from "../api/types";

const tab = randomId();

export class Backup {
  private readonly prefix: string;

  constructor(key: string) {
    this.prefix = `outrider.draft ${new URL(document.baseURI).pathname} ${key} `;
  }

  /** Takes over what any tab left. If that tab still lives, no harm is done: the server applies an edit once. */
  claim(): DraftEdit[] {
    const names = Object.keys(localStorage).filter((name) => name.startsWith(this.prefix));
    const edits = names.flatMap((name) => JSON.parse(localStorage.getItem(name) ?? "[]") as DraftEdit[]);
    for (const name of names) localStorage.removeItem(name);
    this.keep(edits);
    return edits;
  }

  keep(edits: DraftEdit[]): void {
    try {
      if (edits.length > 0) localStorage.setItem(this.prefix + tab, JSON.stringify(edits));
      else localStorage.removeItem(this.prefix + tab);
    } catch (error) {
      console.warn("The browser has no room for a copy of the draft.", error);
    }
  }
}
