/** Uploads go one at a time, and carry on while their tab is hidden. */
import { signal } from "@preact/signals";
import { t } from "../../i18n";
import { toast } from "../../ui/overlays";
import { describeFile, writeFile } from "../api";
import { folderOf, within } from "../urls";
import { treeOf } from "./FolderTree";

export const uploads = signal<readonly Upload[]>([]);
let queue = Promise.resolve();

export class Upload {
  readonly progress = signal(0);
  readonly problem = signal<{ text: string; exists?: boolean }>();
  private readonly cancelled = new AbortController();

  constructor(
    readonly session: string,
    readonly path: string,
    private readonly file: File,
  ) {}

  start({ overwrite = false } = {}): void {
    this.problem.value = undefined;
    this.progress.value = 0;
    queue = queue
      .then(() => this.send(overwrite))
      .catch((error: Error) => {
        this.problem.value = { text: error.message };
      });
  }

  remove(): void {
    this.cancelled.abort();
    uploads.value = uploads.value.filter((upload) => upload !== this);
  }

  private async send(overwrite: boolean): Promise<void> {
    const { session, path } = this;
    // The host would refuse too, but a browser hears that only after it has sent the whole file.
    if (!overwrite && (await describeFile(session, path).catch(() => undefined))) {
      this.problem.value = { text: t("files.exists"), exists: true };
      return;
    }
    const onProgress = (part: number) => {
      this.progress.value = part;
    };
    await writeFile(session, path, this.file, { overwrite }, { onProgress, signal: this.cancelled.signal });
    this.remove();
    toast(t("files.uploaded", { path }));
    treeOf(session).reveal(path);
    treeOf(session).load(folderOf(path));
  }
}

export function uploadFiles(session: string, folder: string, files: Iterable<File>): void {
  const added = [...files].map((file) => new Upload(session, within(folder, file.name), file));
  uploads.value = [...uploads.value, ...added];
  for (const upload of added) upload.start();
}

addEventListener("beforeunload", (event) => {
  if (uploads.value.some((upload) => !upload.problem.value)) event.preventDefault();
});
