import { useId } from "preact/hooks";
import type { Plugin } from "../api/types";
import { t } from "../i18n";
import { Switches } from "../keeper/Switches";
import { ErrorText } from "../ui/action";
import { Command } from "../ui/Command";
import { Icon } from "../ui/Icon";
import { Link } from "../ui/Link";
import { Pane } from "../views/Pane";
import { paneUrl } from "../workspace/panes";
import { Addons } from "./Addons";
import { EnableButton, StateTag } from "./controls";
import { HostSummary } from "./hosts";
import { showInstall } from "./InstallDialog";
import { PluginView } from "./PluginView";
import { Section } from "./Section";
import { plugins, pluginsError } from "./state";
import { nameOf, translate } from "./words";
import "./plugins.css";

export function PluginsView({ plugin }: { plugin?: string }) {
  return plugin ? <PluginView key={plugin} id={plugin} /> : <AllPlugins />;
}

function AllPlugins() {
  const installed = plugins.value?.filter(({ built_in }) => !built_in);
  const install = (
    <button type="button" class="button" aria-haspopup="dialog" onClick={showInstall}>
      <Icon name="plus" />
      {t("plugins.installOne")}
    </button>
  );
  return (
    <Pane title={t("plugins.title")} actions={install}>
      <div class="sections plugins">
        <div class="column">
          <ErrorText error={pluginsError.value} />
          <Section title={t("plugins.installed")}>
            {installed?.length === 0 ? <HowToMakeOne /> : <Rows of={installed} />}
          </Section>
          <Section title={t("plugins.builtIn")}>
            <Rows of={plugins.value?.filter(({ built_in }) => built_in)} />
          </Section>
          <Section title={t("keeper.title")}>
            <Switches />
          </Section>
          <Addons />
        </div>
      </div>
    </Pane>
  );
}

function HowToMakeOne() {
  return (
    <>
      <p class="muted">{t("plugins.none")}</p>
      <Command text="outrider plugin new me.hello" />
    </>
  );
}

function Rows({ of }: { of?: Plugin[] }) {
  return (
    <ul class="boxed">
      {of?.map((plugin) => (
        <Row key={plugin.id} plugin={plugin} />
      ))}
    </ul>
  );
}

function Row({ plugin }: { plugin: Plugin }) {
  const { id, manifest, problem } = plugin;
  const titleId = useId();
  return (
    <li class="spread" aria-labelledby={titleId}>
      <div class="plugin-lines">
        <div class="button-row">
          <div class="spacer">
            {" "}
            <h3 id={titleId}>
              <Link to={paneUrl("plugins", { plugin: id })}>{nameOf(manifest)}</Link>
            </h3>
            <p class="footnote">{`${id} ${manifest.version}`}</p>
          </div>
          <StateTag plugin={plugin} />
          <EnableButton plugin={plugin} />
        </div>
        {manifest.description && <p>{translate(manifest, manifest.description)}</p>}
        {problem && <p class="plugin-problem">{problem}</p>}
        {plugin.enabled && plugin.hosts.map((host) => <HostSummary key={host.name} plugin={plugin} host={host} />)}
      </div>
    </li>
  );
}
