import type { Session } from "../api/types";
import { t } from "../i18n";
import { open, paths } from "../router";
import { mark } from "../state/marks";
import { late } from "../ui/late";
import { showOverlay, toast } from "../ui/overlays";
import { registerCommand, runCommand } from "../workspace/commands";
import { type Context, phone } from "../workspace/context";
import { sidebarPanels } from "../workspace/slots";
import { SessionList } from "./SessionList";
import { renaming } from "./state";

const RenameDialog = late(async () => (await import("./Rename")).RenameDialog);

const REACHABLE = "session && session.state != 'stale'";

sidebarPanels.register("sessions", { component: SessionList });

function onSession(run: (session: Session, context: Context) => unknown) {
  return { menus: ["session"], run: (context: Context) => context.session && run(context.session, context) };
}

registerCommand("session.openBeside", {
  title: () => t("sidebar.openBeside"),
  icon: "splitRight",
  when: "session && inSidebar && !phone",
  order: 5,
  ...onSession(({ id }) => open(paths.session(id), { beside: true })),
});
registerCommand("session.rename", {
  title: () => t("sidebar.rename"),
  icon: "edit",
  when: REACHABLE,
  order: 110,
  ...onSession((session, { inSidebar }) => {
    if (inSidebar) renaming.value = session.id;
    else showOverlay((close) => <RenameDialog session={session} onClose={close} />);
  }),
});
registerCommand("session.star", {
  title: ({ session }) => t(session?.starred ? "sidebar.unstar" : "sidebar.star"),
  icon: "star",
  when: REACHABLE,
  order: 120,
  ...onSession(({ id, starred }) => mark(id, { starred: !starred })),
});
registerCommand("session.seen", {
  title: () => t("sidebar.seen"),
  icon: "check",
  when: `${REACHABLE} && session.unread`,
  order: 130,
  ...onSession(({ id, unread }) => mark(id, { seen: unread })),
});
registerCommand("session.archive", {
  title: ({ session }) => t(session?.archived ? "sidebar.unarchive" : "sidebar.archive"),
  icon: "archive",
  when: REACHABLE,
  order: 140,
  ...onSession(async (session) => {
    await mark(session.id, { archived: !session.archived });
    if (session.archived) return;
    const run = () => runCommand("session.archive", { session: { ...session, archived: true } });
    toast(t("sidebar.wasArchived", { title: session.title }), { action: { title: t("sidebar.undo"), run } });
  }),
});
registerCommand("sidebar.filter", {
  title: () => t("sidebar.filter"),
  icon: "search",
  keys: "ctrl+, /",
  run() {
    if (phone.value) open(paths.home);
    requestAnimationFrame(() => document.querySelector<HTMLElement>(".sidebar-filter input")?.focus());
  },
});
