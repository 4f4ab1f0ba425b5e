import { api, reply } from "../api/client";
import type { Sums, UsageGroup, UsageReport } from "../api/types";
import { Budgets } from "../budgets/Budgets";
import { t } from "../i18n";
import { compact, date, dollars } from "../i18n/format";
import { Progress, Unanswered } from "../ops/controls";
import { stay } from "../router";
import { findSession } from "../state/live";
import { usePolled } from "../state/polling";
import { Callout } from "../ui/Callout";
import { Chart } from "../ui/Chart";
import { Icon } from "../ui/Icon";
import { Select } from "../ui/Select";
import { Pane } from "../views/Pane";
import { paneUrl } from "../workspace/panes";
import { bounds, midnightOf, midnights, PERIODS, type Period } from "./days";
import { downloadGroups, GROUPINGS, type Grouping, Groups } from "./Groups";
import "../ops/ops.css";
import "./usage.css";

const REFRESH_MS = 5_000;
const MOST_DAYS_MS = 3 * 366 * 86_400_000;

/** The view's query. */
type Place = Partial<Record<"period" | "by" | "session", string>>;

export function UsagePane(place: Place) {
  const { session } = place;
  const period = PERIODS.find((each) => each === place.period) ?? "days30";
  const by = GROUPINGS.find((each) => each === place.by) ?? "model";
  const { value, error } = usePolled(() => load(period, by, session), REFRESH_MS, [period, by, session]);
  const change = (part: Place) => stay(paneUrl("usage", { period, by, session, ...part }));

  return (
    <Pane title={t("ledger.title")} subtitle={session && (findSession(session)?.title ?? session)}>
      <section class="ops usage" aria-label={t("ledger.title")}>
        <div class="ops-tools">
          <Select
            label={t("ledger.period")}
            value={period}
            set={(period) => change({ period })}
            options={PERIODS.map((each) => [each, t(`ledger.period.${each}`)])}
          />
          <Select
            label={t("ledger.grouping")}
            value={by}
            set={(by) => change({ by })}
            options={GROUPINGS.map((each) => [each, t("ledger.groupedBy", { column: t(`ledger.by.${each}`) })])}
          />
          {session && (
            <button type="button" class="button" onClick={() => change({ session: undefined })}>
              {t("ledger.allSessions")}
            </button>
          )}
          <button
            type="button"
            class="button"
            disabled={!value?.report.groups.length}
            onClick={() => downloadGroups(by, value?.report.groups ?? [])}
          >
            <Icon name="download" />
            {t("ledger.csv")}
          </button>
        </div>
        <Progress value={value} error={error} />
        {value && <Gaps {...value.report} />}
        {value && value.report.groups.length > 0 && (
          <>
            <Totals {...value.report.total} />
            <Days period={period} days={value.days} />
          </>
        )}
        {value && <Groups by={by} groups={value.report.groups} />}
        <p class="footnote">{t("ledger.notional")}</p>
        <Budgets session={session} />
      </section>
    </Pane>
  );
}

async function load(period: Period, by: Grouping, session?: string) {
  const zone = Intl.DateTimeFormat().resolvedOptions().timeZone;
  const query = { ...bounds(period, new Date()), zone, session };
  const sum = (by: Grouping) => reply(api.GET("/api/v1/usage", { params: { query: { ...query, by } } }));
  const daily = sum("day");
  const [report, { groups: days }] = await Promise.all([by === "day" ? daily : sum(by), daily]);
  return { report, days };
}

function Gaps({ no_answer: silent, ingesting }: UsageReport) {
  return (
    <>
      <Unanswered hosts={silent.map(({ host, reason }) => ({ host, problem: reason }))} />
      {ingesting.map(({ host, done, total, problem }) =>
        problem ? (
          <Callout key={host} level="warning" text={t("ledger.incomplete", { host })} hint={problem} />
        ) : (
          (done < total || !total) && (
            <p key={host} class="footnote">
              {t("ledger.ingesting", { host })} {total > 0 && <progress value={done} max={total} aria-label={host} />}
            </p>
          )
        ),
      )}
    </>
  );
}

function Totals({ tokens, reported_usd: reported, estimated_usd: estimated, unpriced }: Sums) {
  const money = (amount: number | null) => (amount === null ? "–" : dollars(amount));
  const figures = [
    [t("ledger.sum.tokens"), compact(tokens)],
    [t("ledger.sum.reported_usd"), money(reported)],
    [t("ledger.sum.estimated_usd"), money(estimated)],
    [t("ledger.sum.unpriced"), compact(unpriced)],
  ];
  return (
    <dl class="usage-totals">
      {figures.map(([title, figure]) => (
        <div key={title}>
          <dt class="muted">{title}</dt>
          <dd>{figure}</dd>
        </div>
      ))}
    </dl>
  );
}

function Days({ period, days }: { period: Period; days: UsageGroup[] }) {
  const byTime = new Map(days.map(({ key, sums }) => [midnightOf(key[0] ?? ""), sums]));
  const { until = Date.now(), since = [...byTime.keys()].find((time) => time > until - MOST_DAYS_MS) } = bounds(
    period,
    new Date(),
  );
  const times = midnights(since ?? until, until);
  if (times.length < 2) return null;
  const chart = (name: "tokens" | "reported_usd" | "estimated_usd", format: (value: number) => string, least: number) =>
    days.some(({ sums }) => sums[name] !== null) && (
      <Chart
        title={t(`ledger.daily.${name}`)}
        points={times.map((time) => ({ time, value: byTime.get(time)?.[name] ?? 0 }))}
        format={format}
        formatTime={date}
        least={least}
      />
    );
  return (
    <div class="ops-charts">
      {chart("tokens", compact, 1_000)}
      {chart("reported_usd", dollars, 0.01)}
      {chart("estimated_usd", dollars, 0.01)}
    </div>
  );
}
