import { t } from "../i18n";
import { open } from "../router";
import { late } from "../ui/late";
import { registerCommand } from "../workspace/commands";
import { paneUrl, registerPane } from "../workspace/panes";

const title = () => t("ledger.title");

registerPane("usage", {
  path: "usage",
  title,
  icon: "chart",
  component: late(async () => (await import("./UsagePane")).UsagePane),
});
registerCommand("usage.open", { title, icon: "chart", menus: ["sidebar"], order: 15, run: () => open("usage") });
registerCommand("usage.session", {
  title: () => t("ledger.ofSession"),
  icon: "chart",
  when: "session",
  menus: ["session"],
  order: 88,
  run: ({ session }) => open(paneUrl("usage", { session: session?.id, period: "all" })),
});
