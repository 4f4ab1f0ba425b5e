import { t } from "../i18n";
import { open } from "../router";
import { late } from "../ui/late";
import { registerCommand } from "../workspace/commands";
import { registerPane } from "../workspace/panes";

export const WaitBar = late(async () => (await import("./WaitBar")).WaitBar);

const title = () => t("quota.title");

registerPane("quota", {
  path: "quota",
  title,
  icon: "gauge",
  component: late(async () => (await import("./QuotaView")).QuotaView),
});
registerCommand("quota.open", { title, icon: "gauge", menus: ["sidebar"], order: 15, run: () => open("quota") });
