import type { ComponentProps } from "preact";
import { t } from "../i18n";
import { Fold } from "../ui/Fold";
import { late } from "../ui/late";
import { showOverlay } from "../ui/overlays";
import { registerCommand } from "../workspace/commands";

const SettingsDialog = late(async () => (await import("./SettingsDialog")).SettingsDialog);
const RulesDialog = late(async () => (await import("./RulesDialog")).RulesDialog);
const StartSettings = late(async () => (await import("./StartSettings")).StartSettings);

export function StartSettingsFold(props: ComponentProps<typeof StartSettings>) {
  return (
    <Fold icon="settings" label={[t("agentSettings.title"), ...Object.values(props.value)].join(" · ")}>
      {() => <StartSettings {...props} />}
    </Fold>
  );
}

export function showAgentSettings(session: string) {
  showOverlay((close) => <SettingsDialog session={session} onClose={close} />);
}

registerCommand("session.agentSettings", {
  title: () => t("agentSettings.title"),
  icon: "settings",
  when: "session && session.mode == 'chat' && session.state != 'stale'",
  menus: ["session"],
  run: ({ session }) => session && showAgentSettings(session.id),
});

registerCommand("session.rules", {
  title: () => t("rules.title"),
  icon: "shield",
  when: "session && session.mode == 'chat' && session.state != 'stale' && session.agent.capabilities.rules",
  menus: ["session"],
  run: ({ session }) => session && showOverlay((close) => <RulesDialog session={session.id} onClose={close} />),
});
