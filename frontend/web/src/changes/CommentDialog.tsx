import { useState } from "preact/hooks";
import { api, ofSession, reply } from "../api/client";
import { RetryId } from "../api/ids";
import { t } from "../i18n";
import { ErrorText, useAction } from "../ui/action";
import { Dialog, DialogActions } from "../ui/Dialog";
import { toast } from "../ui/overlays";
import { commentPrompt, type Line, quoted } from "./lines";

interface Props {
  session: string;
  path: string;
  line: Line;
  onClose(): void;
}

/** A dialog, so that what is typed outlasts a diff that changes beneath it. */
export function CommentDialog({ session, path, line, onClose }: Props) {
  const [comment, setComment] = useState("");
  const [retry] = useState(() => new RetryId());
  const sending = useAction();
  const place = t(line.kind === "removed" ? "changes.onRemoved" : "changes.onLine", { path, line: `${line.number}` });

  async function send() {
    const text = commentPrompt(place, line, comment);
    const body = { id: retry.for(text), text, images: [], attachments: [], steer: false, from_draft: false };
    const { queue } = await reply(api.POST("/api/v1/sessions/{session}/prompts", { params: ofSession(session), body }));
    toast(t(queue.length ? "changes.queued" : "changes.sent"));
    onClose();
  }
  const submit = () => comment.trim() && sending.run(send);

  return (
    <Dialog title={t("changes.comment")} onClose={onClose}>
      <div class="line-comment">
        <p class="footnote">{place}</p>
        <code>{quoted(line)}</code>
        <textarea
          class="input"
          aria-label={t("changes.commentText")}
          rows={4}
          value={comment}
          onInput={(event) => setComment(event.currentTarget.value)}
          onKeyDown={(event) => event.key === "Enter" && (event.ctrlKey || event.metaKey) && submit()}
        />
      </div>
      <ErrorText error={sending.error} />
      <DialogActions close={t("app.cancel")}>
        <button type="button" class="button primary" disabled={sending.busy || !comment.trim()} onClick={submit}>
          {t("changes.send")}
        </button>
      </DialogActions>
    </Dialog>
  );
}
