import type { Mode } from "../api/types";
import { t } from "../i18n";

interface Props {
  modes: readonly Mode[];
  value: Mode;
  onChange(mode: Mode): void;
}

export function ModeField({ modes, value, onChange }: Props) {
  if (modes.length < 2) return null;
  return (
    <fieldset class="field">
      <legend class="field-label">{t("terminal.mode")}</legend>
      <div class="agents">
        {modes.map((mode) => (
          <label key={mode} class="option">
            <input type="radio" name="mode" value={mode} checked={mode === value} onChange={() => onChange(mode)} />
            {t(`terminal.mode.${mode}`)}
          </label>
        ))}
      </div>
      {value === "terminal" && <p class="footnote">{t("terminal.modeHelp")}</p>}
    </fieldset>
  );
}
