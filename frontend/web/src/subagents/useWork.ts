import { useEffect, useMemo, useRef, useState } from "preact/hooks";
import { api, ofSession, reply } from "../api/client";
import type { Item } from "../api/types";
import type { Timeline } from "../state/timeline";
import { useAction } from "../ui/action";

const PAGE_ITEMS = 200;

/**
 * A sub-agent's call and its items. Pages reach back as far as the call is; what the session's stream holds is fresher.
 * That stream forgets its oldest items, so those that it has brought are kept here.
 */
export function useWork(session: string, call: number, timeline?: Timeline) {
  const held = useRef(new Map<number, Item>());
  const [read, setRead] = useState<{ through: number; more: boolean }>();
  const [error, setError] = useState<string>();
  const further = useAction();

  function readAfter(after: number) {
    const params = { path: { session, call }, query: { after, limit: PAGE_ITEMS } };
    return reply(api.GET("/api/v1/sessions/{session}/subagents/{call}/items", { params }));
  }

  function keep(items: Item[], more: boolean) {
    for (const item of items) held.current.set(item.id, item);
    setRead({ through: items.at(-1)?.id ?? call, more });
    setError(undefined);
  }

  // After a snapshot anything may have changed, or been missed.
  useEffect(() => {
    if (!timeline) return;
    let wanted = true;
    const params = { ...ofSession(session), query: { after: call - 1, limit: 1 } };
    Promise.all([reply(api.GET("/api/v1/sessions/{session}/items", { params })), readAfter(0)]).then(
      ([own, page]) => {
        if (!wanted) return;
        held.current.clear();
        keep([...own.items, ...page.items], page.more);
      },
      (failure) => wanted && setError(failure.message),
    );
    return () => {
      wanted = false;
    };
  }, [timeline?.snapshot]);

  const items = useMemo(() => {
    // A store numbers a sub-agent's items apart from the conversation's.
    if (timeline && !timeline.session.stored) {
      for (const id of held.current.keys()) if (id >= timeline.start) held.current.delete(id); // it may be taken back
      for (const item of timeline.items) if (item.id === call || item.parent === call) held.current.set(item.id, item);
    }
    const ordered = [...held.current.values()].sort((a, b) => a.id - b.id);
    return ordered.filter(({ id }) => read && (!read.more || id <= read.through));
  }, [timeline, read]);

  const [own, ...steps] = items;
  const readOn = () => further.run(() => readAfter(read?.through ?? 0).then((page) => keep(page.items, page.more)));
  return {
    call: own?.kind === "tool" ? own : undefined,
    steps,
    more: read?.more,
    readOn,
    error: error ?? further.error,
  };
}
