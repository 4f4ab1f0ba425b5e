import { useEffect, useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import type { Item } from "../api/types";
import { t } from "../i18n";
import type { Conversation } from "../state/conversation";
import { consecutive, find, position, type Timeline } from "../state/timeline";
import { ErrorText, useAction } from "../ui/action";
import { Guarded } from "../ui/Guarded";
import { Icon } from "../ui/Icon";
import { memo } from "../ui/memo";
import { ChatPlace } from "./linkifiers";
import { itemRenderers } from "./renderers";
import { Scroller } from "./scroller";
import "./chat.css";

const MAX_ROWS = 200;
const STEP_ROWS = 50;
const NEAR_EDGE_PX = 600;

/** A window of at most `MAX_ROWS` items that slides as the person scrolls. */
export function Chat({ conversation, timeline }: { conversation: Conversation; timeline: Timeline }) {
  const viewport = useRef<HTMLElement>(null);
  const list = useRef<HTMLDivElement>(null);
  const scroller = useRef<Scroller>(null);
  const loading = useAction();
  /** The id at which the window starts; undefined while it follows the newest item. */
  const [first, setFirst] = useState<number>();

  const { id, host, cwd } = timeline.session;
  const place = useMemo(() => ({ id, host, cwd }), [id, host, cwd]);
  const items = consecutive(timeline);
  const from = first === undefined ? Math.max(0, items.length - MAX_ROWS) : position(items, first);
  const rows = items.slice(from, from + MAX_ROWS);
  const live = from + MAX_ROWS >= items.length;
  const hasEarlier = from > 0 || timeline.start > 0;
  const following = first === undefined;

  async function showEarlier() {
    scroller.current?.release();
    setFirst(rows[0]?.id);
    if (from === 0) await conversation.loadEarlier();
    const held = consecutive(conversation.timeline.value ?? timeline);
    const earlier = held[Math.max(0, position(held, rows[0]?.id ?? 0) - STEP_ROWS)];
    setFirst((current) => (current === rows[0]?.id ? earlier?.id : current));
  }

  function follow() {
    if (scroller.current) scroller.current.following = true;
    setFirst(undefined);
  }

  function scrolled() {
    const view = scroller.current;
    if (!view) return;
    view.read(live);
    if (view.following) setFirst(undefined);
    else if (hasEarlier && view.above < NEAR_EDGE_PX && !loading.error) void loading.run(showEarlier);
    else if (!live && view.below < NEAR_EDGE_PX)
      setFirst(items[Math.min(from + STEP_ROWS, items.length - MAX_ROWS)]?.id);
    else if (following) setFirst(rows[0]?.id);
  }

  useLayoutEffect(() => {
    if (!viewport.current || !list.current) return;
    const view = new Scroller(viewport.current, list.current);
    const observer = new ResizeObserver(() => view.restore());
    for (const element of [viewport.current, ...viewport.current.children]) observer.observe(element);
    scroller.current = view;
    return () => observer.disconnect();
  }, []);

  // A scroll whose event has not fired yet must be seen before the content changes under it.
  scroller.current?.read(following);
  useLayoutEffect(() => scroller.current?.restore());

  useEffect(() => {
    if (following) return;
    conversation.readers += 1;
    return () => {
      conversation.readers -= 1;
    };
  }, [conversation, following]);

  return (
    <div class="chat">
      <section ref={viewport} class="chat-viewport" aria-label={t("chat.label")} onScroll={scrolled}>
        <div class="column">
          {hasEarlier && (
            <div class="chat-earlier">
              <button type="button" class="button quiet small" onClick={() => loading.run(showEarlier)}>
                {t(loading.busy ? "app.loading" : "chat.earlier")}
              </button>
              <ErrorText error={loading.error} />
            </div>
          )}
          <div ref={list} class="rows">
            <ChatPlace.Provider value={place}>
              {rows.map((item) => (
                <Row key={item.id} item={item} session={conversation.id} speaker={speakerOf(item, timeline)} />
              ))}
            </ChatPlace.Provider>
          </div>
          {live && <Ending timeline={timeline} />}
        </div>
      </section>
      {!following && (
        <button type="button" class="button small chat-latest" onClick={follow}>
          <Icon name="down" />
          {t("chat.latest")}
        </button>
      )}
    </div>
  );
}

const Row = memo(({ item, session, speaker }: { item: Item; session: string; speaker?: string }) => {
  const Renderer = itemRenderers.get(item.kind);
  return (
    <article class="row" data-kind={item.kind} data-id={item.id} data-parent={item.parent}>
      {speaker && <p class="speaker footnote">{speaker}</p>}
      <Guarded>
        {Renderer ? (
          <Renderer item={item} session={session} />
        ) : (
          <p class="footnote">{t("chat.unknownItem", { kind: item.kind })}</p>
        )}
      </Guarded>
    </article>
  );
});

/** Names a sub-agent at the start of each run of its items. */
function speakerOf(item: Item, { items }: Timeline): string | undefined {
  if (item.parent === null || items[position(items, item.id) - 1]?.parent === item.parent) return undefined;
  const call = find(items, item.parent);
  return [t("chat.subAgent"), call?.kind === "tool" && call.title.slice(0, 200)].filter(Boolean).join(" · ");
}

function Ending({ timeline: { items, session } }: { timeline: Timeline }) {
  if (session.state === "running") {
    return (
      <p class="chat-working footnote">
        <span class="spinner" />
        {t("chat.working")}
      </p>
    );
  }
  return items.length ? null : <p class="chat-empty muted">{t("chat.empty")}</p>;
}
