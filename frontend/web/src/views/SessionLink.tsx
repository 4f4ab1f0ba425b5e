import type { Session } from "../api/types";
import { t } from "../i18n";
import { age, lastSeen } from "../i18n/format";
import { activeUrl, paths } from "../router";
import { now } from "../state/clock";
import { harnessName } from "../state/harnesses";
import { Link } from "../ui/Link";
import { StateDot } from "../ui/StateDot";

export function SessionLink({ session }: { session: Session }) {
  const current = activeUrl.value === paths.session(session.id);
  return (
    <Link to={paths.session(session.id)} class="entry" current={current}>
      <StateDot state={session.state} />
      <span class="ellipsis">{session.title || t("list.untitled")}</span>
      <span class="footnote">{age(now.value - session.updated)}</span>
      <span class="ellipsis footnote entry-detail">
        {harnessName(session)} · <span data-state={session.state}>{t(`state.${session.state}`)}</span>
        {session.state === "stale" && `, ${lastSeen(session.last_seen, now.value)}`}
      </span>
    </Link>
  );
}
