import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { api, reply } from "../api/client";
import type { Host, HostChange } from "../api/types";
import { t } from "../i18n";
import { SessionLink } from "../sidebar/SessionLink";
import { useHarnesses } from "../state/harnesses";
import { refreshHosts } from "../state/hosts";
import { sessions } from "../state/live";
import { ErrorText, useAction } from "../ui/action";
import { Confirm } from "../ui/Confirm";
import { Icon } from "../ui/Icon";
import { Link } from "../ui/Link";
import { paneUrl } from "../workspace/panes";
import { labelsIn } from "./labels";
import { Upgrade } from "./Upgrade";

const PAGE_SESSIONS = 6;

export function HostDetails({ host }: { host: Host }) {
  const managedHere = !host.hub;
  return (
    <dl class="host-details">
      <Part title={t("host.agents")}>
        {host.problem ? <p class="muted">{host.problem}</p> : <Agents host={host.name} />}
      </Part>
      <Part title={t("figure.sessions")}>
        <Sessions host={host.name} />
      </Part>
      <Part title={t("ops.title")}>
        <div class="host-items">
          {(["actors", "resources", "log"] as const).map((section) => (
            <Link key={section} to={paneUrl("ops", { section, host: host.name })} class="button small">
              {t(`ops.${section}`)}
            </Link>
          ))}
        </div>
      </Part>
      {managedHere && (
        <>
          <Part title={t("host.labels")}>
            <Labels host={host} />
          </Part>
          <Part title={t("host.manage")}>
            <Actions host={host} />
          </Part>
        </>
      )}
    </dl>
  );
}

function Part({ title, children }: { title: string; children: ComponentChildren }) {
  return (
    <>
      <dt class="muted">{title}</dt>
      <dd>{children}</dd>
    </>
  );
}

function Agents({ host }: { host: string }) {
  const { harnesses, error } = useHarnesses(host, true);
  if (error) return <ErrorText error={error} />;
  if (!harnesses) {
    return (
      <p class="host-items muted">
        <span class="spinner" />
        {t("host.askingVersions")}
      </p>
    );
  }
  return (
    <ul class="host-items host-agents">
      {harnesses
        .filter(({ installed }) => installed)
        .map(({ id, name, version }) => (
          <li key={id} class="tag">
            {name} <span class="muted">{version}</span>
          </li>
        ))}
    </ul>
  );
}

function Sessions({ host }: { host: string }) {
  const [limit, setLimit] = useState(PAGE_SESSIONS);
  const own = (sessions.value ?? []).filter((session) => session.host === host);
  if (own.length === 0) return <p class="muted">{t("list.empty")}</p>;
  return (
    <>
      <div class="host-sessions">
        {own.slice(0, limit).map((session) => (
          <SessionLink key={session.id} session={session} />
        ))}
      </div>
      {own.length > limit && (
        <button type="button" class="text-button" onClick={() => setLimit(limit * 3)}>
          {t("fleet.more", { count: own.length - limit })}
        </button>
      )}
    </>
  );
}

function Labels({ host }: { host: Host }) {
  const [text, setText] = useState("");
  const action = useAction();
  function add(event: Event) {
    event.preventDefault();
    void action.run(() => change(host, { add_labels: labelsIn(text) }).then(() => setText("")));
  }
  return (
    <>
      <form class="host-items" onSubmit={add}>
        {host.labels.map((label) => (
          <button
            key={label}
            type="button"
            class="button small"
            aria-label={t("composer.remove", { name: label })}
            onClick={() => action.run(() => change(host, { remove_labels: [label] }))}
          >
            {label}
            <Icon name="close" />
          </button>
        ))}
        <span class="host-new-label">
          <input
            class="input"
            value={text}
            aria-label={t("host.newLabel")}
            placeholder={t("host.newLabel")}
            autocapitalize="off"
            spellcheck={false}
            onInput={(event) => setText(event.currentTarget.value)}
          />
          <button type="submit" class="button small" disabled={action.busy || labelsIn(text).length === 0}>
            {t("host.addLabel")}
          </button>
        </span>
      </form>
      <ErrorText error={action.error} />
    </>
  );
}

function Actions({ host }: { host: Host }) {
  const [revoking, setRevoking] = useState(false);
  const action = useAction();
  const { name, draining } = host;
  return (
    <>
      <div class="host-items">
        <button
          type="button"
          class="button small"
          disabled={action.busy}
          onClick={() => action.run(() => change(host, { draining: !draining }))}
        >
          {t(draining ? "host.undrain" : "host.drain")}
        </button>
        {!host.local && (
          <button type="button" class="button small" onClick={() => setRevoking(true)}>
            {t("host.revoke")}
          </button>
        )}
        <Upgrade host={host} />
      </div>
      <p class="footnote">{t("host.drainHelp")}</p>
      <ErrorText error={action.error} />
      {revoking && (
        <Confirm
          title={t("host.revokeTitle", { name })}
          help={t("host.revokeHelp")}
          verb={t("host.revokeConfirm")}
          act={() => reply(api.DELETE("/api/v1/hosts/{host}", { params: ofHost(host) })).then(refreshHosts)}
          onClose={() => setRevoking(false)}
        />
      )}
    </>
  );
}

async function change(host: Host, changes: Partial<HostChange>): Promise<void> {
  const body = { add_labels: [], remove_labels: [], draining: null, ...changes };
  await reply(api.PATCH("/api/v1/hosts/{host}", { params: ofHost(host), body }));
  await refreshHosts();
}

function ofHost({ name }: Host) {
  return { path: { host: name } };
}
