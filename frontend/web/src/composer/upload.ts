import { signal } from "@preact/signals";
import { apiUrl } from "../api/client";
import type { Attachment } from "../api/types";
import { upload } from "../api/upload";

/** The host refuses more too, but a browser that is still sending does not get to see why. */
export const MAX_MEBIBYTES = 50;

/** A file on its way to a host. `ended` is called when it is there, or was cancelled. */
export class Upload {
  readonly progress = signal(0);
  readonly error = signal<string | undefined>(undefined);
  /** Resolves when the present attempt is over, however it went. */
  settled = Promise.resolve();
  private readonly cancelling = new AbortController();

  constructor(
    readonly file: File,
    private readonly host: string,
    private readonly ended: (attachment?: Attachment) => void,
  ) {
    this.start();
  }

  start(): void {
    const url = apiUrl(`attachments?${new URLSearchParams({ host: this.host, name: this.file.name })}`);
    const onProgress = (part: number) => {
      this.progress.value = part;
    };
    [this.progress.value, this.error.value] = [0, undefined];
    this.settled = upload<Attachment>("POST", url, this.file, { onProgress, signal: this.cancelling.signal }).then(
      this.ended,
      ({ message }: Error) => {
        this.error.value = message;
      },
    );
  }

  cancel(): void {
    this.cancelling.abort();
    this.ended();
  }
}
