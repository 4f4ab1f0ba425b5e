import { api, reply } from "../api/client";
import type { Host } from "../api/types";
import { t } from "../i18n";
import { hosts, refreshHosts } from "../state/hosts";
import { ErrorText, useAction } from "../ui/action";

/** The hub's version, if the host is connected and has another. */
export function upgradeFor({ state, version }: Host): string | undefined {
  const wanted = hosts.value[0]?.version;
  return wanted && version !== wanted && state !== "unreachable" ? wanted : undefined;
}

/** Stays while it is at work or has failed, since the host is away for part of an upgrade. */
export function Upgrade({ host }: { host: Host }) {
  const action = useAction();
  const version = upgradeFor(host);
  async function upgrade() {
    await reply(api.POST("/api/v1/hosts/{host}/upgrade", { params: { path: { host: host.name } } }));
    await refreshHosts();
  }
  if (action.busy) {
    return (
      <p class="host-items muted" role="status">
        <span class="spinner" />
        {t("host.upgrading")}
      </p>
    );
  }
  return (
    <>
      {version && (
        <button type="button" class="button primary small" onClick={() => action.run(upgrade)}>
          {t("host.upgrade", { version })}
        </button>
      )}
      <ErrorText error={action.error} />
    </>
  );
}
