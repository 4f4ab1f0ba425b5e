import { useState } from "preact/hooks";
import { t } from "../i18n";
import { fileSize, preciseTime } from "../i18n/format";
import { Icon } from "../ui/Icon";
import { SearchField } from "../ui/SearchField";
import { Switch, Unanswered } from "./controls";
import { MessageKind, Trace } from "./Message";
import { moveTo, type Place } from "./place";
import { Table } from "./Table";
import { type Copy, KEPT, useTap } from "./useTap";

const LONGEST_PATTERN = 200;

export function Tap({ host, trace }: Place) {
  const [typed, setTyped] = useState("");
  const [pattern, setPattern] = useState("*");
  const [paused, setPaused] = useState(false);
  const [contents, setContents] = useState(false);
  const { copies, dropped, problems, startOver } = useTap(paused ? undefined : (trace ?? pattern), contents);
  const hosts = Object.entries(problems).map(([host, problem]) => ({ host, problem }));
  const tapped = hosts.filter(({ problem }) => !problem).length;
  const touches = ({ sender, to }: Copy) => !host || [sender, to].some((address) => address.startsWith(`${host}/`));
  const rows = trace ? copies.filter((copy) => copy.trace === trace).reverse() : copies.filter(touches);
  const status = [
    paused ? t("ops.paused") : tapped ? t("ops.tapping", { count: tapped }) : t("ops.connecting"),
    copies.length === KEPT && t("ops.kept", { count: KEPT }),
    dropped && t("ops.dropped", { count: dropped }),
  ];

  function start(event: Event) {
    event.preventDefault();
    startOver();
    setPattern(typed.trim().slice(0, LONGEST_PATTERN) || "*");
    setPaused(false);
    moveTo({ section: "tap", host });
  }

  return (
    <>
      <form class="ops-tools" onSubmit={start}>
        <SearchField label={t("ops.pattern")} value={typed} set={setTyped} />
        <button type="submit" class="button">
          {t("ops.apply")}
        </button>
        <button type="button" class="button" onClick={() => setPaused(!paused)}>
          {t(paused ? "ops.resume" : "ops.pause")}
        </button>
        <Switch label={t("ops.showContents")} value={contents} set={setContents} />
      </form>
      <div class="ops-tools">
        <p class="footnote">{status.filter(Boolean).join(" · ")}</p>
        {trace && (
          <button type="button" class="button small" onClick={() => moveTo({ section: "tap" })}>
            {t("ops.following", { trace })}
            <Icon name="close" />
          </button>
        )}
      </div>
      <Unanswered hosts={hosts} />
      <Table
        label={t("ops.tap")}
        rows={rows}
        page={50}
        id={({ id }) => id}
        empty={t("ops.tapHelp")}
        columns={[
          { title: t("ops.time"), cell: ({ at }) => preciseTime(at) },
          {
            title: t("ops.message"),
            look: "main",
            cell: (copy) => <MessageKind kind={copy.kind} contents={contents ? copy.contents : null} />,
          },
          { title: t("ops.kind"), cell: ({ role }) => role },
          { title: t("ops.from"), cell: ({ sender }) => sender },
          { title: t("ops.to"), cell: ({ to }) => to },
          { title: t("ops.size"), look: "number", cell: ({ size }) => fileSize(size) },
          { title: t("ops.trace"), cell: ({ trace }) => trace && <Trace trace={trace} /> },
        ]}
      />
    </>
  );
}
