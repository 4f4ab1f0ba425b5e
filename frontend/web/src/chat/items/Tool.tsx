import { useMemo } from "preact/hooks";
import { apiUrl } from "../../api/client";
import type { Item, ItemOf } from "../../api/types";
import { t } from "../../i18n";
import { safeHref } from "../../markdown/links";
import { NativeCard } from "../../subagents";
import { Fold } from "../../ui/Fold";
import { Icon } from "../../ui/Icon";
import { Diffs, Output } from "../../ui/Output";
import { useRelativePath } from "../../ui/paths";
import { Countdown } from "../Countdown";
import { Failures, iconOf } from "../calls";
import { Linkified } from "../linkifiers";
import { NestedRows } from "../Rows";
import type { ItemProps } from "../renderers";

type Call = ItemOf<"tool">;

export function Tool(props: ItemProps<"tool">) {
  return props.item.agent ? <NativeCard {...props} /> : <PlainCall {...props} />;
}

function PlainCall({ item, session, nested }: ItemProps<"tool">) {
  const title = useRelativePath(item.title);
  return (
    <>
      <Fold
        name={`${item.id}`}
        icon={iconOf(item)}
        label={item.name}
        detail={title === item.name ? "" : title}
        aside={
          <>
            {item.memory && <span class="tag">{t("context.memory")}</span>}
            {item.links?.length > 0 && <span class="outcome">{t("tool.results", { count: item.links.length })}</span>}
            {nested.length > 0 && <span class="outcome">{t("tool.steps", { count: nested.length })}</span>}
            <Failures items={nested} />
            <Countdown call={item} session={session} />
            <Outcome {...item} />
          </>
        }
      >
        {() => <Details call={item} session={session} nested={nested} />}
      </Fold>
      <Images call={item} session={session} />
    </>
  );
}

/** Items that were stored before calls had images have no such field. */
function Images({ call: { images = [] }, session }: { call: Call; session: string }) {
  return images.length === 0 ? null : (
    <div class="tool-images">
      {images.map((name, index) => {
        const url = apiUrl(`sessions/${session}/images/${encodeURIComponent(name)}`);
        return (
          <a key={name} href={url} target="_blank" rel="noopener">
            <img class="thumbnail" src={url} alt={t("user.image", { number: index + 1 })} loading="lazy" />
          </a>
        );
      })}
    </div>
  );
}

function Results({ links = [] }: Call) {
  return links.length === 0 ? null : (
    <ul class="web-results">
      {links.map(({ url, title }, index) => {
        const href = safeHref(url);
        return (
          <li key={index} class="ellipsis">
            <a href={href} title={url} target="_blank" rel="noopener noreferrer nofollow">
              {title || url}
            </a>{" "}
            {href && title && <span class="footnote">{new URL(href).host}</span>}
          </li>
        );
      })}
    </ul>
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

function Details({ call, session, nested }: { call: Call; session: string; nested: readonly Item[] }) {
  const { category, input, title, diffs, text, status, images, links } = call;
  const silent = !text && [diffs, nested, images, links].every((list) => !list?.length);
  const described = useMemo(
    () =>
      Object.entries(input ?? {})
        .map(describeField)
        .join("\n") || title,
    [input, title],
  );
  return (
    <>
      {(category === "read" || category === "image") && (
        <Linkified source="tool" text={title}>
          <code class="tool-subject">{title}</code>
        </Linkified>
      )}
      <Results {...call} />
      <Section title={t("tool.input")} text={described} />
      {nested.length > 0 && <NestedRows items={nested} session={session} />}
      <Diffs diffs={diffs} />
      <Section title={t("tool.output")} text={text} />
      {status === "done" && silent && <p class="footnote">{t("tool.noOutput")}</p>}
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
