import { Refused } from "../api/client";
import type { Session } from "../api/types";
import { listFolder } from "../files/api";
import { t } from "../i18n";
import { harnessName } from "../state/harnesses";
import { usePolled } from "../state/polling";
import { Callout } from "../ui/Callout";
import { Icon } from "../ui/Icon";
import { available, runCommand } from "../workspace/commands";
import "./history.css";

const FOLDER_MS = 15_000;

/** Says that a conversation is read from the agent's store, and what keeps it from going on here. */
export function StoredNotice({ session }: { session: Session }) {
  const { id, host, cwd, stored, external } = session;
  const gone = usePolled(() => isFolderGone(id), FOLDER_MS, [id]).value;
  return (
    <div class="stored-notice">
      {gone ? (
        <Obstacle session={session} text={t("stored.gone", { cwd, host })} hint={t("stored.goneHelp")} />
      ) : (
        external && <Obstacle session={session} text={t("stored.external")} hint={t("stored.externalHelp")} forkable />
      )}
      {stored && (
        <p class="footnote">
          <Icon name="history" />
          {t("stored.label", { agent: harnessName(session) })}
        </p>
      )}
    </div>
  );
}

/** Why a prompt cannot be sent, with the way on: a fork where that can work, and otherwise a handoff. */
function Obstacle({ session, forkable, ...words }: { session: Session; text: string; hint: string; forkable?: true }) {
  const forks = forkable && available("session.fork", { session });
  const run = () => runCommand(forks ? "session.fork" : "handoff.start", { session });
  return (
    <div class="stored-obstacle" role="status">
      <Callout level="warning" {...words} />
      <button type="button" class="button" onClick={run}>
        <Icon name={forks ? "branch" : "handoff"} />
        {t(forks ? "fork.title" : "handoff.start")}
      </button>
    </div>
  );
}

function isFolderGone(session: string): Promise<boolean> {
  return listFolder(session, "", 1).then(
    () => false,
    (error) => error instanceof Refused && error.code === "not_found",
  );
}
