import type { AccountQuota } from "../api/types";
import { t } from "../i18n";
import { age, percent } from "../i18n/format";
import { SessionLink } from "../sidebar/SessionLink";
import { now } from "../state/clock";
import { harnessName } from "../state/harnesses";
import { sessions } from "../state/live";
import { ErrorText } from "../ui/action";
import { Callout } from "../ui/Callout";
import { Splash } from "../ui/Splash";
import { Pane } from "../views/Pane";
import { moment } from "./moment";
import { HIGH, quotas, quotasError, useFreshQuotas } from "./quotas";
import "./quota.css";

const REFRESH_MS = 5_000;
const MINUTE = 60_000;

export function QuotaView() {
  useFreshQuotas(REFRESH_MS);
  const accounts = quotas.value;
  return (
    <Pane title={t("quota.title")} subtitle={t(accounts ? "quota.source" : "app.loading")}>
      {accounts?.length === 0 && !quotasError.value ? (
        <Splash icon="gauge" title={t("quota.empty")}>
          <p>{t("quota.emptyHelp")}</p>
        </Splash>
      ) : (
        // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, and may hold nothing that takes the focus
        <section class="quotas" tabIndex={0} aria-label={t("quota.title")}>
          <div class="column">
            <ErrorText error={quotasError.value} />
            {accounts?.map((each) => (
              <Account key={`${each.harness} ${each.account} ${each.host}`} quota={each} />
            ))}
            <Waiting />
          </div>
        </section>
      )}
    </Pane>
  );
}

function Account({ quota: { harness, account, host, trouble, blocked, windows } }: { quota: AccountQuota }) {
  return (
    <article class="quota-account">
      <header>
        <h2>{harnessName({ harness })}</h2>
        <span class="muted">{host ? `${account} · ${host}` : account}</span>
      </header>
      {trouble && (
        <Callout
          level={blocked ? "warning" : "info"}
          text={t(`quota.trouble.${trouble.cause}`)}
          hint={
            trouble.until
              ? t("quota.resets", { time: moment(trouble.until) })
              : t("quota.seenAt", { time: moment(trouble.at) })
          }
        />
      )}
      {windows.map((window) => (
        <Gauge key={window.name} window={window} />
      ))}
      {windows.length === 0 && <p class="footnote">{t("quota.noWindows")}</p>}
    </article>
  );
}

function Gauge({ window }: { window: AccountQuota["windows"][number] }) {
  const { used, resets_at, runs_out_at } = window;
  const name = t("quota.window", { name: window.name });
  const since = now.value - window.read_at;
  const reset = resets_at ? t("quota.resets", { time: moment(resets_at) }) : t("quota.resetUnknown");
  const read = since < MINUTE ? t("quota.readNow") : t("quota.readAgo", { age: age(since) });
  return (
    <div class="gauge">
      <span>{name}</span>
      <strong>{used === null ? t("quota.unknown") : t("quota.used", { used: percent(used) })}</strong>
      {used === null ? (
        <span class="gauge-unknown" />
      ) : (
        <meter value={used} high={HIGH} optimum={0} aria-label={name} />
      )}
      <p class="footnote">
        {`${window.has_reset ? t("quota.hasReset") : reset} · ${read}`}
        {runs_out_at && <span class="gauge-estimate">{t("quota.runsOut", { time: moment(runs_out_at) })}</span>}
      </p>
    </div>
  );
}

function Waiting() {
  const waiting = (sessions.value ?? []).filter((session) => session.quota_wait);
  if (waiting.length === 0) return null;
  return (
    <article class="quota-account">
      <h2>{t("quota.waiting")}</h2>
      <div>
        {waiting.map((session) => (
          <SessionLink key={session.id} session={session} placed />
        ))}
      </div>
    </article>
  );
}
