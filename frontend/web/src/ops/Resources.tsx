import { useState } from "preact/hooks";
import { api, ofSession, reply } from "../api/client";
import type { HelperReading, SessionReading, TreeUsage, UsagePoint } from "../api/types";
import { t } from "../i18n";
import { exactTime, fileSize, percent, tenths } from "../i18n/format";
import { paths } from "../router";
import { hosts } from "../state/hosts";
import { usePolled } from "../state/polling";
import { ErrorText, useAction } from "../ui/action";
import { Chart } from "../ui/Chart";
import { Link } from "../ui/Link";
import { Select } from "../ui/Select";
import { Progress, usePaged } from "./controls";
import { type Place, sessionTitle } from "./place";
import { type Column, Table } from "./Table";

const REFRESH_MS = 2_000;
const PAGE_HOSTS = 4;
const MISSED_SAMPLES = 5;
const LEAST_MEMORY_MB = 128;

const memory = (mebibytes: number) => fileSize(mebibytes * 2 ** 20);
const cpu = (percentage: number) => percent(percentage / 100);

export function Resources({ host }: Place) {
  const [names, more] = usePaged(host ? [host] : hosts.value.map(({ name }) => name), PAGE_HOSTS);
  return (
    <>
      {names.map((name) => (
        <section key={name} class="ops-part" aria-label={name}>
          <h2>{name}</h2>
          <HostResources host={name} />
        </section>
      ))}
      {more}
    </>
  );
}

function HostResources({ host }: { host: string }) {
  const params = { query: { host } };
  const polled = usePolled(
    () =>
      Promise.all([reply(api.GET("/api/v1/guard", { params })), reply(api.GET("/api/v1/guard/history", { params }))]),
    REFRESH_MS,
    [host],
  );
  if (!polled.value) return <Progress {...polled} />;
  const [{ machine, outrider, sessions, helpers, sample_seconds }, history] = polled.value;
  const gapMs = Math.max(MISSED_SAMPLES * sample_seconds * 1_000, REFRESH_MS);
  return (
    <>
      <ErrorText error={polled.error} />
      <p class="footnote">
        {t("ops.machine", {
          count: machine.cpus,
          disk: memory(machine.disk_free_mb),
          cpu: cpu(outrider.cpu_percent),
          memory: memory(outrider.memory_mb),
        })}
      </p>
      <Charts history={history} cpus={machine.cpus} memoryMb={machine.memory_mb} gapMs={gapMs} />
      <Sessions readings={sessions} gapMs={gapMs} />
      {helpers.length > 0 && <Helpers host={host} helpers={helpers} />}
    </>
  );
}

function Charts(props: { history: UsagePoint[]; cpus: number; memoryMb: number; gapMs: number }) {
  const { history, cpus, memoryMb, gapMs } = props;
  const series = (figure: keyof UsagePoint) => history.map((point) => ({ time: point.time, value: point[figure] }));
  return (
    <div class="ops-charts">
      <Chart title={t("ops.cpu")} points={series("cpu_percent")} format={cpu} least={100 * cpus} gapMs={gapMs} />
      <Chart title={t("ops.memory")} points={series("memory_mb")} format={memory} least={memoryMb} gapMs={gapMs} />
    </div>
  );
}

/** The charts are those of the chosen session, or else of the one that uses the most. */
function Sessions({ readings, gapMs }: { readings: SessionReading[]; gapMs: number }) {
  const [order, setOrder] = useState<"memory_mb" | "cpu_percent">("memory_mb");
  const [chosen, choose] = useState<string>();
  const rows = [...readings].sort((a, b) => b.usage[order] - a.usage[order]);
  const charted = (rows.find(({ session }) => session === chosen) ?? rows[0])?.session;
  if (!charted) return <p class="footnote">{t("ops.noSessions")}</p>;
  const name = ({ session, suspended }: SessionReading) => (
    <>
      <button type="button" class="text-button" aria-pressed={session === charted} onClick={() => choose(session)}>
        {sessionTitle(session) ?? session}
      </button>{" "}
      {suspended && <span class="tag">{t("ops.suspended")}</span>}
    </>
  );
  return (
    <>
      <div class="ops-tools">
        <h3 class="ellipsis spacer">
          <Link to={paths.session(charted)}>{sessionTitle(charted) ?? charted}</Link>
        </h3>
        <Select
          label={t("ops.order")}
          value={order}
          set={setOrder}
          options={[
            ["memory_mb", t("ops.mostMemory")],
            ["cpu_percent", t("ops.mostCpu")],
          ]}
        />
      </div>
      <SessionCharts session={charted} gapMs={gapMs} />
      <Table
        label={t("figure.sessions")}
        rows={rows}
        page={10}
        id={({ session }) => session}
        level={({ suspended }) => (suspended ? "warning" : undefined)}
        columns={[{ title: t("ops.session"), look: "main", cell: name }, ...usageColumns()]}
      />
    </>
  );
}

function SessionCharts({ session, gapMs }: { session: string; gapMs: number }) {
  const polled = usePolled(
    () => reply(api.GET("/api/v1/sessions/{session}/guard/history", { params: ofSession(session) })),
    REFRESH_MS,
    [session],
  );
  return (
    <>
      <Progress {...polled} />
      {polled.value && <Charts history={polled.value} cpus={1} memoryMb={LEAST_MEMORY_MB} gapMs={gapMs} />}
    </>
  );
}

function Helpers({ host, helpers }: { host: string; helpers: HelperReading[] }) {
  const action = useAction();
  const unpark = (helper: string) =>
    reply(api.POST("/api/v1/helpers/{helper}/unpark", { params: { path: { helper }, query: { host } } }));
  const name = ({ name, state, reason, restarts_at }: HelperReading) => (
    <>
      {name} <span class="tag">{t(`ops.state.${state}`)}</span>{" "}
      {state === "parked" && (
        <button
          type="button"
          class="button small"
          disabled={action.busy}
          onClick={() => action.run(() => unpark(name))}
        >
          {t("ops.unpark")}
        </button>
      )}
      <p class="footnote">
        {reason} {restarts_at && t("ops.restartsAt", { time: exactTime(restarts_at) })}
      </p>
    </>
  );
  return (
    <>
      <Table
        label={t("ops.helper")}
        rows={helpers}
        id={({ name }) => name}
        level={({ state }) => (state === "running" ? undefined : state === "parked" ? "error" : "warning")}
        columns={[
          { title: t("ops.helper"), look: "main", cell: name },
          { title: t("ops.crashes"), look: "number", cell: ({ crashes }) => tenths(crashes) },
          ...usageColumns(),
        ]}
      />
      <ErrorText error={action.error} />
    </>
  );
}

function usageColumns(): Column<{ usage: TreeUsage }>[] {
  return [
    { title: t("ops.cpu"), look: "number", cell: ({ usage }) => cpu(usage.cpu_percent) },
    { title: t("ops.memory"), look: "number", cell: ({ usage }) => memory(usage.memory_mb) },
    { title: t("ops.processes"), look: "number", cell: ({ usage }) => tenths(usage.processes) },
    { title: t("ops.openFiles"), look: "number", cell: ({ usage }) => tenths(usage.open_files) },
    { title: t("ops.spool"), look: "number", cell: ({ usage }) => memory(usage.spool_mb) },
  ];
}
