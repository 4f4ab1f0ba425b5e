import { useState } from "preact/hooks";
import { t } from "../i18n";
import { Dialog, DialogActions } from "../ui/Dialog";
import { Icon } from "../ui/Icon";
import type { ChipProps } from "./StatusBar";

/** The MCP servers and plugins that the agent could not load. */
export function Health({ session }: ChipProps) {
  const [open, setOpen] = useState(false);
  const { faults } = session.agent;
  if (faults.length === 0) return null;
  return (
    <>
      <Icon name="alert" />
      <button type="button" class="text-button" onClick={() => setOpen(true)}>
        {t("health.chip", { count: faults.length })}
      </button>
      {open && (
        <Dialog title={t("health.title")} onClose={() => setOpen(false)}>
          <ul class="faults">
            {faults.map(({ kind, name, reason }) => (
              <li key={`${kind} ${name} ${reason}`}>
                <strong>{t(`health.${kind}`, { name })}</strong>
                <p class="muted">{reason || t("health.noReason")}</p>
              </li>
            ))}
          </ul>
          <DialogActions close={t("app.done")} />
        </Dialog>
      )}
    </>
  );
}
