import type { ItemOf } from "../api/types";
import { t } from "../i18n";
import { Link } from "../ui/Link";
import { paneUrl } from "../workspace/panes";
import "./counts.css";

export function changesUrl(session: string, turn?: number): string {
  return paneUrl("changes", { session, turn });
}

export function Counts({ added, removed }: { added: number; removed: number }) {
  return (
    <span class="line-counts">
      <span>+{added}</span> <span>−{removed}</span>
    </span>
  );
}

export function TurnChanges({ session, turn: { number, changes } }: { session: string; turn: ItemOf<"turn"> }) {
  if (!changes?.files) return null;
  return (
    <Link class="turn-changes" to={changesUrl(session, number)}>
      {t("changes.files", { count: changes.files })} <Counts {...changes} />
    </Link>
  );
}
