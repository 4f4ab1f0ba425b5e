import { t } from "../i18n";
import { type ChipProps, statusChips } from "../status/StatusBar";
import { Icon } from "../ui/Icon";
import { late } from "../ui/late";
import { showOverlay } from "../ui/overlays";
import { registerCommand } from "../workspace/commands";

const RemoveDialog = late(async () => (await import("./RemoveDialog")).RemoveDialog);

function Branch({ session: { worktree } }: ChipProps) {
  if (!worktree) return null;
  return (
    <>
      <Icon name="branch" label={t("worktree.branch")} />
      <span class="ellipsis" title={worktree.path}>
        {worktree.removed ? t("worktree.removed") : worktree.branch}
      </span>
    </>
  );
}

statusChips.register("worktree", Branch);

registerCommand("worktree.remove", {
  title: () => t("worktree.remove"),
  icon: "branch",
  when: "session && session.state != 'stale' && session.worktree && !session.worktree.removed",
  menus: ["session"],
  order: 150,
  run: ({ session }) => session && showOverlay((close) => <RemoveDialog session={session} onClose={close} />),
});
