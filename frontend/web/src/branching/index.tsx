import { useContext } from "preact/hooks";
import { api, ofSession, reply } from "../api/client";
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
  const at = (show: typeof showRewind) => async () => {
    try {
      const turn = session.stored ? await storedTurn(session, prompt) : turnOf(items, prompt)?.number;
      if (turn) show(session, turn);
      else toast(t("rewind.notEnded"));
    } catch (error) {
      toast((error as Error).message);
    }
  };
  const rewind: MenuItem = { title: t("rewind.here"), icon: "undo", run: at(showRewind) };
  const fork: MenuItem = { title: t("fork.here"), icon: "branch", run: at(showFork) };
  return session.agent.capabilities?.fork_at ? [rewind, fork] : [rewind];
}

/** Listing a stored conversation's turns has them numbered. */
async function storedTurn(session: Session, prompt: ItemOf<"user">): Promise<number | undefined> {
  const points = await reply(api.GET("/api/v1/sessions/{session}/rewind", { params: ofSession(session.id) }));
  const point = points.findLast(({ first_item }) => first_item !== null && first_item <= prompt.id);
  return point && prompt.id <= point.last_item ? point.turn : undefined;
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
