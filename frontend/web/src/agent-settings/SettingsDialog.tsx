import { useEffect, useRef, useState } from "preact/hooks";
import { api, ofSession, Refused, reply } from "../api/client";
import type { Setting } from "../api/types";
import { t } from "../i18n";
import { useListing } from "../state/live";
import { ErrorText, useAction } from "../ui/action";
import { Callout } from "../ui/Callout";
import { Dialog } from "../ui/Dialog";
import { SettingField, UNSET } from "./SettingField";
import "./agent-settings.css";

const ROUTE = "/api/v1/sessions/{session}/settings";

/** Nothing is sent before Apply, since arrow keys pass through every mode on the way to the wanted one. */
export function SettingsDialog({ session, onClose }: { session: string; onClose(): void }) {
  const [settings, setSettings] = useState<readonly Setting[]>();
  const [edits, setEdits] = useState<Record<string, string>>({});
  const [round, setRound] = useState(0);
  const action = useAction();
  const params = ofSession(session);
  const [loadError, setLoadError] = useState<string>();
  const { listed } = useListing(session);
  const { settings_revision, model, effort, mode, ready } = listed?.agent ?? {};
  const loads = useRef(0);

  async function load() {
    const number = ++loads.current;
    const found = await reply(api.GET(ROUTE, { params }));
    if (number !== loads.current) return;
    setSettings(found.settings);
    setLoadError(undefined);
  }
  useEffect(
    () => void load().catch((error) => setLoadError(error.message)),
    [session, settings_revision, model, effort, mode, ready],
  );

  const restart = () => action.run(() => reply(api.POST("/api/v1/sessions/{session}/restart", { params })));

  async function apply() {
    for (const { id } of settings ?? []) {
      const value = edits[id] === UNSET ? null : edits[id]?.trim();
      if (value === undefined || value === "") continue;
      await reply(api.PATCH(ROUTE, { params, body: { id, value } })).catch((error) => {
        if (!(error instanceof Refused && error.code === "agent_refused")) throw error; // its field shows that
      });
    }
    await load();
    setEdits({});
    setRound(round + 1);
  }

  function submit(event: Event) {
    event.preventDefault();
    action.run(apply);
  }

  if (!settings && !loadError) return null;
  return (
    <Dialog title={t("agentSettings.title")} onClose={onClose}>
      <form class="agent-settings" aria-busy={action.busy} onSubmit={submit}>
        <div class="agent-settings agent-settings-list">
          {settings?.length === 0 && <p class="muted">{t("agentSettings.none")}</p>}
          {settings?.map((setting) => (
            <SettingField
              key={setting.id}
              setting={setting}
              round={round}
              edit={edits[setting.id]}
              onEdit={(value) => setEdits({ ...edits, [setting.id]: value })}
            />
          ))}
        </div>
        {listed?.needs_restart && (
          <div class="agent-setting">
            <Callout level="info" text={t("agentSettings.needsRestart")} />
            <button type="button" class="button" onClick={restart}>
              {t("agentSettings.restart")}
            </button>
          </div>
        )}
        <ErrorText error={action.error ?? loadError} />
        <div class="dialog-actions">
          <button type="button" class="button" onClick={onClose}>
            {t("agentSettings.close")}
          </button>
          {settings?.length ? (
            <button type="submit" class="button primary">
              {t("agentSettings.apply")}
            </button>
          ) : null}
        </div>
      </form>
    </Dialog>
  );
}
