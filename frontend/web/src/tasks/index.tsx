import { t } from "../i18n";
import { type ChipProps, statusChips } from "../status/StatusBar";
import { Icon } from "../ui/Icon";
import { late } from "../ui/late";
import { showOverlay } from "../ui/overlays";

const TasksDialog = late(async () => (await import("./TasksDialog")).TasksDialog);

function Tasks({ session: { id, agent } }: ChipProps) {
  if (!agent.tasks?.length) return null;
  const show = () => showOverlay((close) => <TasksDialog session={id} onClose={close} />);
  return (
    <>
      <Icon name="progress" />
      <button type="button" class="text-button" aria-haspopup="dialog" onClick={show}>
        {t("tasks.chip", { count: agent.tasks.length })}
      </button>
    </>
  );
}

statusChips.register("tasks", Tasks);
