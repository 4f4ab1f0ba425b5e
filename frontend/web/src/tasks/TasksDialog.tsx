import { t } from "../i18n";
import { useListing } from "../state/live";
import { Dialog, DialogActions } from "../ui/Dialog";
import { Icon } from "../ui/Icon";
import { TaskButton } from "./actions";

export function TasksDialog({ session, onClose }: { session: string; onClose(): void }) {
  const agent = useListing(session).listed?.agent;
  return (
    <Dialog title={t("tasks.title")} onClose={onClose}>
      {agent?.tasks.length ? (
        <ul class="tasks">
          {agent.tasks.map((task) => (
            <li key={task.id}>
              <Icon name={task.kind === "command" ? "execute" : task.kind} />
              <div>
                <p>{task.title}</p>
                <p class="footnote">{t(task.background ? "tasks.inBackground" : "tasks.awaited")}</p>
              </div>
              <div class="task-verbs">
                {!task.background && agent.capabilities?.backgrounding && (
                  <TaskButton session={session} task={task} verb="background" />
                )}
                <TaskButton session={session} task={task} verb="stop" />
              </div>
            </li>
          ))}
        </ul>
      ) : (
        <p class="muted">{t("tasks.none")}</p>
      )}
      <DialogActions close={t("app.done")} />
    </Dialog>
  );
}
