import { signal } from "@preact/signals";
import { api } from "../api/client";
import { RetryId } from "../api/ids";
import type { Attachment, DraftContent, DraftEdit, PromptBody } from "../api/types";
import { t } from "../i18n";
import { watchDraft } from "../state/live";
import { Backup } from "./backup";
import { SharedContent } from "./shared";
import { Upload } from "./upload";

export const NEW_SESSION = "@new";
const SAVE_PATIENCE_MS = 10_000;

type Deliver<Result> = (prompt: PromptBody) => Promise<Result>;

/** A prompt that is being written. */
export class Draft {
  readonly shared: SharedContent;
  readonly uploads = signal<readonly Upload[]>([]);
  /** An earlier prompt that is shown in place of the text, which stays as it is. */
  readonly recalled = signal<string | undefined>(undefined);
  private readonly id = new RetryId();

  constructor(readonly key: string) {
    const backup = new Backup(key);
    const store = { edit: (edit: DraftEdit) => save(key, edit), backUp: (edits: DraftEdit[]) => backup.keep(edits) };
    this.shared = new SharedContent(store, backup.claim());
    watchDraft(key, (stored) => this.shared.receive(stored));
  }

  get text(): string {
    return this.recalled.value ?? this.shared.content.value.text;
  }

  get attachments(): Attachment[] {
    return this.shared.content.value.attachments;
  }

  get empty(): boolean {
    return !this.text.trim() && this.attachments.length === 0 && this.uploads.value.length === 0;
  }

  /** Editing a recalled prompt makes it part of the draft, above what had been typed. */
  type(text: string): void {
    const content = this.shared.content.value;
    const covered = this.recalled.value === undefined ? "" : content.text;
    this.shared.change({ ...content, text: covered.trim() ? `${text}\n${covered}` : text });
    this.recalled.value = undefined;
  }

  attach(file: File, host: string): void {
    const upload: Upload = new Upload(file, host, (attachment) => {
      this.uploads.value = this.uploads.value.filter((other) => other !== upload);
      if (attachment) this.setAttachments([...this.attachments, attachment]);
    });
    this.uploads.value = [...this.uploads.value, upload];
  }

  detach(...removed: Attachment[]): void {
    this.setAttachments(without(this.attachments, removed));
  }

  /** Waits for uploads. Empties the draft only once `deliver` succeeds, and keeps whatever was added meanwhile. */
  async send<Result>(deliver: Deliver<Result>, steer = false): Promise<Result> {
    if (this.uploads.value.length > 0) await Promise.all(this.uploads.value.map(({ settled }) => settled));
    const [unfinished] = this.uploads.value;
    if (unfinished) throw new Error(t("attach.unfinished", { name: unfinished.file.name }));

    const { text, attachments } = this;
    const id = this.id.for(text, JSON.stringify(attachments));
    const post = (from_draft: boolean) => deliver({ id, text, images: [], attachments, steer, from_draft });
    const rest = (now: DraftContent) => ({
      text: now.text.startsWith(text) ? now.text.slice(text.length) : now.text,
      attachments: without(now.attachments, attachments),
    });
    const result = await (this.recalled.value === undefined ? this.shared.send(post, rest) : post(false));
    this.id.spend();
    if (this.recalled.value === text) {
      this.recalled.value = undefined;
      this.detach(...attachments);
    }
    return result;
  }

  private setAttachments(attachments: Attachment[]): void {
    this.shared.change({ ...this.shared.content.value, attachments });
  }
}

const drafts = new Map<string, Draft>();

/** A draft outlives its view, so that its uploads and saves go on while another session is looked at. */
export function draftOf(key: string): Draft {
  const draft = drafts.get(key) ?? new Draft(key);
  drafts.set(key, draft);
  return draft;
}

async function save(key: string, body: DraftEdit) {
  const signal = AbortSignal.timeout(SAVE_PATIENCE_MS);
  const { data, response } = await api.PATCH("/api/v1/drafts/{key}", { params: { path: { key } }, body, signal });
  if (response.status >= 500 || response.status === 401) throw new Error(response.statusText);
  return data ?? "refused";
}

function without(attachments: Attachment[], removed: Attachment[]): Attachment[] {
  return attachments.filter(({ id }) => !removed.some((other) => other.id === id));
}
