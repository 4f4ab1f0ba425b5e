import { useRef, useState } from "preact/hooks";
import { api, reply } from "../api/client";
import type { Job, JobRun } from "../api/types";
import { t } from "../i18n";
import { dateAndTime, duration } from "../i18n/format";
import { open, paths } from "../router";
import { harnessName } from "../state/harnesses";
import { refreshHosts, shortPath } from "../state/hosts";
import { usePolled } from "../state/polling";
import { ErrorText, useAction } from "../ui/action";
import { Confirm } from "../ui/Confirm";
import { Link } from "../ui/Link";
import { LogText } from "../ui/LogText";
import { Output } from "../ui/Output";
import { showOverlay } from "../ui/overlays";
import { Pane } from "../views/Pane";
import { changeJob, type JobAction, type Place, paramsOf, REFRESH_MS } from "./api";
import { StateTag, timing } from "./parts";

const [LIVE_MS, SETTLED_MS] = [1_000, 60_000];

export function JobView(place: Place) {
  const [revision, setRevision] = useState(0);
  const describe = () => reply(api.GET("/api/v1/jobs/{job}", { params: paramsOf(place) }));
  const { value, error } = usePolled(describe, REFRESH_MS, [revision]);
  const latest = useRef(value); // Kept through a refresh, so that the focus stays on its button.
  const job = value ?? latest.current;
  latest.current = job;
  const [chosen, setChosen] = useState<number>();
  const run = job?.runs.find(({ number }) => number === chosen) ?? job?.runs[0];

  const log = useRef<HTMLDivElement>(null);

  function show({ number }: JobRun) {
    setChosen(number);
    log.current?.scrollIntoView({ block: "nearest" });
  }

  function changed() {
    setChosen(undefined);
    setRevision((last) => last + 1);
  }

  const all = (
    <Link to="jobs" class="button quiet">
      {t("jobs.title")}
    </Link>
  );
  return (
    <Pane title={job?.name ?? t("jobs.kind")} subtitle={place.host} actions={all}>
      <div class="sections jobs">
        <div class="column">
          <ErrorText error={error} />
          {job && (
            <>
              <Controls job={job} onChange={changed} />
              <Plan job={job} />
              {run && (
                <div ref={log}>
                  <Log place={place} run={run} />
                </div>
              )}
              <section>
                <h2>{t("jobs.history")}</h2>
                {run ? (
                  <ul class="boxed">
                    {job.runs.map((each) => (
                      <Run key={each.number} run={each} shown={each === run} show={() => show(each)} />
                    ))}
                  </ul>
                ) : (
                  <p class="muted">{t("jobs.noRuns")}</p>
                )}
              </section>
            </>
          )}
        </div>
      </div>
    </Pane>
  );
}

function Controls({ job, onChange }: { job: Job; onChange(): void }) {
  const action = useAction();
  const offered: JobAction[] = [job.state === "running" ? "stop" : "run"];
  if (job.next_at) offered.push("pause");
  else if (job.state === "paused" || job.state === "parked" || job.plan.schedule.cron) offered.push("resume");

  async function remove() {
    await reply(api.DELETE("/api/v1/jobs/{job}", { params: paramsOf(job) }));
    void refreshHosts();
    open("jobs");
  }
  const confirm = (close: () => void) => (
    <Confirm
      title={t("jobs.removeTitle", { name: job.name })}
      help={t("jobs.removeHelp")}
      verb={t("jobs.remove")}
      act={remove}
      onClose={close}
    />
  );

  return (
    <div class="button-row">
      <StateTag state={job.state} />
      <span class="spacer" />
      {offered.map((verb, slot) => (
        <button
          key={slot}
          type="button"
          class="button small"
          onClick={() => action.run(() => changeJob(job, verb).then(onChange))}
        >
          {t(`jobs.action.${verb}`)}
        </button>
      ))}
      <button type="button" class="button small" aria-haspopup="dialog" onClick={() => showOverlay(confirm)}>
        {t("jobs.remove")}
      </button>
      <ErrorText error={action.error} />
    </div>
  );
}

function Plan({ job }: { job: Job }) {
  const { command, prompt, cwd, harness, model, settings, timeout } = job.plan;
  const limit = t("jobs.limit", { time: duration(timeout * 1000) });
  const facts = [
    cwd && shortPath(job.host, cwd),
    harness && harnessName({ harness }),
    model,
    ...Object.values(settings ?? {}),
    limit,
  ];
  return (
    <section>
      <h2>{command ? t("jobs.command") : t("new.prompt")}</h2>
      <Output text={command ?? prompt ?? ""} />
      <p class="footnote">{timing(job)}</p>
      <p class="footnote">{facts.filter(Boolean).join(" · ")}</p>
      {job.owner && <Link to={paths.session(job.owner)}>{t("jobs.owner")}</Link>}
    </section>
  );
}

function Log({ place, run: { number, outcome, session } }: { place: Place; run: JobRun }) {
  const params = { path: { job: place.id }, query: { host: place.host, run: number } };
  const read = () => reply(api.GET("/api/v1/jobs/{job}/log", { params }));
  const { value, error } = usePolled(read, outcome ? SETTLED_MS : LIVE_MS, [number]);
  const title = t("jobs.log", { number });
  return (
    <section>
      <h2>{title}</h2>
      <ErrorText error={error} />
      {value?.text ? <LogText label={title} text={value.text} /> : value && <p class="muted">{t("jobs.noOutput")}</p>}
      {!!value?.start && <p class="footnote">{t("jobs.cut")}</p>}
      {session && <Link to={paths.session(session)}>{t("jobs.openSession")}</Link>}
    </section>
  );
}

function Run({ run, shown, show }: { run: JobRun; shown: boolean; show(): void }) {
  const notes = [
    run.ended && duration(run.ended - run.started),
    run.cause === "catch_up" && t("jobs.catchUp"),
    run.overran && t("jobs.overran"),
    run.reason,
  ];
  return (
    <li>
      <button type="button" aria-pressed={shown} onClick={show}>
        <div>
          {`${run.number} · ${dateAndTime(run.started)}`}
          <p class="footnote">{notes.filter(Boolean).join(" · ")}</p>
        </div>
        <StateTag state={run.outcome ?? "running"} />
      </button>
    </li>
  );
}
