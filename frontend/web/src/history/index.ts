import { effect } from "@preact/signals";
import { api, ofSession, reply } from "../api/client";
import type { Session } from "../api/types";
import { t } from "../i18n";
import { layout, open, paths } from "../router";
import { hosts } from "../state/hosts";
import { connection, findSession, sessionsKnown } from "../state/live";
import { noteOpened, openedStored } from "../state/stored";
import { late } from "../ui/late";
import { registerCommand } from "../workspace/commands";
import { groups } from "../workspace/layout";
import { locate, registerPane } from "../workspace/panes";
import { sidebarPanels } from "../workspace/slots";

export const StoredNotice = late(async () => (await import("./StoredNotice")).StoredNotice, { urgent: true });

const title = () => t("stored.title");

registerPane("history", {
  path: paths.history,
  title,
  icon: "history",
  component: late(async () => (await import("./HistoryPane")).HistoryPane),
});
registerCommand("history.open", { title, icon: "history", keys: "ctrl+, y", run: () => open(paths.history) });
sidebarPanels.register("history", { order: 60, component: late(async () => (await import("./Recent")).Recent) });

// After a reload or a deep link, a tab may be about a conversation that no list has told of.
const asked = new Set<string>();
effect(() => {
  if (connection.value !== "online" || !sessionsKnown.value) return asked.clear();
  for (const url of groups(layout.value).flatMap(({ tabs }) => tabs)) {
    const id = locate(url)?.params.session;
    if (!id || asked.has(id) || findSession(id)) continue;
    asked.add(id);
    reply(api.GET("/api/v1/sessions/{session}", { params: ofSession(id) })).then(
      (session) => session.stored && noteOpened(asItsHostIs(session)),
      () => {}, // The pane says why when it is shown.
    );
  }
});

// The list of sessions does not say when the host of such a conversation is lost or back.
hosts.subscribe(() => {
  for (const session of openedStored.peek().values()) noteOpened(asItsHostIs(session));
});

function asItsHostIs(session: Session): Session {
  const host = hosts.value.find(({ name }) => name === session.host);
  return host?.state === "unreachable"
    ? { ...session, state: "stale", last_seen: host.last_seen }
    : { ...session, state: "stopped" };
}
