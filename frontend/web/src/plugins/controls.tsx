import { api, reply } from "../api/client";
import type { Plugin } from "../api/types";
import { t } from "../i18n";
import { open } from "../router";
import { ErrorText, useAction } from "../ui/action";
import { Confirm } from "../ui/Confirm";
import { FormDialog } from "../ui/FormDialog";
import { showOverlay } from "../ui/overlays";
import { changePlugin, chosenHosts, paramsOf } from "./api";
import { showConsent } from "./ConsentDialog";
import { showInstall } from "./InstallDialog";
import { refreshPlugins } from "./state";
import { Confinement, Terms } from "./Terms";
import { nameOf } from "./words";

export function StateTag({ plugin: { enabled } }: { plugin: Plugin }) {
  return (
    <span class="tag plugin-state" data-enabled={enabled}>
      {enabled ? t("plugins.enabled") : t("plugins.disabled")}
    </span>
  );
}

/** Nobody consented to a built-in plugin by installing it, so enabling it shows its terms. */
export function EnableButton({ plugin }: { plugin: Plugin }) {
  const action = useAction();
  const toggle = () => changePlugin(plugin, { enabled: !plugin.enabled });
  const consent = (close: () => void) => (
    <FormDialog
      title={t("plugins.enableTitle", { name: nameOf(plugin.manifest) })}
      verb={t("plugins.enable")}
      toRead
      act={toggle}
      onClose={close}
    >
      <Terms of={plugin} />
      <Confinement of={plugin} chosen={chosenHosts(plugin)} />
    </FormDialog>
  );
  if (plugin.from_hub) return null;
  return (
    <>
      <button
        type="button"
        class="button small"
        onClick={() => (plugin.built_in && !plugin.enabled ? showOverlay(consent) : action.run(toggle))}
      >
        {plugin.enabled ? t("plugins.disable") : t("plugins.enable")}
      </button>
      <ErrorText error={action.error} />
    </>
  );
}

export function Controls({ plugin }: { plugin: Plugin }) {
  const updating = useAction();
  const params = paramsOf(plugin);

  async function update() {
    if (plugin.uploaded) showInstall();
    else showConsent(await reply(api.POST("/api/v1/plugins/{plugin}/update", { params })));
  }

  async function remove() {
    await reply(api.DELETE("/api/v1/plugins/{plugin}", { params }));
    await refreshPlugins();
    open("plugins");
  }
  const confirm = (close: () => void) => (
    <Confirm
      title={t("plugins.removeTitle", { name: nameOf(plugin.manifest) })}
      help={t("plugins.removeHelp")}
      verb={t("plugins.remove")}
      act={remove}
      onClose={close}
    />
  );

  return (
    <div class="button-row">
      <StateTag plugin={plugin} />
      <span class="spacer" />
      {!plugin.built_in && !plugin.from_hub && (
        <>
          <button type="button" class="button small" onClick={() => updating.run(update)}>
            {updating.busy && <span class="spinner" />}
            {t("plugins.update")}
          </button>
          <button type="button" class="button small" aria-haspopup="dialog" onClick={() => showOverlay(confirm)}>
            {t("plugins.remove")}
          </button>
        </>
      )}
      <EnableButton plugin={plugin} />
      <ErrorText error={updating.error} />
    </div>
  );
}
