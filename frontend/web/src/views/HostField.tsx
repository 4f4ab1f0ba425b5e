import type { Host } from "../api/types";
import { t } from "../i18n";
import { lastSeen } from "../i18n/format";
import { now } from "../state/clock";
import { hosts } from "../state/hosts";

/** The API's word for letting the server choose. No host can have it as its name. */
export const AUTOMATIC = "auto";

/** Why a host takes no new session, in a few words. */
export function obstacle({ state, last_seen, vitals }: Host): string | undefined {
  if (state === "unreachable") return t("obstacle.unreachable", { seen: lastSeen(last_seen, now.value) });
  if (state !== "online") return t(`obstacle.${state}`);
  if (vitals && vitals.agents >= vitals.max_sessions) return t("obstacle.full", { count: vitals.max_sessions });
  return undefined;
}

export function HostField({ value, onChange }: { value: string; onChange(value: string): void }) {
  return (
    <div class="field">
      <label class="field">
        <span class="field-label">{t("new.host")}</span>
        <select class="input" value={value} onChange={(event) => onChange(event.currentTarget.value)}>
          <option value={AUTOMATIC}>{t("new.automatic")}</option>
          {hosts.value.map((host) => {
            const reason = obstacle(host);
            return (
              <option key={host.name} value={host.name} disabled={reason !== undefined}>
                {reason ? `${host.name} (${reason})` : host.name}
              </option>
            );
          })}
        </select>
      </label>
      {value === AUTOMATIC && <p class="footnote">{t("new.automaticHelp")}</p>}
    </div>
  );
}
