import { api, reply } from "../api/client";
import type { Task } from "../api/types";
import { t } from "../i18n";
import { useListing } from "../state/live";
import { ErrorText, useAction } from "../ui/action";
import "./tasks.css";

interface Props {
  session: string;
  task: Task;
  verb: "background" | "stop";
  look?: string;
}

export function TaskButton({ session, task, verb, look = "button" }: Props) {
  const action = useAction();
  const params = { path: { session, task: task.id } };
  const ask = () => reply(api.POST(`/api/v1/sessions/{session}/tasks/{task}/${verb}`, { params }));
  return (
    <>
      <button type="button" class={look} aria-busy={action.busy} onClick={() => action.run(ask)}>
        {t(`tasks.${verb}`)}
      </button>
      <ErrorText error={action.error} />
    </>
  );
}

/** Under a running call, once the agent has made a task of it. */
export function RunInBackground({ session, call }: { session: string; call: number }) {
  const agent = useListing(session).listed?.agent;
  const task = agent?.capabilities?.backgrounding && agent.tasks.find((task) => task.item === call && !task.background);
  return task ? (
    <div class="footnote task-offer">
      <TaskButton session={session} task={task} verb="background" look="text-button" />
    </div>
  ) : null;
}
