import { api, ofSession, reply } from "../api/client";
import type { Session } from "../api/types";
import { Ticking } from "../chat/Countdown";
import { t } from "../i18n";
import { ErrorText, useAction } from "../ui/action";
import { Icon } from "../ui/Icon";
import { moment } from "./moment";
import "./quota.css";

export function WaitBar({ session, wait }: { session: string; wait: NonNullable<Session["quota_wait"]> }) {
  const action = useAction();
  const end = (verb: "try" | "cancel") => () =>
    action.run(() => reply(api.POST(`/api/v1/sessions/{session}/quota-wait/${verb}`, { params: ofSession(session) })));
  return (
    <>
      <div class="quota-wait">
        <Icon name="clock" />
        <p>
          <span role="status">
            {t(wait.resets_at ? "quota.continuesAt" : "quota.retriesAt", { time: moment(wait.at) })}
          </span>
          <Ticking end={wait.at} session={session} />
        </p>
        <div class="quota-wait-actions">
          <button type="button" class="button small quiet" disabled={action.busy} onClick={end("cancel")}>
            {t("app.cancel")}
          </button>
          <button type="button" class="button small" disabled={action.busy} onClick={end("try")}>
            {t("quota.tryNow")}
          </button>
        </div>
      </div>
      <ErrorText error={action.error} />
    </>
  );
}
