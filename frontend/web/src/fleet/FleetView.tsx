import { useState } from "preact/hooks";
import type { Host } from "../api/types";
import { t } from "../i18n";
import { hosts, hostsError, useFreshHosts } from "../state/hosts";
import { ErrorText } from "../ui/action";
import { Callout } from "../ui/Callout";
import { Icon } from "../ui/Icon";
import { Pane } from "../views/Pane";
import { FIGURES, HostRow } from "./HostRow";
import { InviteDialog } from "./InviteDialog";
import { labelsIn } from "./labels";
import "./fleet.css";

const REFRESH_MS = 2_000;
const PAGE_HOSTS = 50;
const FILTER_FROM_HOSTS = 6;

export function FleetView() {
  useFreshHosts(REFRESH_MS);
  const [inviting, setInviting] = useState(false);
  const all = hosts.value;
  const uplink = all[0]?.hub;
  const away = all.filter(({ state }) => state === "unreachable").length;
  const counts = [t("fleet.hosts", { count: all.length }), away && t("fleet.away", { count: away })];
  return (
    <Pane
      title={t("fleet.title")}
      subtitle={all.length ? counts.filter(Boolean).join(" · ") : t("app.loading")}
      actions={
        !uplink && (
          <button type="button" class="button" disabled={all.length === 0} onClick={() => setInviting(true)}>
            <Icon name="plus" />
            {t("invite.title")}
          </button>
        )
      }
    >
      <div class="fleet">
        <div class="column">
          <ErrorText error={hostsError.value} />
          {uplink && <Uplink {...uplink} />}
          {all.length > 0 && <HostList all={all} />}
          {all.length === 1 && !uplink && <p class="footnote">{t("fleet.alone")}</p>}
        </div>
      </div>
      {inviting && <InviteDialog onClose={() => setInviting(false)} />}
    </Pane>
  );
}

function Uplink({ address, name, problem }: NonNullable<Host["hub"]>) {
  return name ? (
    <Callout level="info" text={t("fleet.linked", { name, address })} hint={t("fleet.linkedHelp")} />
  ) : (
    <Callout level="warning" text={t("fleet.unlinked", { address })} hint={problem ?? undefined} />
  );
}

function HostList({ all }: { all: readonly Host[] }) {
  const [filter, setFilter] = useState("");
  const [limit, setLimit] = useState(PAGE_HOSTS);
  const words = labelsIn(filter.toLowerCase());
  const found = all.filter((host) => matches(host, words));
  return (
    <>
      {(all.length >= FILTER_FROM_HOSTS || filter) && (
        <input
          type="search"
          class="input"
          value={filter}
          aria-label={t("fleet.filter")}
          placeholder={t("fleet.filter")}
          onInput={(event) => setFilter(event.currentTarget.value)}
        />
      )}
      <div class="hosts">
        <div class="host-line host-columns footnote" aria-hidden="true">
          <span>{t("new.host")}</span>
          {FIGURES.map((figure) => (
            <span key={figure}>{t(`figure.${figure}`)}</span>
          ))}
        </div>
        {found.slice(0, limit).map((host) => (
          <HostRow key={host.name} host={host} />
        ))}
        {found.length === 0 && <p class="hosts-empty muted">{t("fleet.noMatch")}</p>}
      </div>
      {found.length > limit && (
        <button type="button" class="button quiet" onClick={() => setLimit(limit + PAGE_HOSTS)}>
          {t("fleet.more", { count: found.length - limit })}
        </button>
      )}
    </>
  );
}

function matches({ name, state, version, labels }: Host, words: string[]): boolean {
  const text = [name, t(`host.${state}`), version, ...labels].join(" ").toLowerCase();
  return words.every((word) => text.includes(word));
}
