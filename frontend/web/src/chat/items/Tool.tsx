import { useMemo } from "preact/hooks";
import type { ItemOf } from "../../api/types";
import { t } from "../../i18n";
import { Fold } from "../../ui/Fold";
import { Icon } from "../../ui/Icon";
import { Diffs, Output } from "../../ui/Output";
import { useRelativePath } from "../../ui/paths";
import { Linkified } from "../linkifiers";
import type { ItemProps } from "../renderers";

type Call = ItemOf<"tool">;

export function Tool({ item }: ItemProps<"tool">) {
  const title = useRelativePath(item.title);
  return (
    <Fold
      icon={item.category}
      label={item.name}
      detail={title === item.name ? "" : title}
      aside={<Outcome {...item} />}
    >
      {() => <Details {...item} />}
    </Fold>
  );
}

function Outcome({ status, exit_code: code }: Call) {
  if (status === "open") return <span class="spinner" role="img" aria-label={t("tool.open")} />;
  if (status === "done" && !code) return <Icon name="check" label={t("tool.done")} />;
  const failed = status === "failed" || status === "done";
  return (
    <span class="outcome" data-bad={failed}>
      {failed && code ? t("tool.exit", { code }) : t(`tool.${status}`)}
    </span>
  );
}

function Details({ category, input, title, diffs, text, status }: Call) {
  const described = useMemo(
    () =>
      Object.entries(input ?? {})
        .map(describeField)
        .join("\n") || title,
    [input, title],
  );
  return (
    <>
      {category === "read" && (
        <Linkified source="tool" text={title}>
          <code class="tool-subject">{title}</code>
        </Linkified>
      )}
      <Section title={t("tool.input")} text={described} />
      <Diffs diffs={diffs} />
      <Section title={t("tool.output")} text={text} />
      {status === "done" && !text && !diffs.length && <p class="footnote">{t("tool.noOutput")}</p>}
    </>
  );
}

function Section({ title, text }: { title: string; text: string }) {
  return text ? (
    <div>
      <p class="footnote">{title}</p>
      <Output text={text} />
    </div>
  ) : null;
}

/** Strings appear as they are, since JSON's escapes make commands and code hard to read. */
function describeField([name, value]: [string, unknown]): string {
  const text = typeof value === "string" ? value : JSON.stringify(value, null, 2);
  return `${name}:${text.includes("\n") ? "\n" : " "}${text}`;
}
