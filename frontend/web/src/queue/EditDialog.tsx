import { useState } from "preact/hooks";
import type { QueueEntry } from "../api/types";
import { t } from "../i18n";
import { ErrorText, useAction } from "../ui/action";
import { CopyButton } from "../ui/CopyButton";
import { Dialog } from "../ui/Dialog";

interface Props {
  entry: QueueEntry;
  save(text: string): Promise<unknown>;
  onClose(): void;
}

/** Outlives its entry, so that the text of a refused edit stays with the person. */
export function EditDialog({ entry, save, onClose }: Props) {
  const [text, setText] = useState(entry.text);
  const saving = useAction();
  const submit = () => saving.run(() => save(text).then(onClose));
  return (
    <Dialog title={t("queue.editTitle")} onClose={onClose}>
      <textarea
        class="input queue-editor"
        aria-label={t("queue.text")}
        rows={6}
        value={text}
        onInput={(event) => setText(event.currentTarget.value)}
        onKeyDown={(event) => event.key === "Enter" && (event.ctrlKey || event.metaKey) && submit()}
      />
      {entry.images + entry.attachments.length > 0 && <p class="muted">{t("queue.kept")}</p>}
      <ErrorText error={saving.error} />
      <form method="dialog" class="dialog-actions">
        {saving.error && <CopyButton text={() => text} />}
        <button type="submit" class="button">
          {t("app.cancel")}
        </button>
        <button type="button" class="button primary" disabled={saving.busy} onClick={submit}>
          {t("queue.save")}
        </button>
      </form>
    </Dialog>
  );
}
