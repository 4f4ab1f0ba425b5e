import { signal } from "@preact/signals";
import { randomId } from "../api/ids";
import type { DraftContent, DraftEdit, StoredDraft } from "../api/types";

export const EMPTY: DraftContent = { text: "", attachments: [] };
const SAVE_MS = 300;
const RETRY_MS = 2_000;

export interface Store {
  /** Gives "refused" if the edit was certainly not applied, and throws if that is unknown. */
  edit(edit: DraftEdit): Promise<StoredDraft | "refused">;
  backUp(edits: DraftEdit[]): void;
}

/**
 * This tab's copy of a draft. Edits go to the server, which alone merges. The server's content replaces ours only
 * while we have no edit that it lacks, so an echo changes nothing and no keystroke is overwritten.
 */
export class SharedContent {
  readonly content = signal(EMPTY);
  /** The last attempt to save failed. */
  readonly unsaved = signal(false);
  /** Input is being composed, which any change of the field would break off. */
  private composing = false;
  /** The content is being sent, so the server must keep exactly that until it takes it out. */
  private sending = false;
  /** The edit that further typing replaces. Those in the outbox may have arrived, so they never change. */
  private open?: DraftEdit;
  private revision = -1;
  private incoming?: DraftContent;
  private timer?: ReturnType<typeof setTimeout>;
  private saving = Promise.resolve();

  constructor(
    private readonly store: Store,
    private outbox: DraftEdit[] = [],
  ) {
    this.content.value = outbox.at(-1)?.content ?? EMPTY;
    if (outbox.length > 0) this.saveIn(0);
  }

  change(content: DraftContent): void {
    this.open = { id: randomId(), base: this.open?.base ?? this.content.peek(), content };
    this.content.value = content;
    this.backUp();
    this.saveIn(SAVE_MS);
  }

  receive({ revision, content }: StoredDraft): void {
    if (revision > this.revision) [this.revision, this.incoming] = [revision, content];
    if (!this.composing) this.adopt();
  }

  compose(composing: boolean): void {
    this.composing = composing;
    // In some browsers the last input comes after the end of its composition.
    if (!composing) this.saveIn(0);
  }

  /**
   * Saves, and calls `deliver` with whether the server holds the content, and so can take it out along with the send.
   * After a success only `rest` of the content stays.
   */
  async send<Result>(
    deliver: (saved: boolean) => Promise<Result>,
    rest: (content: DraftContent) => DraftContent,
  ): Promise<Result> {
    const last = this.open;
    this.sending = true;
    try {
      await this.saving;
      if (last) this.seal(last);
      await this.drain();
      const saved = this.outbox.length === 0 && !(last && this.unsaved.peek());
      const result = await deliver(saved);
      const left = rest(this.content.peek());
      if (saved) [this.open, this.content.value] = [undefined, EMPTY];
      this.change(left); // The answer to this also brings whatever others have added.
      return result;
    } finally {
      this.sending = false;
      this.saveIn(0);
    }
  }

  private saveIn(ms: number): void {
    if (ms === 0) clearTimeout(this.timer);
    else if (this.timer !== undefined) return;
    this.timer = setTimeout(() => {
      this.timer = undefined;
      this.saving = this.saving.then(() => this.save());
    }, ms);
  }

  private async save(): Promise<void> {
    if (this.sending) return;
    await this.drain();
    if (this.open && this.outbox.length === 0 && !this.sending) {
      this.seal(this.open);
      await this.drain();
    }
    if (!this.composing) this.adopt();
  }

  /** Moves an edit to the outbox. What was typed after it follows on from it. */
  private seal(edit: DraftEdit): void {
    if (!this.open) return;
    this.outbox.push({ ...edit, base: this.open.base });
    this.open = this.open.id === edit.id ? undefined : { ...this.open, base: edit.content };
    this.backUp();
  }

  private async drain(): Promise<void> {
    for (let edit = this.outbox[0]; edit; edit = this.outbox[0]) {
      const answer = await this.store.edit(edit).catch(() => undefined);
      this.unsaved.value = typeof answer !== "object";
      if (answer === undefined) return this.saveIn(RETRY_MS);
      if (answer === "refused") return this.reopen(edit);
      this.outbox.shift();
      this.backUp();
      if (answer.revision >= this.revision) [this.revision, this.incoming] = [answer.revision, answer.content];
    }
  }

  /** The same edit would be refused again, so it waits for the next change. */
  private reopen({ base }: DraftEdit): void {
    this.outbox = [];
    this.open = { id: randomId(), base, content: this.content.peek() };
    this.backUp();
  }

  private adopt(): void {
    if (!this.incoming || this.open || this.outbox.length > 0 || this.sending) return;
    [this.content.value, this.incoming] = [this.incoming, undefined];
  }

  private backUp(): void {
    this.store.backUp(this.open ? [...this.outbox, this.open] : this.outbox);
  }
}
