import { t } from "../i18n";

export function WorktreeField({ value, onChange }: { value: boolean; onChange(value: boolean): void }) {
  return (
    <div class="field">
      <label class="option">
        <input type="checkbox" checked={value} onChange={(event) => onChange(event.currentTarget.checked)} />
        {t("worktree.use")}
      </label>
      {value && <p class="footnote">{t("worktree.useHelp")}</p>}
    </div>
  );
}
