import { useEffect, useState } from "preact/hooks";
import { api, ofSession, reply } from "../api/client";
import type { Setting } from "../api/types";
import { t } from "../i18n";
import { ErrorText, useAction } from "../ui/action";
import { SettingField, UNSET } from "./SettingField";
import "./agent-settings.css";

const UNCHOSEN = { requested: null, effective: null, pending: false, refusal: null };

interface Props {
  /** An earlier session of the agent, which lends its catalogue: an agent has none before it runs. */
  like: string;
  value: Record<string, string>;
  onChange(value: Record<string, string>): void;
}

export function StartSettings({ like, value, onChange }: Props) {
  const [settings, setSettings] = useState<readonly Setting[]>();
  const loading = useAction();
  async function load() {
    const found = await reply(api.GET("/api/v1/sessions/{session}/settings", { params: ofSession(like) }));
    setSettings(found.settings.filter(({ id }) => id !== "model"));
  }
  useEffect(() => void loading.run(load), [like]);

  function edit(id: string, chosen: string) {
    const { [id]: _, ...others } = value;
    onChange(chosen === UNSET || !chosen ? others : { ...others, [id]: chosen });
  }

  return (
    <div class="agent-settings">
      <ErrorText error={loading.error} />
      {settings?.length === 0 && <p class="muted">{t("agentSettings.none")}</p>}
      {settings?.map((setting) => (
        <SettingField
          key={setting.id}
          setting={{ ...setting, ...UNCHOSEN }}
          round={0}
          starting
          edit={value[setting.id]}
          onEdit={(chosen) => edit(setting.id, chosen)}
        />
      ))}
    </div>
  );
}
