import { useId } from "preact/hooks";
import type { Host } from "../api/types";
import { t } from "../i18n";
import { age } from "../i18n/format";
import { now } from "../state/clock";
import { ErrorText, useAction } from "../ui/action";
import { Link } from "../ui/Link";
import { changeJob, urlOf } from "./api";

/** An entry of the inbox. */
export function ParkedJob({ host, job }: { host: string; job: Host["parked_jobs"][number] }) {
  const action = useAction();
  const titleId = useId();
  const place = { host, id: job.id };
  return (
    <article class="inbox-entry" data-kind="failure" tabIndex={-1} aria-labelledby={titleId}>
      <header>
        <h2 id={titleId} class="ellipsis">
          <Link to={urlOf(place)}>{t("jobs.parked", { name: job.name })}</Link>
        </h2>
        <span class="tag">{t("jobs.kind")}</span>
        <p class="ellipsis footnote">{[host, age(now.value - job.since)].join(" · ")}</p>
      </header>
      <div class="inbox-preview">{job.reason}</div>
      <div>
        <button
          type="button"
          class="button"
          disabled={action.busy}
          onClick={() => action.run(() => changeJob(place, "resume"))}
        >
          {t("jobs.action.resume")}
        </button>
      </div>
      <ErrorText error={action.error} />
    </article>
  );
}
