import { t } from "../i18n";
import { open } from "../router";
import { late } from "../ui/late";
import { registerCommand } from "../workspace/commands";
import { paneUrl, registerPane } from "../workspace/panes";

const title = () => t("ops.title");

registerPane("ops", {
  path: "ops",
  title,
  icon: "pulse",
  component: late(async () => (await import("./OpsView")).OpsView),
});
registerCommand("ops.open", { title, icon: "pulse", menus: ["sidebar"], order: 20, run: () => open("ops") });
registerCommand("ops.inspect", {
  title: () => t("ops.inspect"),
  icon: "pulse",
  when: "session",
  menus: ["session"],
  order: 90,
  run: ({ session }) => open(paneUrl("ops", { actor: `${session?.host}/session/${session?.id}` })),
});
