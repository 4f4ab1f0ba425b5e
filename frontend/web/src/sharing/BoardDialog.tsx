import { api, ofSession, reply } from "../api/client";
import { t } from "../i18n";
import { useListing } from "../state/live";
import { usePolled } from "../state/polling";
import { Dialog, DialogActions } from "../ui/Dialog";
import { Icon } from "../ui/Icon";
import "./board.css";

const ICONS = { pending: "circle", in_progress: "progress", completed: "done", dropped: "close" } as const;
const REFRESH_MS = 2000;

export function BoardDialog({ session, onClose }: { session: string; onClose(): void }) {
  const load = () => reply(api.GET("/api/v1/sessions/{session}/board", { params: ofSession(session) }));
  const { value: tasks, error } = usePolled(load, REFRESH_MS, [session]);
  return (
    <Dialog title={t("board.title")} onClose={onClose}>
      {error && <p role="alert">{error}</p>}
      <ul class="board">
        {tasks?.map((task) => (
          <li key={task.id}>
            <Icon name={ICONS[task.status]} />
            <div>
              <p>{task.title}</p>
              {task.note && <p class="muted">{task.note}</p>}
              <p class="footnote">
                {t(`board.status.${task.status}`)}
                {task.owner && <Owner session={task.owner} />}
              </p>
            </div>
          </li>
        ))}
      </ul>
      <DialogActions close={t("app.done")} />
    </Dialog>
  );
}

function Owner({ session }: { session: string }) {
  return <> · {useListing(session).listed?.title ?? session}</>;
}
