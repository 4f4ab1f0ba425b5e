import { useEffect, useState } from "preact/hooks";
import { api, ofSession, reply } from "../api/client";
import type { Rules } from "../api/types";
import { t } from "../i18n";
import { ErrorText, useAction } from "../ui/action";
import { Dialog, DialogActions } from "../ui/Dialog";
import "./agent-settings.css";

export function RulesDialog({ session, onClose }: { session: string; onClose(): void }) {
  const [found, setFound] = useState<Rules>();
  const loading = useAction();
  const load = async () =>
    setFound(await reply(api.GET("/api/v1/sessions/{session}/rules", { params: ofSession(session) })));
  useEffect(() => void loading.run(load), [session]);

  return (
    <Dialog title={t("rules.title")} onClose={onClose}>
      <p class="muted">{t(found?.rules.length === 0 ? "rules.none" : "rules.help")}</p>
      <ErrorText error={loading.error} />
      {found?.rules.length ? (
        // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it
        <section class="rules" tabIndex={0} aria-label={t("rules.title")}>
          <table>
            <thead>
              <tr>
                <th>{t("rules.action")}</th>
                <th>{t("rules.rule")}</th>
                <th>{t("rules.layer")}</th>
              </tr>
            </thead>
            <tbody>
              {found.rules.map(({ action, text, layer }, index) => (
                <tr key={index}>
                  <td>{t(`rules.${action}`)}</td>
                  <td>
                    <code>{text}</code>
                  </td>
                  <td>{layer}</td>
                </tr>
              ))}
            </tbody>
          </table>
        </section>
      ) : null}
      {found?.omitted ? <p class="muted">{t("rules.omitted", { number: found.omitted })}</p> : null}
      <DialogActions close={t("agentSettings.close")} />
    </Dialog>
  );
}
