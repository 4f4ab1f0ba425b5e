import { api, reply } from "../api/client";
import type { Job } from "../api/types";
import { t } from "../i18n";
import { usePolled } from "../state/polling";
import { ErrorText } from "../ui/action";
import { Callout } from "../ui/Callout";
import { Icon } from "../ui/Icon";
import { Link } from "../ui/Link";
import { late } from "../ui/late";
import { showOverlay } from "../ui/overlays";
import { Splash } from "../ui/Splash";
import { Pane } from "../views/Pane";
import { REFRESH_MS, urlOf } from "./api";
import { JobView } from "./JobView";
import { StateTag, timing } from "./parts";

const JobDialog = late(async () => (await import("./JobDialog")).JobDialog);

export function JobsView({ host, job }: { host?: string; job?: string }) {
  return host && job ? <JobView key={`${host}/${job}`} host={host} id={job} /> : <AllJobs />;
}

function AllJobs() {
  const { value, error } = usePolled(() => reply(api.GET("/api/v1/jobs")), REFRESH_MS, []);
  const add = (
    <button
      type="button"
      class="button"
      aria-haspopup="dialog"
      onClick={() => showOverlay((close) => <JobDialog onClose={close} />)}
    >
      <Icon name="plus" />
      {t("jobs.add")}
    </button>
  );
  return (
    <Pane title={t("jobs.title")} actions={add}>
      <div class="sections jobs">
        <div class="column">
          <ErrorText error={error} />
          {value?.silent.map(({ host, reason }) => (
            <Callout key={host} level="warning" text={t("jobs.silent", { host })} hint={reason} />
          ))}
          {value?.jobs.length === 0 ? (
            <Splash icon="clock" title={t("jobs.none")}>
              <p>{t("jobs.noneHelp")}</p>
            </Splash>
          ) : (
            value && (
              <ul class="boxed">
                {value.jobs.map((job) => (
                  <Row key={urlOf(job)} job={job} />
                ))}
              </ul>
            )
          )}
        </div>
      </div>
    </Pane>
  );
}

function Row({ job }: { job: Job }) {
  const outcome = job.runs[0]?.outcome;
  return (
    <li>
      <Link to={urlOf(job)}>
        <div>
          <strong>{job.name}</strong>
          <p class="footnote">{`${job.host} · ${timing(job)}`}</p>
        </div>
        {outcome && job.state !== "parked" && <StateTag state={outcome} />}
        {!(outcome && job.state === "done") && <StateTag state={job.state} />}
      </Link>
    </li>
  );
}
