import { useEffect, useState } from "preact/hooks";
import { api, apiUrl, reply } from "../api/client";
import type { PluginOffer } from "../api/types";
import { upload } from "../api/upload";
import { t } from "../i18n";
import { hosts } from "../state/hosts";
import { Prose } from "../ui/Callout";
import { FormDialog } from "../ui/FormDialog";
import { Field } from "../ui/fields";
import { showOverlay } from "../ui/overlays";
import { showConsent } from "./ConsentDialog";

export function showInstall(): void {
  showOverlay((close) => <InstallDialog onClose={close} />);
}

/** Fetches a plugin for consent, and installs nothing. */
function InstallDialog({ onClose }: { onClose(): void }) {
  const [source, setSource] = useState("");
  const [zip, setZip] = useState<File>();
  const [request] = useState(() => new AbortController());
  useEffect(() => () => request.abort(), []);

  function fetchOffer(): Promise<PluginOffer> {
    const { signal } = request;
    if (!zip) return reply(api.POST("/api/v1/plugin-offers", { body: { source: source.trim() }, signal }));
    return upload("POST", apiUrl(`plugin-offers/upload?${new URLSearchParams({ source: zip.name })}`), zip, { signal });
  }

  async function review() {
    const offer = await fetchOffer();
    onClose();
    showConsent(offer);
  }

  return (
    <FormDialog
      title={t("plugins.installOne")}
      verb={t("plugins.review")}
      disabled={!zip && !source.trim()}
      act={review}
      onClose={onClose}
    >
      <Field label={t("plugins.source")} value={source} set={setSource} disabled={!!zip} />
      <p class="footnote">
        <Prose text={t("plugins.sourceHelp", { host: hosts.value[0]?.name ?? "" })} />
      </p>
      <label class="field">
        <span class="field-label">{t("plugins.upload")}</span>
        <input
          type="file"
          class="plugin-upload"
          accept=".zip,application/zip"
          onChange={(event) => setZip(event.currentTarget.files?.[0])}
        />
      </label>
      <p class="footnote">{t("plugins.nothingYet")}</p>
    </FormDialog>
  );
}
