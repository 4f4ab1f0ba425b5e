import { t } from "../i18n";
import { open } from "../router";
import { late } from "../ui/late";
import { registerCommand } from "../workspace/commands";
import { registerPane } from "../workspace/panes";
import { changesUrl } from "./Counts";

registerPane("changes", {
  path: "sessions/:session/changes",
  title: () => t("changes.title"),
  icon: "changes",
  component: late(async () => (await import("./ChangesPane")).ChangesPane),
});

registerCommand("changes.open", {
  title: () => t("changes.open"),
  icon: "changes",
  when: "session",
  menus: ["session"],
  keys: "ctrl+, g",
  run: ({ session }) => session && open(changesUrl(session.id)),
});
