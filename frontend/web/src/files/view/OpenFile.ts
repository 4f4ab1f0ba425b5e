/** A file as this page has it. One with unsaved text outlives its pane. */
import { Text } from "@codemirror/state";
import { batch, computed, signal } from "@preact/signals";
import { Refused } from "../../api/client";
import { describeFile, type FileInfo, readFile, writeFile } from "../api";
import { unsaved } from "../unsaved";
import { nameOf } from "../urls";
import { decode, encode, type Format } from "./text";

export const MAX_TEXT_BYTES = 5 * 2 ** 20;
export const MAX_IMAGE_BYTES = 50 * 2 ** 20;
const KEPT_FILES = 12;
const BITMAPS = ["png", "jpg", "jpeg", "gif", "webp", "avif", "bmp", "ico"];

/** What was on disk when it was last read or written. */
interface Stored extends FileInfo {
  text?: Text;
  format?: Format;
}

export class OpenFile {
  readonly stored = signal<Stored>();
  readonly text = signal(Text.empty);
  /** The person's texts from before each reload, the latest first. */
  readonly setAside = signal<readonly Text[]>([]);
  readonly conflict = signal(false);
  readonly saving = signal(false);
  readonly error = signal<string>();
  readonly edited = computed(() => !this.text.value.eq(this.stored.value?.text ?? Text.empty));
  readonly unsaved = computed(() => this.edited.value || this.setAside.value.length > 0);
  views = 0;
  private readonly extension: string;
  private queue = Promise.resolve();

  constructor(
    readonly session: string,
    readonly path: string,
  ) {
    this.extension = /\.([^.]+)$/.exec(nameOf(path))?.[1]?.toLowerCase() ?? "";
    this.unsaved.subscribe((is) => {
      unsaved.value = [...unsaved.peek().filter((file) => file !== this), ...(is ? [this] : [])];
    });
  }

  /** What viewers' conditions read as `file`. */
  get facts() {
    const { path, extension } = this;
    const { size = 0, text } = this.stored.value ?? {};
    const image = [...BITMAPS, "svg"].includes(extension) && size <= MAX_IMAGE_BYTES;
    return { name: nameOf(path), extension, size, text: text !== undefined, image };
  }

  /** Follows the disk, unless that would replace an edit. */
  refresh(): Promise<void> {
    return this.inTurn(async () => {
      const info = await describeFile(this.session, this.path);
      if (info.version === this.stored.value?.version) return;
      const found = await this.read(info);
      // The texts are equal if a save went through and only its answer was lost.
      if (this.edited.value && !found.text?.eq(this.text.value)) this.conflict.value = true;
      else this.show(found);
    });
  }

  reload(): Promise<void> {
    return this.inTurn(async () => {
      const found = await this.read(await describeFile(this.session, this.path));
      if (this.edited.value) this.setAside.value = [this.text.value, ...this.setAside.value];
      this.show(found);
    });
  }

  /** Swaps, so that whatever was typed since the reload is kept too. */
  restore(): void {
    const [mine, ...older] = this.setAside.value;
    batch(() => {
      this.setAside.value = this.edited.value ? [this.text.value, ...older] : older;
      this.text.value = mine ?? this.text.value;
    });
  }

  save({ overwrite = false } = {}): Promise<void> {
    return this.inTurn(async () => {
      const [stored, text] = [this.stored.value, this.text.value];
      if (!stored?.format || !(this.edited.value || overwrite)) return;
      this.saving.value = true;
      try {
        const content = new Blob([encode(text.toString(), stored.format)]);
        const replacing = { version: stored.version, overwrite };
        const { size, version } = await writeFile(this.session, this.path, content, replacing);
        this.stored.value = { ...stored, size, version, text };
        this.conflict.value = false;
      } catch (error) {
        if (!(error instanceof Refused && error.code === "changed")) throw error;
        this.conflict.value = true;
      } finally {
        this.saving.value = false;
      }
    });
  }

  private async read(info: FileInfo): Promise<Stored> {
    if (info.kind !== "file" || info.size > MAX_TEXT_BYTES || BITMAPS.includes(this.extension)) return info;
    const decoded = decode(await readFile(this.session, this.path, info.version));
    return decoded ? { ...info, text: Text.of(decoded.text.split("\n")), format: decoded.format } : info;
  }

  private show(stored: Stored): void {
    batch(() => {
      this.stored.value = stored;
      this.text.value = stored.text ?? Text.empty;
      this.conflict.value = false;
    });
  }

  /** One at a time, or a refresh could take our own save for another's change. */
  private inTurn(work: () => Promise<void>): Promise<void> {
    this.queue = this.queue.then(work).then(
      () => {
        this.error.value = undefined;
      },
      (error: Error) => {
        this.error.value = error.message;
      },
    );
    return this.queue;
  }
}

const files = new Map<string, OpenFile>();

export function openFile(session: string, path: string): OpenFile {
  const key = `${session}/${path}`;
  const known = files.get(key);
  if (known) return known;
  const spare = [...files].filter(([, file]) => !file.views && !file.unsaved.peek());
  for (const [old] of spare.slice(0, -KEPT_FILES)) files.delete(old);
  const file = new OpenFile(session, path);
  files.set(key, file);
  return file;
}
