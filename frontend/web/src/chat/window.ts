import { useEffect, useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { type Conversation, KEPT_ITEMS } from "../state/conversation";
import { consecutive, type Timeline } from "../state/timeline";
import { useAction } from "../ui/action";
import { arrange, type Row, rowAt } from "./arrange";
import { Scroller } from "./scroller";

const MAX_ROWS = 150;
const FOLLOWED_ROWS = 60;
const STEP_ROWS = 15;
const NEAR_EDGE_PX = 900;

const idOf = (row?: Row) => row?.[0].item.id;

/** The rows to draw: a window that slides as the person scrolls, and that outlives the view in `conversation.place`. */
export function useWindow(conversation: Conversation, timeline: Timeline) {
  const viewport = useRef<HTMLElement>(null);
  const scroller = useRef<Scroller>(null);
  const loading = useAction();
  /** The id at which the window starts, and its length in rows; undefined while it follows the newest item. */
  const [span, setSpan] = useState(
    conversation.place && { first: conversation.place.first, count: conversation.place.count },
  );

  const all = useMemo(() => arrange(consecutive(timeline)), [timeline.items, timeline.start]);
  const following = span === undefined;
  const from = span ? rowAt(all, span.first) : Math.max(0, all.length - FOLLOWED_ROWS);
  const rows = all.slice(from, from + (span?.count ?? FOLLOWED_ROWS));
  const live = from + rows.length >= all.length;
  const hasEarlier = from > 0 || timeline.start > 0;

  /** Moves the start by some rows, and lets the window grow, which costs no more than sliding it. */
  function slide(start: number) {
    const count = Math.min(MAX_ROWS, (span?.count ?? FOLLOWED_ROWS) + STEP_ROWS);
    setSpan({ first: idOf(all[Math.max(0, start)]) ?? 0, count });
  }

  async function showEarlier() {
    scroller.current?.release();
    slide(from - STEP_ROWS);
    if (from === 0) await conversation.loadEarlier();
  }

  function follow() {
    if (scroller.current) scroller.current.following = true;
    setSpan(undefined);
  }

  /** For when the person opens a fold, whose line must stay under their finger. */
  function stay() {
    scroller.current?.release();
    if (following) slide(from);
  }

  function remember() {
    const view = scroller.current;
    const first = Math.max(idOf(rows[0]) ?? 0, timeline.start);
    conversation.place =
      view && !view.following
        ? { first, count: span?.count ?? FOLLOWED_ROWS, anchors: view.anchors, width: view.width }
        : undefined;
  }

  /** Brings the window in line with where the view is. */
  function adjust() {
    const view = scroller.current;
    if (!view || !viewport.current?.clientHeight) return;
    view.read(live);
    remember();
    // Hundreds of calls may fold into a few lines, and leave nothing to scroll.
    const sparse = view.above + view.below < 1 && timeline.items.length < KEPT_ITEMS;
    if (view.following) {
      setSpan(undefined);
      if (sparse && timeline.start > 0 && !loading.error) void loading.run(() => conversation.loadEarlier());
    } else if (!live && view.below < NEAR_EDGE_PX) slide(rows.length < MAX_ROWS ? from : from + STEP_ROWS);
    else if (from > 0 && view.above < NEAR_EDGE_PX) slide(from - STEP_ROWS);
    else if (following) slide(from);
  }

  function scrolled() {
    adjust();
    const view = scroller.current;
    const atStart = view && !view.following && from === 0 && view.above < NEAR_EDGE_PX;
    if (atStart && hasEarlier && !loading.error) void loading.run(() => conversation.loadEarlier());
  }

  const resized = useRef(() => {});
  resized.current = () => {
    const view = scroller.current;
    view?.read(live);
    view?.restore();
    if (view && live && view.below <= 1 && viewport.current?.clientHeight) view.following = true;
    adjust();
  };

  useLayoutEffect(() => {
    if (!viewport.current) return;
    scroller.current = new Scroller(viewport.current, conversation.place);
    const observer = new ResizeObserver(() => resized.current());
    for (const element of [viewport.current, ...viewport.current.children]) observer.observe(element);
    return () => observer.disconnect();
  }, []);

  // A scroll whose event has not fired yet must be seen before the content changes under it.
  if (!following) scroller.current?.read(false);
  // At the bottom the observer alone will do, which spares each streaming pane a layout of its own for every frame.
  useLayoutEffect(() => {
    scroller.current?.restore();
    remember();
  }, [following || rows]);
  useEffect(adjust, [timeline.start]);
  // A rewind can take away all that the person was looking at.
  useEffect(() => {
    if (rows.length === 0 && !following) follow();
  }, [rows.length]);

  return { viewport, rows, live, following, hasEarlier, loading, showEarlier, follow, stay, scrolled };
}
