import { useEffect, useState } from "preact/hooks";
import { api, ofSession, Refused, reply } from "../api/client";
import type { Setting } from "../api/types";
import { t } from "../i18n";
import { ErrorText, useAction } from "../ui/action";
import { Dialog } from "../ui/Dialog";
import { SettingField } from "./SettingField";
import "./agent-settings.css";

const ROUTE = "/api/v1/sessions/{session}/settings";

/** Nothing is sent before Apply, since arrow keys pass through every mode on the way to the wanted one. */
export function SettingsDialog({ session, onClose }: { session: string; onClose(): void }) {
  const [settings, setSettings] = useState<readonly Setting[]>();
  const [edits, setEdits] = useState<Record<string, string>>({});
  const [round, setRound] = useState(0);
  const action = useAction();
  const params = ofSession(session);
  const load = async () => setSettings((await reply(api.GET(ROUTE, { params }))).settings);
  useEffect(() => void action.run(load), [session]);

  async function apply() {
    for (const { id } of settings ?? []) {
      const value = edits[id]?.trim();
      if (!value) continue;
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

  if (!settings && !action.error) return null;
  return (
    <Dialog title={t("agentSettings.title")} onClose={onClose}>
      <form class="agent-settings" aria-busy={action.busy} onSubmit={submit}>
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
        <ErrorText error={action.error} />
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
