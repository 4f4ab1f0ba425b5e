import { useContext } from "preact/hooks";
import type { ItemOf, Session } from "../api/types";
import { ChatConversation } from "../chat/items/MessageDetails";
import { t } from "../i18n";
import { type Timeline, turnOf } from "../state/timeline";
import { late } from "../ui/late";
import { MenuButton, type MenuItem } from "../ui/Menu";
import { showOverlay, toast } from "../ui/overlays";
import { registerCommand } from "../workspace/commands";

const RewindDialog = late(async () => (await import("./RewindDialog")).RewindDialog);
const ForkDialog = late(async () => (await import("./ForkDialog")).ForkDialog);
const RedoDialog = late(async () => (await import("./Redo")).RedoDialog);
export const RedoBar = late(async () => (await import("./Redo")).RedoBar);

const REACHABLE = "session && session.state != 'stale'";

function showRewind(session: Session, turn: number): void {
  showOverlay((close) => <RewindDialog session={session} turn={turn} onClose={close} />);
}

function showFork(session: Session, turn?: number): void {
  showOverlay((close) => <ForkDialog session={session} turn={turn} onClose={close} />);
}

/** The menu of a prompt that began a turn. It reads the timeline only when it opens. */
export function PromptMenu({ item }: { item: ItemOf<"user"> }) {
  const conversation = useContext(ChatConversation);
  const items = () => {
    const timeline = conversation?.timeline.peek();
    return timeline ? actionsAt(timeline, item) : [];
  };
  return conversation ? <MenuButton label={t("rewind.promptMenu")} class="prompt-menu" items={items} /> : null;
}

function actionsAt({ items, session }: Timeline, prompt: ItemOf<"user">): MenuItem[] {
  const turn = turnOf(items, prompt)?.number;
  const at = (show: typeof showRewind) => () =>
    turn ? show(session, turn) : toast(t(session.stored ? "stored.unnumbered" : "rewind.notEnded"));
  const rewind: MenuItem = { title: t("rewind.here"), icon: "undo", run: at(showRewind) };
  const fork: MenuItem = { title: t("fork.here"), icon: "branch", run: at(showFork) };
  return session.agent.capabilities?.fork_at ? [rewind, fork] : [rewind];
}

registerCommand("session.rewind", {
  title: () => t("rewind.command"),
  icon: "undo",
  when: `${REACHABLE} && session.turns != 0 && !session.external`,
  menus: ["session"],
  order: 55,
  run: ({ session }) => session && showRewind(session, session.turns),
});
registerCommand("session.redo", {
  title: () => t("redo.title"),
  icon: "redo",
  when: `${REACHABLE} && session.redo`,
  menus: ["session"],
  order: 56,
  run: ({ session }) => session && showOverlay((close) => <RedoDialog session={session} onClose={close} />),
});
registerCommand("session.fork", {
  title: () => t("fork.command"),
  icon: "branch",
  when: `${REACHABLE} && session.agent.capabilities.fork`,
  menus: ["session"],
  order: 57,
  run: ({ session }) => session && showFork(session),
});
