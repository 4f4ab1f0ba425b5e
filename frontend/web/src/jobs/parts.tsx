import type { Job, JobRun } from "../api/types";
import { t } from "../i18n";
import { dateAndTime } from "../i18n/format";
import "./jobs.css";

export function StateTag({ state }: { state: Job["state"] | NonNullable<JobRun["outcome"]> }) {
  return (
    <span class="tag job-state" data-state={state}>
      {t(`jobs.state.${state}`)}
    </span>
  );
}

export function timing({ plan: { schedule }, next_at }: Job): string {
  const rule = schedule.cron ? `${schedule.cron} (${schedule.zone})` : t("jobs.once");
  return next_at ? `${rule} · ${t("jobs.next", { time: dateAndTime(next_at) })}` : rule;
}
