import { useEffect, useState } from "preact/hooks";
import { api, reply } from "../api/client";
import type { Job } from "../api/types";
import { t } from "../i18n";
import { dateAndTime } from "../i18n/format";
import { Prose } from "../ui/Callout";

const TYPING_MS = 200;

/** What the host makes of a cron expression, as it is typed. */
export function NextRuns(body: { schedule: Job["plan"]["schedule"]; id: string; agent: boolean }) {
  const [found, setFound] = useState<{ times?: number[]; problem?: string }>({});
  useEffect(() => {
    if (!body.schedule.cron) return setFound({});
    const request = new AbortController();
    const ask = () =>
      reply(api.POST("/api/v1/schedules", { body, signal: request.signal })).then(
        (times) => setFound({ times }),
        (error) => request.signal.aborted || setFound({ problem: error.message }),
      );
    const timer = setTimeout(ask, TYPING_MS);
    return () => {
      clearTimeout(timer);
      request.abort();
    };
  }, [JSON.stringify(body)]);
  return (
    <div class="footnote" role="status">
      <Prose text={found.times ? t("jobs.nextRuns") : (found.problem ?? t("jobs.cronHelp"))} />
      {found.times?.map((time) => (
        <p key={time}>
          <time>{dateAndTime(time)}</time>
        </p>
      ))}
    </div>
  );
}
