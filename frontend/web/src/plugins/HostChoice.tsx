import { t } from "../i18n";
import { hosts } from "../state/hosts";
import { EVERY_HOST } from "./api";

export function HostChoice({ chosen, set }: { chosen: string[]; set(chosen: string[]): void }) {
  const every = chosen.includes(EVERY_HOST);
  const names = new Set([...hosts.value.map(({ name }) => name), ...chosen.filter((name) => name !== EVERY_HOST)]);
  const option = (name: string, label: string, covered: boolean) => (
    <label key={name} class="option">
      <input
        type="checkbox"
        checked={covered || chosen.includes(name)}
        disabled={covered}
        onChange={(event) =>
          set(event.currentTarget.checked ? [...chosen, name] : chosen.filter((each) => each !== name))
        }
      />
      {label}
    </label>
  );
  return (
    <fieldset class="field">
      <legend class="field-label">{t("plugins.hosts")}</legend>
      {[...names].map((name) => option(name, name, every))}
      {option(EVERY_HOST, t("plugins.everyHost"), false)}
    </fieldset>
  );
}
