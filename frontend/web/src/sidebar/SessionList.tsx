import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { t } from "../i18n";
import { sessions } from "../state/live";
import { Icon } from "../ui/Icon";
import { Link } from "../ui/Link";
import { useVisible } from "../ui/visible";
import { runCommand } from "../workspace/commands";
import { paneUrl } from "../workspace/panes";
import { GroupHeading, SessionEntry } from "./entries";
import { heightOf, type Row } from "./rows";
import { filter, renaming, rows, search, toggleGroup } from "./state";
import "./sidebar.css";

const PAGE_ROWS = 10;

export function SessionList() {
  const all = rows.value;
  const nav = useRef<HTMLElement>(null);
  const field = useRef<HTMLInputElement>(null);
  const { from, to, measure } = useVisible(nav);
  // One row is the list's stop for Tab. It is always drawn, so that scrolling never takes the focus away.
  const [cursor, setCursor] = useState<{ key?: string; index: number; grab?: boolean }>({ index: 0 });
  const found = all.findIndex(({ key }) => key === cursor.key);
  const at = found < 0 ? Math.min(cursor.index, all.length - 1) : found;
  const current = all[at];

  const renamed = renaming.value;
  const drawn: { row: Row; index: number }[] = [];
  all.forEach((row, index) => {
    if (index === at || row.key === renamed || (row.top >= from && row.top <= to)) drawn.push({ row, index });
  });
  const hadFocus = nav.current?.contains(document.activeElement);
  const control = () => nav.current?.querySelector<HTMLElement>("[data-cursor] > :is(a, button)");

  useLayoutEffect(() => {
    if (cursor.grab) control()?.focus();
  }, [cursor]);
  useLayoutEffect(() => {
    // A row loses the focus when it moves to another group, leaves, or stops being a field.
    if (hadFocus && document.activeElement === document.body) control()?.focus({ preventScroll: true });
  });

  function moveTo(wanted: number) {
    const index = Math.max(0, Math.min(wanted, all.length - 1));
    setCursor({ key: all[index]?.key, index, grab: true });
  }

  function onKeyDown(event: KeyboardEvent) {
    if (!current || event.target instanceof HTMLInputElement || event.ctrlKey || event.metaKey) return;
    const group = "heading" in current ? current : undefined;
    const steps = { ArrowDown: 1, ArrowUp: -1, PageDown: PAGE_ROWS, PageUp: -PAGE_ROWS, Home: -at, End: all.length };
    const step = steps[event.key as keyof typeof steps];
    const command = commandOf(event);
    if (event.key === "/" || (event.key === "ArrowUp" && at === 0)) field.current?.focus();
    else if (step !== undefined) moveTo(at + step);
    else if (group && event.key === (group.open ? "ArrowLeft" : "ArrowRight")) toggleGroup(group.key);
    else if (group && event.key === "ArrowRight") moveTo(at + 1);
    else if (current.parent && event.key === "ArrowLeft") moveTo(all.findIndex(({ key }) => key === current.parent));
    else if ("session" in current && command) void runCommand(command, { session: current.session, inSidebar: true });
    else return;
    event.preventDefault();
  }

  function onFilterKey(event: KeyboardEvent) {
    if (event.isComposing) return;
    if (event.key === "ArrowDown" || event.key === "Enter") moveTo(all.findIndex((row) => "session" in row));
    else if (event.key === "Escape") search("");
    else return;
    event.preventDefault();
  }

  return (
    <>
      <label class="sidebar-filter">
        <Icon name="search" />
        <input
          ref={field}
          type="search"
          value={filter.value}
          placeholder={t("sidebar.filter")}
          aria-label={t("sidebar.filter")}
          onKeyDown={onFilterKey}
          onInput={(event) => {
            search(event.currentTarget.value);
            nav.current?.scrollTo(0, 0);
          }}
        />
      </label>
      {filter.value.trim() && (
        <Link to={paneUrl("search", { text: filter.value })} class="button quiet small sidebar-search">
          <span class="ellipsis">{t("search.for", { text: filter.value })}</span>
        </Link>
      )}
      <nav ref={nav} class="session-list" aria-label={t("list.label")} onScroll={measure} onKeyDown={onKeyDown}>
        {sessions.value && all.length === 0 && (
          <p class="sidebar-empty muted">{t(sessions.value.length ? "sidebar.noMatch" : "list.empty")}</p>
        )}
        <ul class="session-rows" style={{ height: `${heightOf(all)}rem` }}>
          {drawn.map(({ row, index }) => (
            <li
              key={row.key}
              style={{ top: `${row.top}rem`, height: `${row.height}rem`, left: `${row.depth}rem` }}
              aria-posinset={index + 1}
              aria-setsize={all.length}
              data-cursor={row === current || undefined}
              onFocusIn={() => row.key !== cursor.key && setCursor({ key: row.key, index })}
            >
              {"session" in row ? (
                <SessionEntry
                  session={row.session}
                  apart={row.apart}
                  renaming={row.key === renamed}
                  tabStop={row === current}
                />
              ) : (
                <GroupHeading row={row} tabStop={row === current} />
              )}
            </li>
          ))}
        </ul>
      </nav>
    </>
  );
}

function commandOf({ key, altKey }: KeyboardEvent): string | undefined {
  if (key === "F2") return "session.rename";
  if (key === "Enter" && altKey) return "session.openBeside";
}
