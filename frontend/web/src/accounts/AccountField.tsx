import type { ComponentChildren } from "preact";
import { t } from "../i18n";
import { ofHarness, type Place, useAccounts } from "./api";

interface Props extends Place {
  value?: string;
  onChange(value: string): void;
  /** Shown in its place where there is nothing to choose. */
  children?: ComponentChildren;
}

export function AccountField({ host, harness, value = "default", onChange, children }: Props) {
  const known = useAccounts(host).value;
  if (!known) return null;
  const { accounts, pools } = ofHarness(known, harness);
  if (accounts.length + pools.length < 2 && value === "default") return <>{children}</>;
  const isGone = ![...accounts, ...pools].some(({ name }) => name === value);
  return (
    <label class="field">
      <span class="field-label">{t("accounts.account")}</span>
      <select class="input" value={value} onChange={(event) => onChange(event.currentTarget.value)}>
        {isGone && <option value={value}>{t("accounts.unusableOption", { name: value })}</option>}
        {accounts.map(({ name, problem }) => (
          <option key={name} value={name} disabled={!!problem}>
            {problem ? t("accounts.unusableOption", { name }) : name}
          </option>
        ))}
        {pools.map(({ name }) => (
          <option key={name} value={name}>
            {t("accounts.poolOption", { name })}
          </option>
        ))}
      </select>
    </label>
  );
}
