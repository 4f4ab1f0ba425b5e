import { t } from "../i18n";
import { harnessModes } from "../state/harnesses";
import { late } from "../ui/late";
import { registerCommand } from "../workspace/commands";
import { contextKeys } from "../workspace/context";
import { sessionBodies } from "../workspace/slots";
import { newShell, resume } from "./actions";

const STOPPED = "session && session.pid == null && !session.external && session.state != 'stale'";

sessionBodies.register("terminal", {
  when: "session.mode == 'terminal'",
  component: late(async () => (await import("./TerminalView")).TerminalView),
});

contextKeys.register("harnessModes", ({ session }) =>
  Object.fromEntries(harnessModes(session).map((mode) => [mode, true])),
);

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
