import { useEffect, useId, useState } from "preact/hooks";
import { api, ofSession, reply } from "../api/client";
import type { components } from "../api/schema";
import { t } from "../i18n";
import { sessions } from "../state/live";
import { ErrorText, useAction } from "../ui/action";
import { Callout } from "../ui/Callout";
import { Dialog, DialogActions } from "../ui/Dialog";
import "./guard.css";

type SessionLimits = components["schemas"]["SessionLimits"];
const LIMITS = ["memory_mb", "processes", "open_files", "spool_mb", "cpu_percent", "cpu_seconds"] as const;

export function LimitsDialog({ session, onClose }: { session: string; onClose(): void }) {
  const [limits, setLimits] = useState<SessionLimits>();
  const action = useAction();
  const form = useId();
  const params = ofSession(session);
  const parked = sessions.value?.find(({ id }) => id === session)?.parked;

  useEffect(() => {
    void action.run(() => reply(api.GET("/api/v1/sessions/{session}/guard", { params })).then(setLimits));
  }, [session]);

  async function save(fields: FormData) {
    const typed = LIMITS.map((name) => [name, fields.get(name) ? Number(fields.get(name)) : null]);
    await reply(api.PUT("/api/v1/sessions/{session}/guard", { params, body: Object.fromEntries(typed) }));
    if (parked) await reply(api.POST("/api/v1/sessions/{session}/unpark", { params }));
    onClose();
  }

  return (
    <Dialog title={t("guard.title")} onClose={onClose}>
      {parked && <Callout level="warning" text={t("guard.parkedHelp")} />}
      <form
        id={form}
        class="guard-limits"
        onSubmit={(event) => {
          event.preventDefault();
          const fields = new FormData(event.currentTarget);
          void action.run(() => save(fields));
        }}
      >
        {limits &&
          LIMITS.map((name) => (
            <label key={name} class="field">
              <span class="field-label">{t(`guard.limit.${name}`)}</span>
              <input
                class="input"
                type="number"
                min={0}
                max={1e9}
                name={name}
                defaultValue={limits.overrides[name] ?? ""}
                placeholder={String(limits.defaults[name])}
              />
            </label>
          ))}
      </form>
      <p class="footnote">{t("guard.help")}</p>
      <ErrorText error={action.error} />
      <DialogActions close={t("app.cancel")}>
        <button type="submit" form={form} class="button primary" disabled={action.busy || !limits}>
          {t(parked ? "guard.saveAndUnpark" : "guard.save")}
        </button>
      </DialogActions>
    </Dialog>
  );
}
