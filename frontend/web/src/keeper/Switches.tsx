import { useState } from "preact/hooks";
import { t } from "../i18n";
import { hosts } from "../state/hosts";
import { ErrorText, useAction } from "../ui/action";
import { switchKeeper, useKeeper } from "./api";
import "./keeper.css";

/** A section of the settings. */
export function Switches() {
  return (
    <>
      <p class="muted">{t("keeper.help")}</p>
      {hosts.value.map(({ name, state }) => state === "online" && <Switch key={name} host={name} />)}
    </>
  );
}

function Switch({ host }: { host: string }) {
  const [chosen, setChosen] = useState<boolean>();
  const { value: keeper, error } = useKeeper(host, null);
  const action = useAction();
  const on = keeper?.switch === "on";
  if (chosen === on && !action.busy) setChosen(undefined);

  function choose(wanted: boolean) {
    setChosen(wanted);
    void action.run(() => switchKeeper(host, wanted));
  }

  return (
    <div class="keeper-switch">
      <label class="option">
        <input
          type="checkbox"
          role="switch"
          checked={action.error ? on : (chosen ?? on)}
          aria-checked={action.error ? on : (chosen ?? on)}
          disabled={!keeper || keeper.switch === "forced_off"}
          onChange={(event) => choose(event.currentTarget.checked)}
        />
        {t("keeper.allowOn", { host })}
      </label>
      {keeper?.switch === "forced_off" && <p class="footnote">{t("keeper.forcedOff", { host })}</p>}
      {keeper?.services.map(({ name, state, reason, memory_mb }) => (
        <p key={name} class="footnote">
          {t("keeper.service", { name, state: t(`keeper.state.${state}`), memory: memory_mb })} {reason}
        </p>
      ))}
      <ErrorText error={action.error ?? error} />
    </div>
  );
}
