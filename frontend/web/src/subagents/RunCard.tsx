/** A managed run: one card, however many attempts it takes. */
import type { ComponentChildren } from "preact";
import { useEffect, useState } from "preact/hooks";
import { api, reply } from "../api/client";
import type { Attempt, ManagedRun } from "../api/types";
import type { ItemProps } from "../chat/renderers";
import { t } from "../i18n";
import { duration } from "../i18n/format";
import { RequestCard } from "../requests/RequestCard";
import { open, paths } from "../router";
import { connection } from "../state/live";
import { ErrorText, useAction } from "../ui/action";
import { Fold } from "../ui/Fold";
import { Output } from "../ui/Output";
import { Card, type Tone } from "./Card";
import { askerName, childName } from "./names";
import { type Outcome, Result } from "./Result";

const TONES: Record<Attempt["state"], Tone> = {
  queued: "waiting",
  running: "working",
  settling: "working",
  completed: "good",
  partial: "mixed",
  failed: "bad",
  timed_out: "bad",
  cancelled: "stopped",
};

type Latest = Outcome &
  Pick<Attempt, "number" | "waiting" | "requested_model" | "started"> & { session: string | null };

/** From the run's record, for a view that keeps that fresh. `onChange` gets it after Cancel or Retry. */
export function RunCard({ run, onChange }: { run: ManagedRun; onChange?(run: ManagedRun): void }) {
  const latest = run.attempts.at(-1) as Attempt;
  return (
    <Run id={run.id} title={run.title} latest={latest} record={run} onChange={onChange}>
      {latest.requests.map((request) => (
        <RequestCard key={request.id} request={request} session={latest.session} child={askerName(run.title, latest)} />
      ))}
    </Run>
  );
}

/** In the parent's chat, where the child's requests wait above the composer. */
export function RunItem({ item, session }: ItemProps<"run">) {
  const [read, setRead] = useState<{ record?: ManagedRun; error?: string }>({});
  const online = connection.value === "online";
  useEffect(() => {
    let wanted = online;
    if (wanted) {
      reply(api.GET("/api/v1/runs/{run}", { params: { path: { run: item.run } } })).then(
        (record) => wanted && setRead({ record }),
        (error) => wanted && setRead({ error: error.message }),
      );
    }
    return () => {
      wanted = false;
    };
  }, [item.run, item.state, item.attempt, online]);
  // A fork has a copy of the card, which nothing keeps up to date.
  const copied = read.record?.parent !== session && read.record?.attempts.at(-1);
  const latest = copied || { ...item, number: item.attempt, output: item.text };
  return (
    <Run
      id={item.run}
      title={item.title}
      latest={latest}
      record={read.record}
      onChange={(record) => setRead({ record })}
    >
      <ErrorText error={read.error} />
    </Run>
  );
}

interface Props {
  id: string;
  title: string;
  latest: Latest;
  record?: ManagedRun;
  onChange?(run: ManagedRun): void;
  children: ComponentChildren;
}

function Run({ id, title, latest, record, onChange, children }: Props) {
  const { state, waiting, number, started, ended, session } = latest;
  const action = useAction();
  const verb = ended === null ? "cancel" : state !== "completed" && "retry";
  function act(verb: "cancel" | "retry") {
    const params = { path: { run: id } };
    void action.run(() => reply(api.POST(`/api/v1/runs/{run}/${verb}`, { params })).then(onChange));
  }
  return (
    <Card
      title={title}
      state={waiting ? t(`subagent.waiting.${waiting}`) : t(`subagent.state.${state}`)}
      tone={waiting ? "waiting" : TONES[state]}
      facts={[...factsOf(latest), number > 1 && t("subagent.attempt", { number })]}
      url={started && session ? paths.session(session) : undefined}
      actions={
        verb && (
          <button type="button" class="button small" aria-busy={action.busy} onClick={() => act(verb)}>
            {t(`subagent.${verb}`)}
          </button>
        )
      }
    >
      {ended === null && record && <Deadlines {...record.spec} />}
      <Result {...latest} />
      {children}
      {record && (
        <Fold name={`run-${id}`} icon="info" label={t("subagent.details")}>
          {() => <Details run={record} />}
        </Fold>
      )}
      <ErrorText error={action.error} />
    </Card>
  );
}

function factsOf(attempt: Latest) {
  const { requested_model, model, started, ended } = attempt;
  return [
    childName(attempt),
    requested_model && t("subagent.requested", { model: requested_model }),
    model && t("subagent.used", { model }),
    !!started && !!ended && duration(ended - started),
  ];
}

function Deadlines({ idle_seconds: idle, cap_seconds: cap }: ManagedRun["spec"]) {
  return idle && cap ? (
    <p class="footnote">{t("subagent.deadlines", { idle: duration(idle * 1_000), cap: duration(cap * 1_000) })}</p>
  ) : null;
}

function Details({ run: { spec, attempts } }: { run: ManagedRun }) {
  return (
    <>
      <div>
        <p class="footnote">{t("subagent.task")}</p>
        <Output text={spec.prompt} />
      </div>
      {attempts.map((attempt) => (
        <div key={attempt.number} class="run-attempt">
          <strong>
            {t("subagent.attempt", attempt)} · {t(`subagent.state.${attempt.state}`)}
          </strong>
          <p class="footnote">{factsOf(attempt).filter(Boolean).join(" · ")}</p>
          {attempt !== attempts.at(-1) && <Earlier {...attempt} />}
        </div>
      ))}
    </>
  );
}

function Earlier(attempt: Attempt) {
  const show = () => open(paths.session(attempt.session), { beside: true });
  return (
    <>
      <Result {...attempt} />
      {attempt.started && (
        <button type="button" class="button small" onClick={show}>
          {t("subagent.openAttempt", attempt)}
        </button>
      )}
    </>
  );
}
