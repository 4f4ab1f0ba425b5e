import { useState } from "preact/hooks";
import { api, reply } from "../api/client";
import type { PluginOffer } from "../api/types";
import { t } from "../i18n";
import { open } from "../router";
import { hosts } from "../state/hosts";
import { Callout } from "../ui/Callout";
import { Fold } from "../ui/Fold";
import { FormDialog } from "../ui/FormDialog";
import { showOverlay, toast } from "../ui/overlays";
import { paneUrl } from "../workspace/panes";
import { chosenHosts } from "./api";
import { HostChoice } from "./HostChoice";
import { plugins, refreshPlugins } from "./state";
import { Confinement, Terms } from "./Terms";
import { nameOf } from "./words";

export function showConsent(offer: PluginOffer): void {
  if (offer.changes?.unchanged) toast(t("plugins.upToDate", { name: nameOf(offer.manifest) }));
  else showOverlay((close) => <ConsentDialog offer={offer} onClose={close} />);
}

function ConsentDialog({ offer, onClose }: { offer: PluginOffer; onClose(): void }) {
  const { id, manifest, source, digest, changes } = offer;
  const name = nameOf(manifest);
  const onHosts = manifest.runs_on === "hosts";
  const present = onHosts && plugins.value?.find((plugin) => plugin.id === id);
  const hub = hosts.value.slice(0, 1).map((host) => host.name);
  const [chosen = present ? chosenHosts(present) : hub, setChosen] = useState<string[]>();
  const [trusted, setTrusted] = useState(false);

  async function install() {
    const body = { source, digest, hosts: onHosts ? chosen : null, trust_module: trusted };
    await reply(api.POST("/api/v1/plugins", { body }));
    await refreshPlugins();
    open(paneUrl("plugins", { plugin: id }));
  }

  return (
    <FormDialog
      title={changes ? t("plugins.updateTitle", { name }) : t("plugins.consentTitle", { name })}
      verb={changes ? t("plugins.update") : t("plugins.install")}
      toRead
      act={install}
      onClose={onClose}
    >
      {changes && <Changes offer={offer} changes={changes} />}
      <Terms of={offer} added={changes} />
      {onHosts && <HostChoice chosen={chosen} set={setChosen} />}
      <Confinement of={offer} chosen={chosen} />
      {manifest.module && (
        <div class="field">
          <label class="option">
            <input type="checkbox" checked={trusted} onChange={(event) => setTrusted(event.currentTarget.checked)} />
            {t("plugins.trustModule")}
          </label>
          <p class="footnote">{t("plugins.trustModuleHelp")}</p>
        </div>
      )}
    </FormDialog>
  );
}

function Changes({ offer, changes }: { offer: PluginOffer; changes: NonNullable<PluginOffer["changes"]> }) {
  const asksMore = [changes.trust, changes.capabilities, changes.commands].some(({ length }) => length > 0);
  return (
    <>
      {changes.source !== offer.source && (
        <Callout level="warning" text={t("plugins.otherSource")} hint={changes.source} />
      )}
      {changes.files.length > 0 && (
        <>
          <Callout
            level={asksMore ? "warning" : "info"}
            text={t("plugins.changed", { version: changes.version })}
            hint={asksMore ? t("plugins.asksMore") : t("plugins.asksNoMore")}
          />
          <Fold icon="changes" label={t("plugins.changedFiles")}>
            {() => changes.files.map((path) => <code key={path}>{path}</code>)}
          </Fold>
        </>
      )}
    </>
  );
}
