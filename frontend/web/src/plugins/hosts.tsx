/** A plugin on one of its hosts. */
import { useState } from "preact/hooks";
import { api, reply } from "../api/client";
import type { Plugin, PluginHost, PluginServer } from "../api/types";
import { t } from "../i18n";
import { exactTime } from "../i18n/format";
import { safeHref } from "../markdown/links";
import { refreshHosts } from "../state/hosts";
import { usePolled } from "../state/polling";
import { ErrorText, useAction } from "../ui/action";
import { Prose } from "../ui/Callout";
import { CopyButton } from "../ui/CopyButton";
import { Fold } from "../ui/Fold";
import { LogText } from "../ui/LogText";
import { Output } from "../ui/Output";
import { StateDot } from "../ui/StateDot";
import { paramsOn } from "./api";
import { useServer } from "./useServer";
import { translate } from "./words";

const [LIST_MS, DETAIL_MS] = [5_000, 1_500];
const DOTS = {
  installed: "online",
  pending: "running",
  away: "stale",
  failed: "failed",
  inactive: "stopped",
  starting: "running",
  running: "online",
  restarting: "requires_action",
  parked: "failed",
} as const;

interface Props {
  plugin: Plugin;
  host: PluginHost;
}

export function HostSummary({ plugin, host }: Props) {
  return <State host={host} {...useServer(plugin, host, LIST_MS)} />;
}

export function HostRow({ plugin, host }: Props) {
  const { server, error, refresh } = useServer(plugin, host, DETAIL_MS);
  return (
    <li class="spread" aria-label={host.name}>
      <div class="plugin-lines">
        <State host={host} server={server} error={error} />
        {server && (
          <p class="footnote">
            {server.confined ? t("plugins.confined") : `${t("plugins.unconfined")} ${server.unconfined_because ?? ""}`}
          </p>
        )}
        {server && <Operations plugin={plugin} server={server} refresh={refresh} />}
        {plugin.manifest.server && host.state === "installed" && (
          <Fold icon="read" label={t("plugins.log")}>
            {() => <Log plugin={plugin} host={host} />}
          </Fold>
        )}
      </div>
    </li>
  );
}

function State({ host, server, error }: { host: PluginHost; server?: PluginServer; error?: string }) {
  const state = server?.state ?? host.state;
  const problem = host.problem ?? server?.reason ?? error;
  const { text, url, level } = server?.status ?? {};
  return (
    <>
      <p class="plugin-host">
        <StateDot state={DOTS[state]} />
        <span>
          <strong>{host.name}</strong> <span class="muted">{t(`plugins.state.${state}`)}</span>
        </span>
      </p>
      {problem && <p class="plugin-problem">{problem}</p>}
      {text && (
        <p class={level === "error" ? "plugin-problem" : undefined}>
          <Prose text={text} />
        </p>
      )}
      {url && (
        <p class="plugin-url">
          <a href={safeHref(url)} target="_blank" rel="noopener noreferrer">
            {url}
          </a>
          <CopyButton text={() => url} />
        </p>
      )}
    </>
  );
}

function Operations({ plugin, server, refresh }: { plugin: Plugin; server: PluginServer; refresh(): Promise<void> }) {
  const [operating, restarting] = [useAction(), useAction()];
  const [outcome, setOutcome] = useState<{ title: string; result: unknown }>();
  const params = paramsOn(plugin, server.host);

  async function operate(id: string, title: string) {
    setOutcome(undefined);
    const request = { params: { ...params, path: { ...params.path, id } }, body: {} };
    const { result } = await reply(api.POST("/api/v1/plugins/{plugin}/operations/{id}", request)).finally(refresh);
    setOutcome({ title, result });
  }

  async function restart() {
    await reply(api.POST("/api/v1/plugins/{plugin}/server/restart", { params })).finally(refresh);
    await refreshHosts(); // They list the parked servers for the inbox.
  }

  return (
    <>
      <div class="button-row">
        {plugin.manifest.contributes?.operations?.map(({ id, title }) => {
          const label = translate(plugin.manifest, title);
          return (
            <button key={id} type="button" class="button small" onClick={() => operating.run(() => operate(id, label))}>
              {label}
            </button>
          );
        })}
        <button type="button" class="button small" onClick={() => restarting.run(restart)}>
          {server.state === "inactive" ? t("plugins.start") : t("plugins.restart")}
        </button>
        {(operating.busy || restarting.busy) && <span class="spinner" />}
        <ErrorText error={restarting.error ?? operating.error} />
      </div>
      <div role="status">{outcome && <Outcome {...outcome} />}</div>
    </>
  );
}

function Outcome({ title, result }: { title: string; result: unknown }) {
  return (
    <div class="plugin-lines">
      <p class="footnote">{t("pluginPage.done", { title })}</p>
      {result !== null && <Output text={typeof result === "string" ? result : JSON.stringify(result, null, 2)} />}
    </div>
  );
}

function Log({ plugin, host }: Props) {
  const read = () => reply(api.GET("/api/v1/plugins/{plugin}/logs", { params: paramsOn(plugin, host.name) }));
  const { value, error } = usePolled(read, DETAIL_MS, []);
  const lines = value?.map(({ time, source, text }) => `${exactTime(time)} [${source}] ${text}`);
  return (
    <>
      <ErrorText error={error} />
      {lines?.length === 0 && <p class="muted">{t("plugins.noLog")}</p>}
      {!!lines?.length && <LogText label={t("plugins.logOn", { host: host.name })} text={lines.join("\n")} />}
    </>
  );
}
