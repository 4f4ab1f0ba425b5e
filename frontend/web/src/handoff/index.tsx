import { t } from "../i18n";
import { late } from "../ui/late";
import { showOverlay } from "../ui/overlays";
import { registerCommand } from "../workspace/commands";

export const HandoffCard = late(async () => (await import("./Card")).Card);
const HandoffDialog = late(async () => (await import("./HandoffDialog")).HandoffDialog);

registerCommand("handoff.start", {
  title: () => t("handoff.start"),
  icon: "handoff",
  when: "session && session.state != 'stale' && (session.turns != 0 || session.stored)",
  menus: ["session"],
  order: 60,
  run: ({ session }) => session && showOverlay((close) => <HandoffDialog session={session} onClose={close} />),
});
