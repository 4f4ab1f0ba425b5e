import { t } from "../i18n";
import { open } from "../router";
import { late } from "../ui/late";
import { registerCommand } from "../workspace/commands";
import { registerPane } from "../workspace/panes";

const title = () => t("jobs.title");

registerPane("jobs", {
  path: "jobs",
  title,
  icon: "clock",
  component: late(async () => (await import("./JobsView")).JobsView),
});
registerCommand("jobs.open", { title, icon: "clock", menus: ["sidebar"], order: 16, run: () => open("jobs") });
