import type { ItemOf } from "../../api/types";
import { TurnChanges } from "../../changes/Counts";
import { t } from "../../i18n";
import { compact, duration } from "../../i18n/format";
import type { ItemProps } from "../renderers";

const COUNTS = ["input", "cache_read", "cache_write", "output", "reasoning"] as const;

export function tokenCounts({ usage }: ItemOf<"turn">): string[] {
  return COUNTS.flatMap((name) => (usage?.[name] ? [t(`usage.${name}`, { tokens: compact(usage[name]) })] : []));
}

export function Turn({ item, session }: ItemProps<"turn">) {
  const outcome = item.duration_ms
    ? t(`turn.${item.outcome}`, { duration: duration(item.duration_ms) })
    : t(`turn.untimed.${item.outcome}`);
  return (
    <p class="turn footnote" data-outcome={item.outcome}>
      {[outcome, ...tokenCounts(item)].join(" · ")}
      <TurnChanges session={session} turn={item} />
    </p>
  );
}
