/** What a person agrees to, in the same words before and after. */
import type { ComponentChildren } from "preact";
import { api, reply } from "../api/client";
import type { Manifest, Plugin, PluginOffer } from "../api/types";
import { t } from "../i18n";
import { hosts } from "../state/hosts";
import { usePolled } from "../state/polling";
import { Callout } from "../ui/Callout";
import { EVERY_HOST } from "./api";
import { commandLine } from "./quoting";
import { translate } from "./words";

const REFRESH_MS = 10_000;

interface Props {
  of: Plugin | PluginOffer;
  /** What is new since the last consent. */
  added?: PluginOffer["changes"];
}

export function Terms({ of, added }: Props) {
  const { id, manifest, source, digest, trust } = of;
  const builtIn = "built_in" in of && of.built_in;
  const { description, capabilities = [], server, contributes } = manifest;
  const newCommands = added?.commands.map(commandLine);
  const command = (line: string, role: string) => (
    <Point key={role} isNew={newCommands?.includes(line)}>
      <code>{line}</code>
      <p class="footnote">{role}</p>
    </Point>
  );
  return (
    <dl class="plugin-terms">
      <Term name={t("plugins.what")}>
        <p>{`${id} ${manifest.version}`}</p>
        {description && <p>{translate(manifest, description)}</p>}
      </Term>
      <Term name={t("plugins.source")}>
        <code>{source}</code>
      </Term>
      <Term name={t("plugins.digest")}>{!builtIn && <code>{digest}</code>}</Term>
      <Term name={t("plugins.adds")}>{additions(manifest)}</Term>
      <Term name={t("plugins.trust")}>
        {trust.map((level) => (
          <Point key={level} isNew={added?.trust.includes(level)}>
            {t(`plugins.trust.${level}`)}
          </Point>
        ))}
      </Term>
      <Term name={t("plugins.capabilities")}>
        {capabilities.length === 0 && t("plugins.noCapabilities")}
        {capabilities.map((capability) => (
          <Point key={capability} isNew={added?.capabilities.includes(capability)}>
            {t(`plugins.can.${capability}`)}
          </Point>
        ))}
      </Term>
      {(server || !!contributes?.harnesses?.length) && (
        <Term name={t("plugins.commands")}>
          {server && command(commandLine(server), t("plugins.serverCommand"))}
          {contributes?.harnesses?.map((harness) =>
            command(commandLine(harness.command), t("plugins.agentCommand", { name: harness.id })),
          )}
        </Term>
      )}
    </dl>
  );
}

function Term({ name, children }: { name: string; children: ComponentChildren }) {
  return children ? (
    <div>
      <dt>{name}</dt>
      <dd>{children}</dd>
    </div>
  ) : null;
}

function Point({ isNew, children }: { isNew?: boolean; children: ComponentChildren }) {
  return (
    <div class="plugin-point">
      {isNew && <span class="tag">{t("plugins.new")}</span>} {children}
    </div>
  );
}

function additions({ contributes }: Manifest): string {
  const kinds = Object.keys(contributes ?? {}) as (keyof typeof contributes)[];
  return kinds.map((kind) => t(`plugins.adds.${kind}`)).join(" · ");
}

/** Whether each of the chosen hosts would confine the plugin's server. */
export function Confinement({ of, chosen }: { of: Plugin | PluginOffer; chosen: string[] }) {
  const names = chosen.includes(EVERY_HOST) ? hosts.value.map(({ name }) => name) : chosen;
  return <>{of.manifest.server && names.map((host) => <HostConfinement key={host} host={host} />)}</>;
}

function HostConfinement({ host }: { host: string }) {
  const ask = () => reply(api.GET("/api/v1/confinement", { params: { query: { host } } }));
  const { value, error } = usePolled(ask, REFRESH_MS, []);
  if (!value) return <Callout level="warning" text={t("plugins.confinementUnknown", { host })} hint={error} />;
  if (value.confined) return <Callout level="info" text={t("plugins.confinedOn", { host })} />;
  return <Callout level="warning" text={t("plugins.unconfinedOn", { host })} hint={value.reason ?? undefined} />;
}
