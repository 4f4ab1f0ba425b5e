/** Turns marked's tokens into elements. No HTML string is made on the way, so text cannot become markup. */
import type { MarkedToken, Token, Tokens } from "marked";
import { type ComponentChildren, h } from "preact";
import { Linkified } from "../chat/linkifiers";
import { t } from "../i18n";
import { Icon } from "../ui/Icon";
import { CodeBlock } from "./CodeBlock";
import { safeHref } from "./links";
import type { CodeToken } from "./stream";

const MAX_DEPTH = 32;

export function renderTokens(tokens: readonly Token[], depth = 0): ComponentChildren[] {
  return tokens.map((token) => (depth > MAX_DEPTH ? token.raw : renderToken(token as MarkedToken, depth + 1)));
}

function renderToken(token: MarkedToken, depth: number): ComponentChildren {
  const inside = "tokens" in token && token.tokens ? renderTokens(token.tokens, depth) : undefined;
  switch (token.type) {
    case "text":
      return inside ?? decodeEntities(token.text);
    case "escape":
      return token.text;
    case "html":
      return token.block ? <p class="verbatim">{token.text.trimEnd()}</p> : token.text;
    case "paragraph":
      return <p>{inside}</p>;
    case "heading":
      return h(`h${token.depth}`, null, inside);
    case "blockquote":
    case "strong":
    case "em":
    case "del":
    case "hr":
      return h(token.type, null, inside);
    case "br":
      return token.raw === "\n" ? (
        <span class="soft-break">
          <br />
        </span>
      ) : (
        <br />
      );
    case "codespan":
      return (
        <Linkified source="code" text={token.text}>
          <code>{token.text}</code>
        </Linkified>
      );
    case "code":
      return <CodeBlock parts={[...((token as CodeToken).earlier ?? []), token.text]} info={token.lang ?? ""} />;
    case "list": {
      const items = renderTokens(token.items, depth);
      return token.ordered ? <ol start={Number(token.start)}>{items}</ol> : <ul>{items}</ul>;
    }
    case "list_item":
      return <li class={token.task ? "task" : undefined}>{inside}</li>;
    case "checkbox":
      return <input type="checkbox" checked={token.checked} disabled aria-label={t("markdown.task")} />;
    case "table":
      return table(token, depth);
    case "link":
      return link(token.href, inside);
    case "image": // Fetching it would tell its server that this was read, and could carry data out in the address.
      return link(token.href, [<Icon key="icon" name="image" />, token.text || token.href]);
    case "space":
    case "def":
      return null;
  }
}

function link(address: string, label: ComponentChildren) {
  const href = safeHref(address);
  return href ? (
    <a href={href} title={href} target="_blank" rel="noopener noreferrer nofollow">
      {label}
    </a>
  ) : (
    <Linkified source="link" text={address}>
      <span title={address}>{label}</span>
    </Linkified>
  );
}

function table({ header, rows }: Tokens.Table, depth: number) {
  const row = (cells: Tokens.TableCell[]) => (
    <tr>
      {cells.map((cell) =>
        h(cell.header ? "th" : "td", { "data-align": cell.align }, renderTokens(cell.tokens, depth)),
      )}
    </tr>
  );
  return (
    <div class="table">
      <table>
        <thead>{row(header)}</thead>
        <tbody>{rows.map(row)}</tbody>
      </table>
    </div>
  );
}

const entities = document.createElement("textarea");

/** The browser knows the names. It is given one entity at a time and nothing else. */
function decodeEntities(text: string): string {
  return text.replace(/&#?\w{1,32};/g, (entity) => {
    entities.innerHTML = entity;
    return entities.value;
  });
}
