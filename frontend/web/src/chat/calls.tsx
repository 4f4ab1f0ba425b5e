/** What the line of a tool call and the line of a group have in common. */
import type { Item, ItemOf } from "../api/types";
import { t } from "../i18n";
import type { IconName } from "../ui/Icon";
import { hasFailed } from "./arrange";

export function iconOf({ category }: ItemOf<"tool">): IconName {
  return category === "web" ? "fetch" : category === "sleep" ? "clock" : category;
}

export function Failures({ items }: { items: readonly Item[] }) {
  const count = items.filter(hasFailed).length;
  return count ? (
    <span class="outcome" data-bad="true">
      {t("group.failed", { count })}
    </span>
  ) : null;
}
