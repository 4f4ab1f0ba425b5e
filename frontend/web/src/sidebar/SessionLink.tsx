import type { Session } from "../api/types";
import { t } from "../i18n";
import { age, lastSeen } from "../i18n/format";
import { activeUrl, paths } from "../router";
import { now } from "../state/clock";
import { harnessName } from "../state/harnesses";
import { stateName } from "../status/stateName";
import { Link } from "../ui/Link";
import { StateDot } from "../ui/StateDot";

interface Props {
  session: Session;
  /** Also say its project and host. */
  placed?: boolean;
  tabIndex?: number;
  onContextMenu?(event: MouseEvent): void;
}

export function SessionLink({ session, placed, ...rest }: Props) {
  const url = paths.session(session.id);
  const unread = session.unread !== null;
  const openTerminal = session.mode === "terminal" && session.state === "running"; // which may be doing nothing
  return (
    <Link to={url} class={unread ? "entry unread" : "entry"} current={activeUrl.value === url} {...rest}>
      <StateDot state={session.state} />
      <span class="ellipsis entry-title">{session.title || t("list.untitled")}</span>
      <span class="footnote entry-age">
        {unread && <span class="unread-mark" role="img" aria-label={t("sidebar.unread")} />}
        {age(now.value - session.updated)}
      </span>
      <span class="ellipsis footnote entry-detail">
        <span data-state={session.state}>{openTerminal ? t("terminal.mode.terminal") : stateName(session)}</span>
        {session.asleep && session.state === "idle" && `, ${t("state.asleep")}`}
        {session.state === "stale" && `, ${lastSeen(session.last_seen, now.value)}`}
        {` · ${placed ? placeOf(session) : harnessName(session)}`}
      </span>
    </Link>
  );
}

export function placeOf({ cwd, host }: Session): string {
  return `${cwd.slice(cwd.lastIndexOf("/") + 1) || cwd} · ${host}`;
}
