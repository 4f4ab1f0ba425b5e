import { useEffect, useState } from "preact/hooks";
import { api, ofSession, reply } from "../api/client";
import type { components } from "../api/schema";
import type { Session } from "../api/types";
import { t } from "../i18n";
import { sessions } from "../state/live";
import { ErrorText, useAction } from "../ui/action";
import { Dialog, DialogActions } from "../ui/Dialog";
import "./worktrees.css";

type Status = components["schemas"]["WorktreeStatus"];

/** Few enough to leave the buttons in view on a phone. */
const NAMED = 5;

/** Removal is forced only if work was shown here, so a tree that looked clean is checked again by its host. */
export function RemoveDialog({ session, onClose }: { session: Session; onClose(): void }) {
  const [status, setStatus] = useState<Status>();
  const action = useAction();
  const params = ofSession(session.id);
  const runs = !!sessions.value?.find(({ id }) => id === session.id)?.pid;
  const force = !!status && status.uncommitted_count + status.unmerged_count > 0;
  const load = async () => setStatus(await reply(api.GET("/api/v1/sessions/{session}/worktree", { params })));
  useEffect(() => void action.run(load), []);

  async function remove() {
    try {
      await reply(api.POST("/api/v1/sessions/{session}/worktree/remove", { params, body: { force } }));
    } catch (error) {
      await load();
      throw error;
    }
    onClose();
  }

  return (
    <Dialog title={t("worktree.remove")} onClose={onClose}>
      <p class="muted">{t("worktree.removeHelp")}</p>
      {status && (
        <>
          <Work kind="uncommitted" names={status.uncommitted} count={status.uncommitted_count} />
          <Work kind="unmerged" names={status.unmerged} count={status.unmerged_count} />
          {!force && <p>{t("worktree.clean")}</p>}
        </>
      )}
      <ErrorText error={runs ? t("worktree.runs") : action.error} />
      <DialogActions close={t("app.cancel")}>
        <button
          type="button"
          class="button danger"
          disabled={!status || runs || action.busy}
          onClick={() => action.run(remove)}
        >
          {t(force ? "worktree.force" : "worktree.confirm")}
        </button>
      </DialogActions>
    </Dialog>
  );
}

function Work({ kind, names, count }: { kind: "uncommitted" | "unmerged"; names: readonly string[]; count: number }) {
  if (count === 0) return null;
  return (
    <div class="worktree-work">
      <p>{t(`worktree.${kind}`, { count })}</p>
      <ul>
        {names.slice(0, NAMED).map((name) => (
          <li key={name}>
            <code>{name}</code>
          </li>
        ))}
        {count > NAMED && <li>{t("worktree.more", { count: count - NAMED })}</li>}
      </ul>
    </div>
  );
}
