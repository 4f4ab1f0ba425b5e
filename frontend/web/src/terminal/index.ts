import { t } from "../i18n";
import { late } from "../ui/late";
import { registerCommand } from "../workspace/commands";
import { sessionBodies } from "../workspace/slots";
import { harnessModes } from "../state/harnesses";
import { newShell, resume, STOPPED } from "./actions";

sessionBodies.register("terminal", {
  when: "session.mode == 'terminal'",
  component: late(async () => (await import("./TerminalView")).TerminalView),
});

for (const mode of ["terminal", "chat"] as const) {
  registerCommand(`terminal.resume.${mode}`, {
    title: () => t(`terminal.resume.${mode}`),
    icon: mode === "chat" ? "agent" : "execute",
    when: `${STOPPED} && ${mode === "chat" ? "session.mode == 'terminal' && " : ""}harnessModes.${mode}`,
    menus: ["session"],
    run: ({ session }) => session && resume(session, mode),
  });
}

registerCommand("terminal.newShell", {
  title: () => t("terminal.newShell"),
  icon: "execute",
  when: "session && session.state != 'stale'",
  menus: ["session"],
  keys: "ctrl+, t",
  run: ({ session }) => session && newShell(session),
});
