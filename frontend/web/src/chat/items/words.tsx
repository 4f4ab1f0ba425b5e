import { t } from "../../i18n";
import { Markdown } from "../../markdown/Markdown";
import { Callout } from "../../ui/Callout";
import { Fold } from "../../ui/Fold";
import type { ItemProps } from "../renderers";

export function Assistant({ item }: ItemProps<"assistant">) {
  return (
    <>
      <Markdown text={item.text} streaming={item.status === "open"} />
      {item.status === "interrupted" && <p class="footnote">{t("chat.interrupted")}</p>}
    </>
  );
}

export function Reasoning({ item }: ItemProps<"reasoning">) {
  const streaming = item.status === "open";
  const glimpse = (streaming ? item.text.slice(-80) : item.text.slice(0, 200)).replaceAll("**", "");
  return (
    <Fold
      icon="reasoning"
      label={t(streaming ? "chat.thinking" : "chat.reasoning")}
      aside={<span class="glimpse">{glimpse}</span>}
    >
      {() => <Markdown text={item.text} streaming={streaming} />}
    </Fold>
  );
}

export function Notice({ item }: ItemProps<"notice">) {
  return <Callout level={item.level} text={item.text} hint={item.hint} />;
}
