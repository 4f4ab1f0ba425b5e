import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import { api, reply } from "../api/client";
import type { Job } from "../api/types";
import { t } from "../i18n";
import { dateAndTime } from "../i18n/format";
import { Prose } from "../ui/Callout";
import { Select } from "../ui/Select";

const TYPING_MS = 200;

interface FieldProps {
  label: string;
  value: string;
  set(value: string): void;
}

export function Field({ label, set, ...input }: FieldProps & JSX.IntrinsicElements["input"]) {
  return (
    <label class="field">
      <span class="field-label">{label}</span>
      <input
        class="input"
        autocomplete="off"
        autocapitalize="off"
        spellcheck={false}
        {...input}
        onInput={(event) => set(event.currentTarget.value)}
      />
    </label>
  );
}

export function Choice<Value extends string>(props: Parameters<typeof Select<Value>>[0]) {
  return (
    <div class="field">
      <span class="field-label">{props.label}</span>
      <Select {...props} />
    </div>
  );
}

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
