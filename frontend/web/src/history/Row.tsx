import type { Session } from "../api/types";
import { t } from "../i18n";
import { age, date, dateAndTime } from "../i18n/format";
import { activeUrl, paths } from "../router";
import { placeOf } from "../sidebar/SessionLink";
import { now } from "../state/clock";
import { harnessName } from "../state/harnesses";
import { shortPath } from "../state/hosts";
import { Link } from "../ui/Link";

const MONTH_MS = 30 * 86_400_000;

/** With `roomy` it gives the folder's whole path. */
export function Row({ session, roomy }: { session: Session; roomy?: boolean }) {
  const { id, title, updated, external, host, cwd } = session;
  const url = paths.session(id);
  return (
    <Link to={url} class="entry history-row" current={activeUrl.value === url}>
      <span class="ellipsis" title={title}>
        {title}
      </span>
      <span class="footnote" title={dateAndTime(updated)}>
        {now.value - updated < MONTH_MS ? age(now.value - updated) : date(updated)}
      </span>
      <span class="ellipsis footnote entry-detail" title={cwd}>
        {external && <span data-state="running">{`${t("state.external")} · `}</span>}
        {`${harnessName(session)} · ${roomy ? `${host} · ${shortPath(host, cwd)}` : placeOf(session)}`}
      </span>
    </Link>
  );
}
