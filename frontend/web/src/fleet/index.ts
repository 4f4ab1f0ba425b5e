import { t } from "../i18n";
import { open, paths } from "../router";
import { late } from "../ui/late";
import { registerCommand } from "../workspace/commands";
import { registerPane } from "../workspace/panes";

const title = () => t("fleet.title");

registerPane("fleet", {
  path: paths.fleet,
  title,
  icon: "host",
  component: late(async () => (await import("./FleetView")).FleetView),
});
registerCommand("fleet.open", { title, icon: "host", keys: "ctrl+, h", run: () => open(paths.fleet) });
