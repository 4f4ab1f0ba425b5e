import type { components } from "../api/schema";
import { t } from "../i18n";
import { Icon } from "../ui/Icon";
import "./messages.css";

/** Outrider's notifications that the agent has yet to get. */
export function Notifications({ pending }: { pending: components["schemas"]["PendingNotifications"] }) {
  return (
    <div class="notifications">
      <Icon name="clock" />
      <p role="status">{t(`waiting.${pending.until}`, { count: pending.count })}</p>
      <p class="ellipsis" title={pending.preview}>
        {pending.preview}
      </p>
    </div>
  );
}
