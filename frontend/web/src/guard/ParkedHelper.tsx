import { useId } from "preact/hooks";
import { api, reply } from "../api/client";
import type { Host } from "../api/types";
import { t } from "../i18n";
import { age } from "../i18n/format";
import { now } from "../state/clock";
import { refreshHosts } from "../state/hosts";
import { ErrorText, useAction } from "../ui/action";

/** An entry of the inbox. */
export function ParkedHelper({ host, helper }: { host: string; helper: Host["parked_helpers"][number] }) {
  const action = useAction();
  const titleId = useId();

  async function unpark() {
    const params = { path: { helper: helper.name }, query: { host } };
    await reply(api.POST("/api/v1/helpers/{helper}/unpark", { params }));
    await refreshHosts();
  }

  return (
    <article class="inbox-entry" data-kind="guard" tabIndex={-1} aria-labelledby={titleId}>
      <header>
        <h2 id={titleId} class="ellipsis">
          {t("guard.helperParked", { name: helper.name })}
        </h2>
        <span class="tag">{t("inbox.guard")}</span>
        <p class="ellipsis footnote">{[host, age(now.value - helper.since)].join(" · ")}</p>
      </header>
      <div class="inbox-preview">{helper.reason}</div>
      <div>
        <button type="button" class="button" disabled={action.busy} onClick={() => action.run(unpark)}>
          {t("guard.unpark")}
        </button>
      </div>
      <ErrorText error={action.error} />
    </article>
  );
}
