import { t } from "../../i18n";
import { compact, duration } from "../../i18n/format";
import type { ItemProps } from "../renderers";

const COUNTS = ["input", "cache_read", "cache_write", "output", "reasoning"] as const;

export function Turn({ item }: ItemProps<"turn">) {
  const counts = COUNTS.flatMap((name) => {
    const tokens = item.usage?.[name];
    return tokens ? [t(`usage.${name}`, { tokens: compact(tokens) })] : [];
  });
  return (
    <p class="turn footnote" data-outcome={item.outcome}>
      {[t(`turn.${item.outcome}`, { duration: duration(item.duration_ms) }), ...counts].join(" · ")}
    </p>
  );
}
