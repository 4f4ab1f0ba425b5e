import { api, ofSession, type Refused, reply } from "../api/client";
import type { Session } from "../api/types";
import { t } from "../i18n";
import { ErrorText, useAction } from "../ui/action";
import { Dialog, DialogActions } from "../ui/Dialog";
import { Icon } from "../ui/Icon";
import { runCommand } from "../workspace/commands";
import { FilePreview, usePreview } from "./FilePreview";
import { takeBack } from "./prompts";

async function redo({ id }: Session, expected: string | null): Promise<void> {
  await reply(api.POST("/api/v1/sessions/{session}/redo", { params: ofSession(id), body: { expected } }));
  takeBack(id);
}

function whatWasRewound({ redo }: Session): string {
  if (!redo) return "";
  return t(`redo.${redo.conversation ? (redo.files ? "both" : "conversation") : "files"}`, { turn: redo.turn });
}

/** Redoes at once, unless that would overwrite changes made since the rewind. */
export function RedoBar({ session }: { session: Session }) {
  const action = useAction();
  const attempt = () =>
    redo(session, null).catch((refusal: Refused) => {
      if (refusal.code !== "unconfirmed") throw refusal;
      runCommand("session.redo", { session });
    });
  return (
    <>
      <div class="redo-bar">
        <p role="status">{whatWasRewound(session)}</p>
        <button type="button" class="button small" disabled={action.busy} onClick={() => action.run(attempt)}>
          <Icon name="redo" />
          {t("redo.verb")}
        </button>
      </div>
      <ErrorText error={action.error} />
    </>
  );
}

export function RedoDialog({ session, onClose }: { session: Session; onClose(): void }) {
  const action = useAction();
  const files = session.redo?.files;
  const preview = usePreview(files ? session.redo?.turn : undefined, () =>
    reply(api.GET("/api/v1/sessions/{session}/redo/files", { params: ofSession(session.id) })),
  );
  return (
    <Dialog title={t("redo.title")} onClose={onClose}>
      <p class="muted">{whatWasRewound(session)}</p>
      {files && (
        <>
          <FilePreview {...preview} />
          <p class="footnote">{t("redo.overwrites")}</p>
        </>
      )}
      <ErrorText error={action.error} />
      <DialogActions close={t("app.cancel")}>
        <button
          type="button"
          class={files ? "button danger" : "button primary"}
          disabled={action.busy || (files && !preview.restoration)}
          onClick={() => action.run(() => preview.agree((expected) => redo(session, expected)).then(onClose))}
        >
          {t("redo.verb")}
        </button>
      </DialogActions>
    </Dialog>
  );
}
