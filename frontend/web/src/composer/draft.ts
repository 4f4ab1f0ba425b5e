import { signal } from "@preact/signals";
import { RetryId } from "../api/ids";
import type { Image, PromptBody } from "../api/types";

export interface Attachment {
  name: string;
  image: Image;
}

/** A prompt that is being written. */
export class Draft {
  readonly text = signal("");
  readonly attachments = signal<readonly Attachment[]>([]);
  private readonly id = new RetryId();

  get empty(): boolean {
    return !this.text.value.trim() && this.attachments.value.length === 0;
  }

  /** Empties the draft only once `deliver` succeeds, and keeps whatever was added meanwhile. */
  async send<Result>(deliver: (prompt: PromptBody) => Promise<Result>, steer = false): Promise<Result> {
    const [text, attachments] = [this.text.value, this.attachments.value];
    const images = attachments.map(({ image }) => image);
    const result = await deliver({ id: this.id.for(text, attachments), text, images, steer });
    this.id.spend();
    if (this.text.value.startsWith(text)) this.text.value = this.text.value.slice(text.length);
    this.attachments.value = this.attachments.value.filter((attachment) => !attachments.includes(attachment));
    return result;
  }
}

const drafts = new Map<string, Draft>();

/** A draft outlives its view, so that looking at another session loses nothing. */
export function draftAt(path: string): Draft {
  const draft = drafts.get(path) ?? new Draft();
  drafts.set(path, draft);
  return draft;
}
