import { useLayoutEffect, useRef } from "preact/hooks";
import { t } from "../i18n";
import { ErrorText } from "../ui/action";
import { pixelsPerRem, useVisible } from "../ui/visible";
import { Pane } from "../views/Pane";
import { Feed, type Filters, useFeed } from "./Feed";
import { FilterBar } from "./FilterBar";
import { Flaws, Gaps } from "./Gaps";
import { Row } from "./Row";
import { countBefore } from "./rows";
import "./history.css";

const ROW_REM = 3.5;
const PAGE_ROWS = 200;

interface View {
  key: string;
  feed: Feed;
  scrollTop: number;
}

/** It outlives the pane, so that coming back from a conversation finds the list as it was left. */
let view: View | undefined;

export function HistoryPane({ host, harness, cwd }: Filters) {
  const filters = { host, harness, cwd };
  const key = JSON.stringify(filters);
  if (view?.key !== key) view = { key, feed: new Feed(filters, PAGE_ROWS), scrollTop: 0 };
  const { rows, gaps, flaws, error } = view.feed;
  const empty = rows.value?.length === 0 && gaps.value.length === 0;
  return (
    <Pane title={t("stored.title")} subtitle={t("stored.subtitle")}>
      <div class="column history-head">
        <FilterBar filters={filters} rows={rows.value} />
        <Gaps gaps={gaps.value} />
        <Flaws flaws={flaws.value} />
        <ErrorText error={error.value} />
        {empty && <p class="history-note muted">{t(host || harness || cwd ? "stored.noMatch" : "stored.none")}</p>}
      </div>
      <List key={key} view={view} />
    </Pane>
  );
}

function List({ view }: { view: View }) {
  const { feed } = view;
  const scroller = useRef<HTMLDivElement>(null);
  const visible = useVisible(scroller);
  const [from, to] = [Math.max(0, Math.floor(visible.from / ROW_REM)), Math.ceil(visible.to / ROW_REM)];
  const rows = useFeed(feed, from, to);

  // Rows that come and go above must not move those that are being read.
  const drawn = useRef(rows);
  useLayoutEffect(() => {
    const height = ROW_REM * pixelsPerRem();
    const index = Math.floor(view.scrollTop / height);
    const anchor = view.scrollTop > 0 && drawn.current?.[index];
    const moved = anchor && rows ? countBefore(rows, anchor) - index : 0;
    view.scrollTop += moved * height;
    if (moved || drawn.current === rows) scroller.current?.scrollTo(0, view.scrollTop);
    drawn.current = rows;
    visible.measure();
  }, [rows]);

  function onScroll() {
    view.scrollTop = scroller.current?.scrollTop ?? 0;
    visible.measure();
  }

  return (
    <div ref={scroller} class="history-list" onScroll={onScroll}>
      <div class="column">
        <ul
          class="history-rows"
          aria-label={t("stored.subtitle")}
          style={{ height: `${(rows?.length ?? 0) * ROW_REM}rem` }}
          onKeyDown={step}
        >
          {rows?.slice(from, to).map((session, offset) => (
            <li
              key={session.id}
              style={{ top: `${(from + offset) * ROW_REM}rem`, height: `${ROW_REM}rem` }}
              aria-posinset={from + offset + 1}
              aria-setsize={feed.more.value ? -1 : rows.length}
            >
              <Row session={session} roomy />
            </li>
          ))}
        </ul>
        {feed.error.value ? (
          <button type="button" class="button history-note" onClick={() => feed.show(from, to)}>
            {t("attach.retry")}
          </button>
        ) : (
          (!rows || feed.more.value) && <p class="history-note muted">{t("app.loading")}</p>
        )}
      </div>
    </div>
  );
}

function step(event: KeyboardEvent): void {
  if (event.key !== "ArrowDown" && event.key !== "ArrowUp") return;
  event.preventDefault();
  const row = (event.target as Element).closest("li");
  (event.key === "ArrowDown" ? row?.nextElementSibling : row?.previousElementSibling)?.querySelector("a")?.focus();
}
