import { useState } from "preact/hooks";
import { api, reply } from "../api/client";
import type { Addon } from "../api/types";
import { t } from "../i18n";
import { hosts, shortPath } from "../state/hosts";
import { usePolled } from "../state/polling";
import { ErrorText } from "../ui/action";
import { Fold } from "../ui/Fold";
import { Select } from "../ui/Select";
import { Section } from "./Section";

const REFRESH_MS = 60_000;

/** The agents' own plugins and skills, on one host at a time. */
export function Addons() {
  const [host = hosts.value[0]?.name, setHost] = useState<string>();
  const chooser = host && hosts.value.length > 1 && (
    <Select label={t("new.host")} value={host} set={setHost} options={hosts.value.map(({ name }) => [name, name])} />
  );
  return (
    <Section title={t("plugins.addons")} action={chooser}>
      <p class="muted">{t("plugins.addonsHelp")}</p>
      {host && <OfHost key={host} host={host} />}
    </Section>
  );
}

function OfHost({ host }: { host: string }) {
  const list = () => reply(api.GET("/api/v1/addons", { params: { query: { host } } }));
  const { value, error } = usePolled(list, REFRESH_MS, []);
  const agents = value?.filter(({ addons }) => addons.length > 0);
  return (
    <div>
      <ErrorText error={error} />
      {agents?.length === 0 && <p class="footnote">{t("plugins.noAddons", { host })}</p>}
      {agents?.map(({ harness, name, addons }) => (
        <Fold key={harness} icon="agent" label={name} aside={<span class="tag">{addons.length}</span>}>
          {() => (
            <ul class="boxed">
              {addons.map((addon, index) => (
                <Row key={index} host={host} addon={addon} />
              ))}
            </ul>
          )}
        </Fold>
      ))}
    </div>
  );
}

function Row({ host, addon }: { host: string; addon: Addon }) {
  return (
    <li class="spread">
      <div class="plugin-lines">
        <p>
          <strong>{addon.name}</strong> <span class="footnote">{addon.version}</span>
        </p>
        {addon.description && <p>{addon.description}</p>}
        {addon.problem && <p class="plugin-problem">{addon.problem}</p>}
        <p class="footnote">{shortPath(host, addon.path)}</p>
      </div>
      {!addon.enabled && <span class="tag">{t("plugins.disabled")}</span>}
      <span class="tag">{t(`plugins.addon.${addon.kind}`)}</span>
    </li>
  );
}
