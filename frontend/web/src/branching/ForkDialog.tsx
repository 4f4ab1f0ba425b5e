import { useRef } from "preact/hooks";
import { api, ofSession, reply } from "../api/client";
import { RetryId } from "../api/ids";
import type { Session } from "../api/types";
import { t } from "../i18n";
import { open, paths } from "../router";
import { ErrorText, useAction } from "../ui/action";
import { Dialog, DialogActions } from "../ui/Dialog";
import { handBack } from "./prompts";

export function ForkDialog({ session, turn, onClose }: { session: Session; turn?: number; onClose(): void }) {
  const action = useAction();
  const id = useRef(new RetryId()).current;

  async function fork() {
    const body = { id: id.for(session.id), turn: turn ?? null, title: null };
    const forked = await reply(api.POST("/api/v1/sessions/{session}/fork", { params: ofSession(session.id), body }));
    handBack(forked);
    onClose();
    open(paths.session(forked.session.id));
  }

  return (
    <Dialog title={t("fork.title")} onClose={onClose}>
      <p>{turn ? t("fork.before", { turn }) : t("fork.whole")}</p>
      <p class="muted">{t("fork.help")}</p>
      <ErrorText error={action.error} />
      <DialogActions close={t("app.cancel")}>
        <button type="button" class="button primary" disabled={action.busy} onClick={() => action.run(fork)}>
          {t("fork.title")}
        </button>
      </DialogActions>
    </Dialog>
  );
}
