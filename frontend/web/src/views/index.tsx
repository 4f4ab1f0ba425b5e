import { api, loggedOut, ofSession, reply } from "../api/client";
import { t } from "../i18n";
import { open, paths } from "../router";
import { findSession } from "../state/live";
import { Confirm } from "../ui/Confirm";
import { late } from "../ui/late";
import { showOverlay } from "../ui/overlays";
import { registerCommand } from "../workspace/commands";
import { registerPane } from "../workspace/panes";
import { SessionPane } from "./SessionPane";
import "./new-session.css";
import "./sidebar.css";

const NewSession = late(async () => (await import("./NewSession")).NewSession);
const Home = late(async () => (await import("./NewSession")).Home);

registerPane("home", { path: paths.home, title: () => t("new.title"), icon: "plus", component: Home });
registerPane("new", { path: paths.new, title: () => t("new.title"), icon: "plus", component: NewSession });
registerPane("session", {
  path: "sessions/:session",
  title: ({ session }) => findSession(session)?.title || t("list.untitled"),
  icon: "agent",
  component: SessionPane,
});

registerCommand("session.new", {
  title: () => t("new.title"),
  icon: "plus",
  keys: "ctrl+, n",
  run: () => open(paths.new),
});
registerCommand("session.close", {
  title: () => t("session.closeConfirm"),
  icon: "power",
  when: "(session.pid || session.asleep) && session.state != 'stale'",
  menus: ["session"],
  order: 800,
  run({ session }) {
    if (!session) return;
    const act = () => reply(api.POST("/api/v1/sessions/{session}/close", { params: ofSession(session.id) }));
    showOverlay((close) => (
      <Confirm
        title={t("session.closeTitle")}
        help={t("session.closeHelp")}
        verb={t("session.closeConfirm")}
        act={act}
        onClose={close}
      />
    ));
  },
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
