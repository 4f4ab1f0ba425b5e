import { api, loggedOut, reply } from "../api/client";
import { t } from "../i18n";
import { open, paths } from "../router";
import { sessions } from "../state/live";
import { registerCommand } from "../workspace/commands";
import { registerPane } from "../workspace/panes";
import { NewSession } from "./NewSession";
import { SessionPane } from "./SessionPane";
import "./sidebar.css";

registerPane("home", { path: paths.home, title: () => t("new.title"), icon: "plus", component: NewSession });
registerPane("new", { path: paths.new, title: () => t("new.title"), icon: "plus", component: NewSession });
registerPane("session", {
  path: "sessions/:session",
  title: ({ session }) => sessions.value?.find(({ id }) => id === session)?.title || t("list.untitled"),
  icon: "agent",
  component: SessionPane,
});

registerCommand("session.new", {
  title: () => t("new.title"),
  icon: "plus",
  keys: "ctrl+, n",
  run: () => open(paths.new),
});
registerCommand("logout", {
  title: () => t("list.logout"),
  icon: "logout",
  menus: ["sidebar"],
  order: 900,
  async run() {
    await reply(api.POST("/api/v1/logout"));
    loggedOut.value = true;
  },
});
