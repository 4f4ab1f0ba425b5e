import { useId, useState } from "preact/hooks";
import type { Setting } from "../api/types";
import { t } from "../i18n";
import { ErrorText } from "../ui/action";
import { Callout } from "../ui/Callout";

/** No value holds a control character. */
const OTHER = "\n";
export const UNSET = "\t";
const COMMON = [
  "model",
  "effort",
  "mode",
  "plan",
  "style",
  "tier",
  "brief",
  "system_prompt_snapshot",
  "exclude_dynamic_sections",
  "autocompact",
] as const;

interface Props {
  setting: Setting;
  /** Grows each time that the edits have been applied. */
  round: number;
  /** The session has yet to start. */
  starting?: boolean;
  edit: string | undefined;
  onEdit(value: string): void;
}

/** What holds, or soon will. An agent may report by its full name a model that was chosen by an alias. */
function present({ options, pending, requested, effective }: Setting): string {
  const listed = options.some((option) => option.value === effective);
  if (pending) return requested ?? UNSET;
  return (listed ? effective : (requested ?? effective)) ?? UNSET;
}

export function SettingField({ setting, round, starting, edit, onEdit }: Props) {
  const id = useId();
  const [typingIn, setTypingIn] = useState<number>();
  const typing = typingIn === round;
  const common = COMMON.find((each) => each === setting.id);
  const name = common ? t(`agentSettings.${common}`) : setting.name;
  const value = edit ?? present(setting);
  const option = setting.options.find((each) => each.value === value);

  function select(chosen: string) {
    setTypingIn(chosen === OTHER ? round : undefined);
    onEdit(chosen === OTHER ? "" : chosen);
  }

  return (
    <div class="agent-setting" data-setting={setting.id}>
      <div class="agent-setting-head">
        <label for={id}>{name}</label>
        <span id={`${id}-when`}>{!starting && t(`agentSettings.applies.${setting.applies}`)}</span>
      </div>
      <select
        id={id}
        class="input"
        aria-describedby={`${id}-when`}
        value={typing ? OTHER : value}
        onChange={(event) => select(event.currentTarget.value)}
      >
        {(value === UNSET || edit !== undefined || setting.requested) && (
          <option value={UNSET}>{t("agentSettings.unreported")}</option>
        )}
        {!option && !typing && value !== UNSET && <option value={value}>{value}</option>}
        {setting.options.map(({ value, label, skips_approval }) => (
          <option key={value} value={value}>
            {skips_approval ? t("agentSettings.unasking", { label }) : label}
          </option>
        ))}
        <option value={OTHER}>{t("agentSettings.other")}</option>
      </select>
      {typing && (
        <input
          class="input"
          aria-label={t("agentSettings.otherOf", { name })}
          autocapitalize="off"
          spellcheck={false}
          maxLength={200}
          value={edit ?? ""}
          onInput={(event) => onEdit(event.currentTarget.value)}
        />
      )}
      {option?.skips_approval ? (
        <Callout level="warning" text={t("agentSettings.warning")} hint={option.description} />
      ) : (
        option?.description && <p>{option.description}</p>
      )}
      <output>
        {[
          setting.effective && t("agentSettings.effective", { value: setting.effective }),
          setting.pending && t("agentSettings.pending", { value: setting.requested ?? t("agentSettings.unreported") }),
        ]
          .filter(Boolean)
          .join(" · ")}
      </output>
      <ErrorText error={setting.refusal ?? undefined} />
    </div>
  );
}
