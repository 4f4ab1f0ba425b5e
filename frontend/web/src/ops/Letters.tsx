import { t } from "../i18n";
import { tenths } from "../i18n/format";
import { ErrorText } from "../ui/action";
import { Progress, Unanswered } from "./controls";
import type { Place } from "./place";
import { type Column, Table } from "./Table";
import { useTree } from "./useTree";

/** What went nowhere: messages that found no actor, and records that no wrapper knew. */
export function Letters({ host }: Place) {
  const polled = useTree(host);
  const tree = polled.value;
  if (!tree) return <Progress {...polled} />;
  const dead = tree.flatMap(({ host, dead_letters }) => dead_letters.map((entry) => ({ host, ...entry })));
  const unknown = tree.flatMap(({ host, unknown_records }) => unknown_records.map((entry) => ({ host, ...entry })));
  const counted: Column<{ host: string; count: number }>[] = [
    { title: t("new.host"), cell: ({ host }) => host },
    { title: t("ops.count"), look: "number", cell: ({ count }) => tenths(count) },
  ];
  return (
    <>
      <ErrorText error={polled.error} />
      <Unanswered hosts={tree} />
      <h2>{t("ops.deadLetters")}</h2>
      <Table
        label={t("ops.deadLetters")}
        rows={dead.sort((a, b) => b.count - a.count)}
        id={({ host, kind, reason }) => `${host} ${kind} ${reason}`}
        empty={t("ops.noDeadLetters")}
        columns={[
          { title: t("ops.message"), look: "main", cell: ({ kind }) => kind },
          { title: t("ops.reason"), cell: ({ reason }) => reason },
          ...counted,
        ]}
      />
      <h2>{t("ops.unknownRecords")}</h2>
      <Table
        label={t("ops.unknownRecords")}
        rows={unknown.sort((a, b) => b.count - a.count)}
        id={({ host, harness, name }) => `${host} ${harness} ${name}`}
        empty={t("ops.noUnknownRecords")}
        columns={[
          { title: t("ops.record"), look: "main", cell: ({ name }) => name },
          { title: t("new.agent"), cell: ({ harness }) => harness },
          { title: t("figure.sessions"), look: "number", cell: ({ sessions }) => tenths(sessions) },
          ...counted,
        ]}
      />
    </>
  );
}
