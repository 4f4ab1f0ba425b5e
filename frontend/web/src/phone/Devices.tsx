import { useEffect, useState } from "preact/hooks";
import { api, loggedOut, reply } from "../api/client";
import type { Login } from "../api/types";
import { locale, t } from "../i18n";
import { age } from "../i18n/format";
import { now } from "../state/clock";
import { ErrorText, useAction } from "../ui/action";
import { Confirm } from "../ui/Confirm";
import { Icon } from "../ui/Icon";
import { showOverlay } from "../ui/overlays";
import { PairDialog } from "./PairDialog";

const JUST_NOW_MS = 120_000;

export function Devices() {
  const [logins, setLogins] = useState<Login[]>([]);
  const loading = useAction();
  const load = () => loading.run(async () => setLogins(await reply(api.GET("/api/v1/logins"))));
  useEffect(() => void load(), []);

  async function revoke({ id, current }: Login) {
    await reply(api.DELETE("/api/v1/logins/{login}", { params: { path: { login: id } } }));
    if (current) loggedOut.value = true;
    else await load();
  }
  const confirm = (login: Login) =>
    showOverlay((close) => (
      <Confirm
        title={t("devices.revokeTitle", { name: nameOf(login) })}
        help={t(login.current ? "devices.revokeOwnHelp" : "devices.revokeHelp")}
        verb={t("devices.revoke")}
        act={() => revoke(login)}
        onClose={close}
      />
    ));

  return (
    <div class="phone-section">
      <p class="muted">{t("devices.help")}</p>
      <ul class="logins">
        {logins.toSorted(ownThenNewest).map((login) => (
          <li key={login.id}>
            <Icon name={login.kind === "token" ? "execute" : "fetch"} />
            <div>
              <p>
                {nameOf(login)} {login.current && <span class="tag">{t("devices.current")}</span>}
                {login.kind === "token" && <span class="tag">{t("devices.token")}</span>}
              </p>
              <p class="footnote">
                {t("devices.created", {
                  date: new Date(login.created).toLocaleDateString(locale, { dateStyle: "medium" }),
                })}{" "}
                · {lastUsed(login)}
              </p>
            </div>
            <button
              type="button"
              class="button quiet small"
              aria-label={t("devices.revokeNamed", { name: nameOf(login) })}
              onClick={() => confirm(login)}
            >
              {t("devices.revoke")}
            </button>
          </li>
        ))}
      </ul>
      <ErrorText error={loading.error} />
      <div class="phone-actions">
        <button
          type="button"
          class="button"
          onClick={() => showOverlay((close) => <PairDialog onPaired={load} onClose={close} />)}
        >
          <Icon name="plus" />
          {t("pair.title")}
        </button>
      </div>
    </div>
  );
}

function nameOf(login: Login): string {
  return login.name || t("devices.unnamed");
}

function ownThenNewest(a: Login, b: Login): number {
  return Number(b.current) - Number(a.current) || b.created - a.created;
}

function lastUsed({ used }: Login): string {
  if (!used) return t("devices.unused");
  return now.value - used < JUST_NOW_MS ? t("devices.usedNow") : t("devices.used", { age: age(now.value - used) });
}
