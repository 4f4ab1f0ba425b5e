import type { ComponentType } from "preact";
import type { Session } from "../api/types";
import { t } from "../i18n";
import { Registry } from "../registry";
import { Guarded } from "../ui/Guarded";
import "./status.css";

export interface ChipProps {
  session: Session;
}

/** A chip with nothing to say renders nothing. */
export const statusChips = new Registry<ComponentType<ChipProps>>();

export function StatusBar({ session }: ChipProps) {
  return (
    <section class="status-bar" aria-label={t("status.label")}>
      {statusChips.all().map(([id, Chip]) => (
        <div key={id} class="chip" data-chip={id}>
          <Guarded>
            <Chip session={session} />
          </Guarded>
        </div>
      ))}
    </section>
  );
}
