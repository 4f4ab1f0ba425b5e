import { computed } from "@preact/signals";
import { useEffect } from "preact/hooks";
import { t } from "../i18n";
import { activeUrl, paths } from "../router";
import { refreshHosts } from "../state/hosts";
import { sessions } from "../state/live";
import { Icon } from "../ui/Icon";
import { Link } from "../ui/Link";
import { Feed, useFeed } from "./Feed";
import { Gaps } from "./Gaps";
import { Row } from "./Row";
import "./history.css";

const [BESIDE_SESSIONS, AT_HOME, ALONE] = [3, 4, 20];

const recent = new Feed({}, ALONE);
const firstStart = computed(() => sessions.value?.length === 0);

/** The sidebar's way to the History pane. The latest conversations take the room that no session needs. */
export function Recent() {
  const rows = useFeed(recent, 0, ALONE)?.slice(0, firstStart.value ? ALONE : BESIDE_SESSIONS) ?? [];
  // A host with no session of ours comes and goes unseen by the list of sessions.
  const silent = recent.gaps.value.flatMap(({ host, harness }) => (harness ? [] : [host])).join();
  const answering = [...new Set(rows.map(({ host }) => host))].sort().join();
  useEffect(() => void refreshHosts(), [silent, answering]);
  return (
    <section class="history-recent" aria-label={t("stored.title")} data-alone={firstStart.value && rows.length > 0}>
      <Link to={paths.history} class="sidebar-link" current={activeUrl.value.split("?")[0] === paths.history}>
        <Icon name="history" />
        <span class="spacer">{t("stored.title")}</span>
        <Icon name="chevron" />
      </Link>
      <ul class="history-few">
        {rows.map((session) => (
          <li key={session.id}>
            <Row session={session} />
          </li>
        ))}
      </ul>
    </section>
  );
}

/** Heads the home view until there is a session. */
export function Welcome() {
  const rows = recent.rows.value?.slice(0, AT_HOME);
  if (!firstStart.value || !rows?.length) return null;
  return (
    <section class="field history-welcome" aria-labelledby="history-welcome">
      <header>
        <h2 id="history-welcome">{t("stored.welcome")}</h2>
        <Link to={paths.history} class="button small">
          {t("stored.all")}
        </Link>
      </header>
      <Gaps gaps={recent.gaps.value} />
      <ul class="history-few">
        {rows.map((session) => (
          <li key={session.id}>
            <Row session={session} roomy />
          </li>
        ))}
      </ul>
      <h2>{t("stored.orNew")}</h2>
    </section>
  );
}
