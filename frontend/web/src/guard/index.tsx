import { t } from "../i18n";
import { type ChipProps, statusChips } from "../status/StatusBar";
import { Icon } from "../ui/Icon";
import { late } from "../ui/late";
import { showOverlay } from "../ui/overlays";
import { registerCommand } from "../workspace/commands";

const LimitsDialog = late(async () => (await import("./LimitsDialog")).LimitsDialog);

function showLimits(session: string) {
  showOverlay((close) => <LimitsDialog session={session} onClose={close} />);
}

registerCommand("session.limits", {
  title: () => t("guard.command"),
  icon: "shield",
  when: "session && session.state != 'stale'",
  menus: ["session"],
  run: ({ session }) => session && showLimits(session.id),
});

function Parked({ session: { id, parked } }: ChipProps) {
  if (!parked) return null;
  return (
    <>
      <Icon name="shield" />
      <button type="button" class="text-button" aria-haspopup="dialog" onClick={() => showLimits(id)}>
        {t("guard.parked")}
      </button>
    </>
  );
}

statusChips.register("parked", Parked);
