import { t } from "../i18n";
import { open } from "../router";
import { harnessHasService } from "../state/harnesses";
import { type ChipProps, statusChips } from "../status/StatusBar";
import { Icon } from "../ui/Icon";
import { Link } from "../ui/Link";
import { late } from "../ui/late";
import { registerCommand } from "../workspace/commands";
import { contextKeys } from "../workspace/context";
import { paneUrl, registerPane } from "../workspace/panes";
import { settingsSections } from "../workspace/slots";

contextKeys.register("harnessService", ({ session }) => harnessHasService(session));

registerPane("keeper", {
  path: "sessions/:session/keeper",
  title: () => t("keeper.pane"),
  icon: "power",
  component: late(async () => (await import("./KeeperPane")).KeeperPane),
});
registerPane("keptTerminal", {
  path: "keeper/:host/terminals/:terminal",
  title: () => t("keeper.terminal"),
  icon: "execute",
  component: late(async () => (await import("./KeptTerminal")).KeptTerminal),
});
registerCommand("keeper.open", {
  title: () => t("keeper.pane"),
  icon: "power",
  when: "session && session.state != 'stale' && session.agent.conversation && harnessService",
  menus: ["session"],
  order: 58,
  run: ({ session }) => session && open(paneUrl("keeper", { session: session.id })),
});
settingsSections.register("keeper", {
  title: () => t("keeper.title"),
  order: 50,
  component: late(async () => (await import("./Switches")).Switches),
});

function Staged({ session }: ChipProps) {
  if (!session.revert_staged) return null;
  return (
    <>
      <Icon name="undo" />
      <Link class="text-button" to={paneUrl("keeper", { session: session.id })}>
        {t("keeper.staged")}
      </Link>
    </>
  );
}

statusChips.register("staged", Staged);
