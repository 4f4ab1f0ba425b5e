import { api, ofSession, reply } from "../api/client";
import { registerItem } from "../chat/renderers";
import { t } from "../i18n";
import { late } from "../ui/late";
import { showOverlay } from "../ui/overlays";
import { registerCommand } from "../workspace/commands";
import { Compaction } from "./Compaction";

const ContextDialog = late(async () => (await import("./ContextDialog")).ContextDialog);

export function showContext(session: string) {
  showOverlay((close) => <ContextDialog id={session} onClose={close} />);
}

registerItem("compaction", Compaction);

registerCommand("session.compact", {
  title: () => t("context.compact"),
  icon: "compact",
  when: "session && session.mode == 'chat' && session.state != 'stale' && !session.external && session.agent.capabilities.compact && session.agent.conversation",
  menus: ["session"],
  run: ({ session }) =>
    session && reply(api.POST("/api/v1/sessions/{session}/compact", { params: ofSession(session.id) })),
});
