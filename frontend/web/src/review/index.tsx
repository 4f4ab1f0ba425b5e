import { t } from "../i18n";
import { late } from "../ui/late";
import { showOverlay } from "../ui/overlays";
import { registerCommand } from "../workspace/commands";

const ReviewDialog = late(async () => (await import("./ReviewDialog")).ReviewDialog);

registerCommand("session.review", {
  title: () => t("review.command"),
  icon: "search",
  when: "session && session.mode == 'chat' && session.state != 'stale' && !session.external && session.agent.capabilities.review",
  menus: ["session"],
  run: ({ session }) => session && showOverlay((close) => <ReviewDialog session={session.id} onClose={close} />),
});
