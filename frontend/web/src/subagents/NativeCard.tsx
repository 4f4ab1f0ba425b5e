import type { Item, ItemOf } from "../api/types";
import { Failures } from "../chat/calls";
import type { ItemProps } from "../chat/renderers";
import { t } from "../i18n";
import { useListing } from "../state/live";
import { isOpen } from "../state/timeline";
import { TaskButton } from "../tasks/actions";
import { paneUrl } from "../workspace/panes";
import { Card, type Tone, Words } from "./Card";

const GLIMPSE_CHARACTERS = 200;

const TONES: Record<ItemOf<"tool">["status"], Tone> = {
  open: "working",
  done: "good",
  failed: "bad",
  denied: "stopped",
  interrupted: "stopped",
  no_result: "mixed",
};

/** `inPane` is for the head of its own pane, where its steps and its report follow. */
export function NativeCard({ item, session, nested, inPane }: ItemProps<"tool"> & { inPane?: boolean }) {
  const task = useListing(session).listed?.agent.tasks?.find((task) => task.item === item.id);
  const working = isOpen(item);
  const asks = nested.some((step) => step.kind === "request" && isOpen(step));
  const activity = working && !inPane && nested.map(activityOf).findLast(Boolean);
  return (
    <Card
      title={item.title || item.name}
      state={asks ? t("subagent.asks") : t(`subagent.status.${item.status}`)}
      tone={asks ? "waiting" : TONES[item.status]}
      facts={[t("chat.subAgent"), item.agent?.model, working && item.agent?.background && t("subagent.background")]}
      url={inPane ? undefined : paneUrl("subagent", { session, call: item.id })}
      actions={
        <>
          {task && <TaskButton session={session} task={task} verb="stop" look="button small" />}
          <Failures items={nested} />
        </>
      }
    >
      {activity && <p class="ellipsis agent-card-activity">{activity}</p>}
      {item.text && !working && !(inPane && item.status === "done") && <Words text={item.text} />}
    </Card>
  );
}

function activityOf(step: Item): string {
  if (step.kind === "tool") return `${step.name} ${step.title.slice(0, GLIMPSE_CHARACTERS)}`;
  return step.kind === "assistant" ? step.text.slice(-GLIMPSE_CHARACTERS) : "";
}
