import type { ItemProps } from "../chat/renderers";
import { t } from "../i18n";
import { compact } from "../i18n/format";
import { Markdown } from "../markdown/Markdown";
import { Callout } from "../ui/Callout";
import { Fold } from "../ui/Fold";

export function Compaction({ item }: ItemProps<"compaction">) {
  const { status, trigger, text, tokens_before: before, tokens_after: after } = item;
  const label = t(status === "done" && trigger === "auto" ? "compaction.auto" : `compaction.${status}`);
  if (status !== "open" && status !== "done") return <Callout level="warning" text={label} hint={item.error} />;
  const counts = before && { before: compact(before), after: compact(after ?? 0) };
  const aside =
    status === "open" ? (
      <span class="spinner" role="img" aria-label={t("tool.open")} />
    ) : (
      counts && <span class="glimpse">{t(after ? "compaction.counts" : "compaction.before", counts)}</span>
    );
  return (
    <Fold name={`${item.id}`} icon="compact" label={label} aside={aside || null}>
      {() => (text ? <Markdown text={text} streaming={false} /> : <p class="footnote">{t("compaction.noSummary")}</p>)}
    </Fold>
  );
}
