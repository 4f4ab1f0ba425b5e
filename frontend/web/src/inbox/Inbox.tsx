import { useLayoutEffect } from "preact/hooks";
import { ParkedHelper } from "../guard/ParkedHelper";
import { t } from "../i18n";
import { ParkedJob } from "../jobs/ParkedJob";
import { Keys } from "../palette/Keys";
import { activeUrl } from "../router";
import { useFreshHosts } from "../state/hosts";
import { ErrorText, useAction } from "../ui/action";
import { Icon } from "../ui/Icon";
import { Splash } from "../ui/Splash";
import { Pane } from "../views/Pane";
import { INBOX_URL, inboxCount, parkedCount, parkedHelpers, parkedJobs } from "./count";
import { Entry } from "./Entry";
import { dismissAll, dismissible, keyOf, useEntries } from "./entries";
import { useInboxKeys } from "./keys";
import "./inbox.css";

const HELPERS_MS = 5_000;
const HINTS = [
  ["j k", "move"],
  ["y", "allow"],
  ["a", "always"],
  ["n", "deny"],
  ["r", "reply"],
  ["e", "dismiss"],
  ["Enter", "open"],
] as const;

export function Inbox() {
  const { entries, error } = useEntries();
  const keys = useInboxKeys();
  const dismissing = useAction();
  const count = inboxCount.value;
  const unlisted = entries ? count - entries.length - parkedCount.value : 0;

  useFreshHosts(HELPERS_MS);
  useLayoutEffect(() => {
    // This loads late, so the focus may have come to its view before there was anything in it.
    if (activeUrl.peek() === INBOX_URL && document.activeElement?.matches("body, .view")) keys.ref.current?.focus();
  }, []);

  const actions = dismissible.value.length > 0 && (
    <button type="button" class="button quiet" disabled={dismissing.busy} onClick={() => dismissing.run(dismissAll)}>
      <Icon name="check" />
      {t("inbox.dismissAll")}
    </button>
  );
  return (
    <Pane title={t("inbox.title")} subtitle={count ? t("inbox.count", { count }) : undefined} actions={actions}>
      <section class="inbox" aria-label={t("inbox.title")} data-takes-keys {...keys}>
        {entries && count === 0 && (
          <Splash icon="inbox" title={t("inbox.empty")}>
            <p>{t("inbox.emptyHelp")}</p>
          </Splash>
        )}
        <div class="inbox-entries column" hidden={count === 0}>
          {parkedHelpers.value.map((parked) => (
            <ParkedHelper key={`${parked.host}/${parked.helper.name}`} {...parked} />
          ))}
          {parkedJobs.value.map((parked) => (
            <ParkedJob key={`${parked.host}/${parked.job.id}`} {...parked} />
          ))}
          {entries?.map((entry) => (
            <Entry key={keyOf(entry)} entry={entry} />
          ))}
          {unlisted > 0 && <p class="footnote">{t("inbox.more", { count: unlisted })}</p>}
        </div>
      </section>
      <footer class="inbox-footer">
        <ErrorText error={dismissing.error ?? error} />
        <ul class="inbox-hints footnote" aria-label={t("inbox.keys")}>
          {HINTS.map(([strokes, does]) => (
            <li key={does}>
              <Keys keys={strokes} />
              {t(`inbox.key.${does}`)}
            </li>
          ))}
        </ul>
      </footer>
    </Pane>
  );
}
