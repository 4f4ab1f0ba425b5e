import { t } from "../i18n";
import { late } from "../ui/late";
import { registerPane } from "../workspace/panes";

export const NativeCard = late(async () => (await import("./NativeCard")).NativeCard);

registerPane("subagent", {
  path: "sessions/:session/subagents/:call",
  title: () => t("chat.subAgent"),
  icon: "agent",
  component: late(async () => (await import("./SubAgentPane")).SubAgentPane),
});
