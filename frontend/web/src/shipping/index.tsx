import type { ComponentType } from "preact";
import type { Session } from "../api/types";
import { registerItem } from "../chat/renderers";
import { t } from "../i18n";
import { Icon, type IconName } from "../ui/Icon";
import { late } from "../ui/late";
import { showOverlay } from "../ui/overlays";
import { registerCommand } from "../workspace/commands";
import { changesActions } from "../workspace/slots";
import type { DialogProps } from "./Shell";

const REACHABLE = "session && session.state != 'stale'";
const TITLES = { commit: "ship.commit", merge: "ship.merge", push: "ship.push" } as const;

function offer(name: keyof typeof TITLES, icon: IconName, when: string, Dialog: ComponentType<DialogProps>) {
  const title = () => t(TITLES[name]);
  const show = (session: Session) => showOverlay((close) => <Dialog session={session} onClose={close} />);
  registerCommand(`git.${name}`, { title, icon, when, run: ({ session }) => session && show(session) });
  changesActions.register(`git.${name}`, {
    when,
    component: ({ session }) => (
      <button type="button" class="button small" onClick={() => show(session)}>
        <Icon name={icon} />
        {title()}
      </button>
    ),
  });
}

const CommitDialog = late(async () => (await import("./CommitDialog")).CommitDialog);
const MergeDialog = late(async () => (await import("./MergeDialog")).MergeDialog);
const PushDialog = late(async () => (await import("./PushDialog")).PushDialog);
const Mark = late(async () => (await import("./Mark")).Mark);

offer("commit", "commit", REACHABLE, CommitDialog);
offer("merge", "branch", `${REACHABLE} && session.worktree && !session.worktree.removed`, MergeDialog);
offer("push", "upload", REACHABLE, PushDialog);
registerItem("git", Mark);
