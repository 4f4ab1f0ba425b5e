import { useState } from "preact/hooks";
import { api, reply } from "../api/client";
import type { AuditEntry, LogEntry } from "../api/types";
import { t } from "../i18n";
import { dateAndTime } from "../i18n/format";
import { hosts } from "../state/hosts";
import { usePolled } from "../state/polling";
import { Fold } from "../ui/Fold";
import { SearchField } from "../ui/SearchField";
import { Select } from "../ui/Select";
import { Progress, Stack, Switch } from "./controls";
import { type Place, sessionTitle } from "./place";
import { type Column, Table } from "./Table";

const REFRESH_MS = 3_000;
const LEVELS = { debug: undefined, info: undefined, warning: "warning", error: "error", critical: "error" } as const;

export function Log({ host = hosts.value[0]?.name }: Place) {
  const [level, setLevel] = useState<LogEntry["level"]>("info");
  const message = ({ message, error }: LogEntry) => (
    <>
      <span class="verbatim">{message}</span>
      {error && (
        <Fold icon="alert" label={t("ops.traceback")}>
          {() => <Stack text={error} />}
        </Fold>
      )}
    </>
  );
  return (
    <>
      <div class="ops-tools">
        <h2 class="spacer">{host}</h2>
        <Select
          label={t("ops.level")}
          value={level}
          set={setLevel}
          options={(["debug", "info", "warning", "error"] as const).map((name) => [name, t(`ops.level.${name}`)])}
        />
      </div>
      <Entries<LogEntry>
        key={`${host} ${level}`}
        label={t("ops.log")}
        read={(before) => reply(api.GET("/api/v1/logs", { params: { query: { host, level, before } } }))}
        level={({ level }) => LEVELS[level]}
        columns={[
          { title: t("ops.level"), cell: ({ level }) => level },
          { title: t("ops.source"), cell: ({ logger }) => logger },
          { title: t("ops.message"), look: "main", cell: message },
        ]}
      />
    </>
  );
}

export function Audit({ host }: Place) {
  const [action, setAction] = useState("");
  const [refused, setRefused] = useState(false);
  const [own, setOwn] = useState(false);
  const query = { action: action || undefined, refused, ...(own ? { kept_by: host } : { host }) };
  const deed = ({ action, session, details }: AuditEntry) => (
    <>
      <code>{action}</code> {session && (sessionTitle(session) ?? session)}
      {Object.entries(details).map(([name, value]) => (
        <p key={name} class="footnote">
          {name}: {value}
        </p>
      ))}
    </>
  );
  return (
    <>
      <div class="ops-tools">
        <SearchField label={t("ops.filterActions")} value={action} set={setAction} />
        <Switch label={t("ops.refusedOnly")} value={refused} set={setRefused} />
        {host && <Switch label={t("ops.keptBy", { host })} value={own} set={setOwn} />}
      </div>
      <Entries<AuditEntry>
        key={JSON.stringify(query)}
        label={t("ops.audit")}
        read={(before) => reply(api.GET("/api/v1/audit", { params: { query: { ...query, before } } }))}
        level={({ outcome }) => (outcome === "ok" ? undefined : "warning")}
        columns={[
          { title: t("ops.who"), cell: ({ who, kind }) => (who === kind ? who : `${who} (${kind})`) },
          { title: t("new.host"), cell: ({ host }) => host },
          { title: t("ops.action"), look: "main", cell: deed },
          { title: t("ops.outcome"), cell: ({ outcome }) => outcome },
        ]}
      />
    </>
  );
}

interface Props<Entry> {
  label: string;
  read(before?: number): Promise<{ entries: Entry[]; more: boolean }>;
  level(entry: Entry): "error" | "warning" | undefined;
  columns: Column<Entry>[];
}

/** A page of a log, the newest first. */
function Entries<Entry extends { id: number; time: number }>({ read, columns, ...table }: Props<Entry>) {
  const [ends, setEnds] = useState<number[]>([]);
  const polled = usePolled(() => read(ends.at(-1)), REFRESH_MS, ends);
  const oldest = polled.value?.more ? polled.value.entries[0] : undefined;
  return (
    <>
      <Progress {...polled} />
      {polled.value && (
        <Table
          {...table}
          rows={[...polled.value.entries].reverse()}
          id={({ id }) => id}
          empty={t("ops.noEntries")}
          columns={[{ title: t("ops.time"), cell: ({ time }) => dateAndTime(time) }, ...columns]}
        />
      )}
      <div class="ops-tools">
        <button type="button" class="button small" hidden={!ends.length} onClick={() => setEnds(ends.slice(0, -1))}>
          {t("ops.newer")}
        </button>
        {oldest && (
          <button type="button" class="button small" onClick={() => setEnds([...ends, oldest.id])}>
            {t("ops.older")}
          </button>
        )}
      </div>
    </>
  );
}
