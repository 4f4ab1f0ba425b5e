import { t } from "../../i18n";
import { Markdown } from "../../markdown/Markdown";
import { Callout } from "../../ui/Callout";
import { Fold } from "../../ui/Fold";
import type { ItemProps } from "../renderers";
import { MessageDetails } from "./MessageDetails";

export function Assistant({ item }: ItemProps<"assistant">) {
  return (
    <>
      <Markdown text={item.text} streaming={item.status === "open"} />
      {item.status === "interrupted" && <p class="footnote">{t("chat.interrupted")}</p>}
      <MessageDetails item={item} />
    </>
  );
}

export function Reasoning({ item }: ItemProps<"reasoning">) {
  const streaming = item.status === "open";
  const glimpse = (streaming ? item.text.slice(-80) : item.text.slice(0, 200)).replaceAll("**", "");
  return (
    <Fold
      name={`${item.id}`}
      icon="reasoning"
      label={t("chat.reasoning")}
      aside={<span class="glimpse">{glimpse}</span>}
    >
      {() => <Markdown text={item.text} streaming={streaming} />}
    </Fold>
  );
}

export function Notice({ item }: ItemProps<"notice">) {
  return <Callout level={item.level} text={item.text} hint={item.hint} />;
}
