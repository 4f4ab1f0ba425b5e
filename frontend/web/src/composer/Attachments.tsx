import type { ComponentChildren } from "preact";
import { apiUrl } from "../api/client";
import type { Attachment } from "../api/types";
import { t } from "../i18n";
import { fileSize } from "../i18n/format";
import { ErrorText } from "../ui/action";
import { Icon } from "../ui/Icon";
import type { Draft } from "./draft";
import type { Upload } from "./upload";
import "./attachments.css";

/** The files of a draft, and those still on their way into it. */
export function DraftAttachments({ draft }: { draft: Draft }) {
  const uploads = draft.uploads.value;
  if (draft.attachments.length + uploads.length === 0) return null;
  return (
    <>
      <ul class="attachments" aria-label={t("attach.list")}>
        {draft.attachments.map((file) => (
          <li key={file.id} class="attachment">
            <FileLink file={file} url={apiUrl(`attachments/${file.id}?${new URLSearchParams({ host: file.host })}`)} />
            <Remove name={file.name} onClick={() => draft.detach(file)} />
          </li>
        ))}
        {uploads.map((upload, index) => (
          <Uploading key={index} upload={upload} />
        ))}
      </ul>
      {uploads.map(({ file, error }, index) => (
        <ErrorText key={index} error={error.value && t("attach.failed", { name: file.name, reason: error.value })} />
      ))}
    </>
  );
}

/** The files of a sent prompt, sized in advance so that loading moves nothing. Older stored items have no list. */
export function SentAttachments({ session, files = [] }: { session: string; files?: Attachment[] }) {
  if (files.length === 0) return null;
  return (
    <ul class="attachments sent" aria-label={t("attach.list")}>
      {files.map((file) => {
        const url = apiUrl(`sessions/${session}/attachments/${file.id}`);
        return file.image ? (
          <li key={file.id}>
            <a href={url} target="_blank" rel="noopener" title={file.name}>
              <img class="thumbnail" src={url} alt={file.name} loading="lazy" />
            </a>
          </li>
        ) : (
          <li key={file.id} class="attachment">
            <FileLink file={file} url={url} />
          </li>
        );
      })}
    </ul>
  );
}

function FileLink({ file, url }: { file: Attachment; url: string }) {
  return (
    <a href={url} target="_blank" rel="noopener" title={file.name}>
      {file.image ? <img class="thumbnail" src={url} alt="" /> : <Icon name="read" />}
      <Caption name={file.name}>{fileSize(file.size)}</Caption>
    </a>
  );
}

function Uploading({ upload }: { upload: Upload }) {
  const { name } = upload.file;
  return (
    <li class="attachment">
      <div>
        <Icon name={upload.error.value ? "alert" : "read"} />
        <Caption name={name}>
          {upload.error.value ? (
            <button type="button" class="text-button" onClick={() => upload.start()}>
              {t("attach.retry")}
            </button>
          ) : (
            <progress value={upload.progress.value} aria-label={t("attach.uploading", { name })} />
          )}
        </Caption>
      </div>
      <Remove name={name} onClick={() => upload.cancel()} />
    </li>
  );
}

function Caption({ name, children }: { name: string; children: ComponentChildren }) {
  return (
    <span class="attachment-caption">
      <span class="ellipsis">{name}</span>
      <span class="muted">{children}</span>
    </span>
  );
}

function Remove({ name, onClick }: { name: string; onClick(): void }) {
  return (
    <button type="button" class="button quiet square small" aria-label={t("attach.remove", { name })} onClick={onClick}>
      <Icon name="close" />
    </button>
  );
}
