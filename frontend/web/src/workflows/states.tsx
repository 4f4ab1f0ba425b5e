import type { Workflow, WorkflowTask } from "../api/types";
import { t } from "../i18n";
import type { Tone } from "../subagents/Card";
import { Icon, type IconName } from "../ui/Icon";
import "./workflows.css";

type State = (Workflow | WorkflowTask)["state"];

export const LOOKS: Record<State, [Tone, IconName]> = {
  pending: ["stopped", "circle"],
  queued: ["waiting", "clock"],
  running: ["working", "progress"],
  settling: ["working", "progress"],
  cancelling: ["waiting", "clock"],
  completed: ["good", "check"],
  partial: ["mixed", "alert"],
  failed: ["bad", "alert"],
  timed_out: ["bad", "clock"],
  cancelled: ["stopped", "stop"],
  skipped: ["stopped", "close"],
};

export function nameOf(state: State): string {
  const isOwn = state === "pending" || state === "skipped" || state === "cancelling";
  return isOwn ? t(`workflows.state.${state}`) : t(`subagent.state.${state}`);
}

export function StateLabel({ state, waiting }: { state: State; waiting?: WorkflowTask["waiting"] }) {
  const [tone, icon] = waiting ? (["waiting", "clock"] as const) : LOOKS[state];
  return (
    <span class="workflow-state" data-tone={tone}>
      <Icon name={icon} />
      {waiting ? t(`subagent.waiting.${waiting}`) : nameOf(state)}
    </span>
  );
}

export function progressOf({ counts }: Workflow): string {
  const total = Object.values(counts).reduce((sum, count) => sum + count, 0);
  return t("workflows.progress", { done: counts.completed ?? 0, total });
}
