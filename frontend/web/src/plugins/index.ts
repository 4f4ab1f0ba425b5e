import { t } from "../i18n";
import { open } from "../router";
import { late } from "../ui/late";
import { registerCommand } from "../workspace/commands";
import { registerPane } from "../workspace/panes";
import "./runtime/loader";

const title = () => t("plugins.title");

registerPane("plugins", {
  path: "plugins",
  title,
  icon: "other",
  component: late(async () => (await import("./PluginsView")).PluginsView),
});
registerCommand("plugins.open", { title, icon: "other", menus: ["sidebar"], order: 17, run: () => open("plugins") });
