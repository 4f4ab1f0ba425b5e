import { useState } from "preact/hooks";
import type { Plugin } from "../api/types";
import { t } from "../i18n";
import { ErrorText, useAction } from "../ui/action";
import { Callout } from "../ui/Callout";
import { Confirm } from "../ui/Confirm";
import { FormDialog } from "../ui/FormDialog";
import { Link } from "../ui/Link";
import { showOverlay } from "../ui/overlays";
import { Pane } from "../views/Pane";
import { changePlugin, chosenHosts } from "./api";
import { Controls } from "./controls";
import { HostChoice } from "./HostChoice";
import { HostRow } from "./hosts";
import { pageProblems } from "./runtime/problems";
import { Section } from "./Section";
import { SettingsForm } from "./SettingsForm";
import { plugins, pluginsError } from "./state";
import { Confinement, Terms } from "./Terms";
import { nameOf } from "./words";

export function PluginView({ id }: { id: string }) {
  const plugin = plugins.value?.find((each) => each.id === id);
  const all = (
    <Link to="plugins" class="button quiet">
      {t("plugins.title")}
    </Link>
  );
  return (
    <Pane title={plugin ? nameOf(plugin.manifest) : id} subtitle={plugin?.manifest.version} actions={all}>
      <div class="sections plugins">
        <div class="column">
          <ErrorText error={pluginsError.value} />
          {plugin ? <Details plugin={plugin} /> : plugins.value && <p class="muted">{t("plugins.absent")}</p>}
        </div>
      </div>
    </Pane>
  );
}

function Details({ plugin }: { plugin: Plugin }) {
  const { manifest, from_hub, problem } = plugin;
  const choose = manifest.runs_on === "hosts" && !from_hub && (
    <button
      type="button"
      class="button small"
      aria-haspopup="dialog"
      onClick={() => showOverlay((close) => <HostsDialog plugin={plugin} onClose={close} />)}
    >
      {t("plugins.chooseHosts")}
    </button>
  );
  return (
    <>
      <Controls plugin={plugin} />
      {from_hub && <Callout level="info" text={t("plugins.fromHub")} />}
      {problem && <Callout level="error" text={problem} />}
      {pageProblems.value[plugin.id]?.map((text) => (
        <Callout key={text} level="warning" text={t("plugins.pageProblem")} hint={text} />
      ))}
      {manifest.module && !from_hub && <ModuleTrust plugin={plugin} />}
      <Section title={t("plugins.hosts")} action={choose}>
        {plugin.hosts.length === 0 && <p class="muted">{t("plugins.noHosts")}</p>}
        <ul class="boxed">
          {plugin.hosts.map((host) => (
            <HostRow key={host.name} plugin={plugin} host={host} />
          ))}
        </ul>
      </Section>
      {!!manifest.contributes?.settings?.length && (
        <Section title={t("settings.title")}>
          <SettingsForm key={plugin.digest} plugin={plugin} />
        </Section>
      )}
      <Section title={t("plugins.about")}>
        <Terms of={plugin} />
      </Section>
    </>
  );
}

function HostsDialog({ plugin, onClose }: { plugin: Plugin; onClose(): void }) {
  const [chosen, setChosen] = useState(chosenHosts(plugin));
  return (
    <FormDialog
      title={t("plugins.chooseHosts")}
      verb={t("plugins.save")}
      act={() => changePlugin(plugin, { hosts: chosen })}
      onClose={onClose}
    >
      <HostChoice chosen={chosen} set={setChosen} />
      <p class="footnote">{t("plugins.hostsHelp")}</p>
      <Confinement of={plugin} chosen={chosen} />
    </FormDialog>
  );
}

function ModuleTrust({ plugin }: { plugin: Plugin }) {
  const action = useAction();
  const trusted = plugin.module_trusted;
  const toggle = () => changePlugin(plugin, { trust_module: !trusted, digest: plugin.digest });
  const confirm = (close: () => void) => (
    <Confirm
      title={t("plugins.trustModule")}
      help={t("plugins.trustModuleHelp")}
      verb={t("plugins.giveTrust")}
      act={toggle}
      onClose={close}
    />
  );
  const button = (
    <button type="button" class="button small" onClick={() => (trusted ? action.run(toggle) : showOverlay(confirm))}>
      {trusted ? t("plugins.withdrawTrust") : t("plugins.giveTrust")}
    </button>
  );
  return (
    <Section title={t("plugins.module")} action={button}>
      <p class="muted">{trusted ? t("plugins.moduleOn") : t("plugins.moduleOff")}</p>
      <ErrorText error={action.error} />
    </Section>
  );
}
