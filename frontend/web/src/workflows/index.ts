import { t } from "../i18n";
import { open } from "../router";
import { late } from "../ui/late";
import { registerCommand } from "../workspace/commands";
import { registerPane } from "../workspace/panes";

const title = () => t("workflows.runs");

registerPane("runs", {
  path: "runs",
  title,
  icon: "agent",
  component: late(async () => (await import("./RunsView")).RunsView),
});
registerPane("workflow", {
  path: "workflows/:workflow",
  title: () => t("workflows.workflow"),
  icon: "branch",
  component: late(async () => (await import("./WorkflowView")).WorkflowView),
});
registerCommand("runs.open", { title, icon: "agent", menus: ["sidebar"], order: 15, run: () => open("runs") });
