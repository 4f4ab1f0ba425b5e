import { useState } from "preact/hooks";
import { api, reply } from "../api/client";
import type { Plugin, PluginSetting } from "../api/types";
import { t } from "../i18n";
import { ErrorText, useAction } from "../ui/action";
import { Prose } from "../ui/Callout";
import { Choice, Field } from "../ui/fields";
import { toast } from "../ui/overlays";
import { paramsOf } from "./api";
import { refreshPlugins } from "./state";
import { translate } from "./words";

/** As its field holds it. Null goes back to the default. */
type Edit = string | boolean | null;

/** Sends only what the person touched, so a secret that is left alone stays. */
export function SettingsForm({ plugin }: { plugin: Plugin }) {
  const [edits, setEdits] = useState<ReadonlyMap<PluginSetting["id"], Edit>>(new Map());
  const action = useAction();
  const settings = plugin.manifest.contributes?.settings ?? [];

  async function save() {
    const values = Object.fromEntries(
      settings.flatMap((setting) => {
        const edit = edits.get(setting.id);
        if (edit === undefined || (edit === "" && setting.secret)) return [];
        return [[setting.id, edit !== null && typeof setting.default === "number" ? Number(edit) : edit]];
      }),
    );
    await reply(api.PATCH("/api/v1/plugins/{plugin}/settings", { params: paramsOf(plugin), body: { values } }));
    await refreshPlugins();
    setEdits(new Map());
    toast(t("plugins.saved"));
  }

  function submit(event: Event) {
    event.preventDefault();
    void action.run(save);
  }

  return (
    <form onSubmit={submit}>
      <fieldset class="fields" disabled={plugin.from_hub}>
        {settings.map((setting) => (
          <SettingField
            key={setting.id}
            plugin={plugin}
            setting={setting}
            edit={edits.get(setting.id)}
            set={(edit) => setEdits((last) => new Map(last).set(setting.id, edit))}
          />
        ))}
        <div class="button-row">
          <button type="submit" class="button primary" disabled={edits.size === 0}>
            {t("plugins.save")}
          </button>
          <ErrorText error={action.error} />
        </div>
      </fieldset>
    </form>
  );
}

interface FieldProps {
  plugin: Plugin;
  setting: PluginSetting;
  edit: Edit | undefined;
  set(edit: Edit): void;
}

function SettingField({ plugin, setting, edit, set }: FieldProps) {
  const { id, title, description, choices, secret } = setting;
  const label = translate(plugin.manifest, title);
  const value = edit === null ? setting.default : (edit ?? plugin.settings[id]);
  const isKept = edit !== null && plugin.secrets_set.includes(id);

  function control() {
    const text = { label, value: `${value}`, set };
    if (secret) {
      const placeholder = isKept ? t("plugins.secretSet") : t("plugins.secretUnset");
      return (
        <Field
          {...text}
          value={`${edit ?? ""}`}
          type="password"
          autocomplete="new-password"
          placeholder={placeholder}
        />
      );
    }
    if (choices?.length) return <Choice {...text} options={choices.map((choice) => [choice, choice])} />;
    if (typeof setting.default === "number") return <Field {...text} type="number" step="any" required />;
    if (typeof setting.default === "string") return <Field {...text} />;
    return (
      <label class="option">
        <input type="checkbox" checked={!!value} onChange={(event) => set(event.currentTarget.checked)} />
        {label}
      </label>
    );
  }

  return (
    <fieldset class="field" aria-label={`plugin.${plugin.id}.${id}`}>
      {control()}
      <div class="plugin-setting-help">
        <p class="footnote spacer">
          <Prose text={translate(plugin.manifest, description ?? "")} />
        </p>
        {(secret ? isKept : `${value}` !== `${setting.default}`) && (
          <button type="button" class="text-button" onClick={() => set(null)}>
            {secret ? t("plugins.forget") : t("plugins.reset")}
          </button>
        )}
      </div>
    </fieldset>
  );
}
