/** What the page holds of one session, and the pure functions that change it. */
import type { Cursor, Item, ItemOf, Operation, Ops, Page, Session, Snapshot } from "../api/types";

export interface Timeline {
  readonly cursor: Cursor;
  readonly session: Session;
  /** The cursor of the snapshot that it grew from: another object for each snapshot. */
  readonly snapshot: Cursor;
  /** Ordered by id. Those before `start` are kept because they are fresher than any page that will hold them. */
  readonly items: readonly Item[];
  /** No item from this id on is missing. 0 once the beginning is held. */
  readonly start: number;
  /** Ids before `start` that were taken back, which a page in flight may still hold. */
  readonly removed: readonly number[];
}

export function fromSnapshot({ epoch, seq, summary, page, open }: Snapshot): Timeline {
  const cursor = { epoch, seq };
  const items = [...open, ...page.items].sort(byId);
  return { cursor, snapshot: cursor, session: summary, items, start: startOf(page), removed: [] };
}

/** Whether the frame begins exactly where the timeline ends. */
export function follows({ cursor }: Timeline, frame: Ops): boolean {
  return frame.epoch === cursor.epoch && frame.seq - frame.ops.length === cursor.seq;
}

export function withOps(timeline: Timeline, { epoch, seq, ops }: Ops): Timeline {
  const next = { ...timeline, cursor: { epoch, seq }, items: [...timeline.items] };
  for (const operation of ops) {
    if (operation.op === "meta") next.session = operation.session;
    else apply(next.items, operation);
    if (operation.op === "remove" && operation.id < next.start) next.removed = [...next.removed, operation.id];
  }
  return next;
}

/** Adds the page that ends just before `start`. */
export function withEarlier(timeline: Timeline, page: Page): Timeline {
  const known = new Set([...timeline.removed, ...timeline.items.map((item) => item.id)]);
  const items = [...page.items.filter((item) => !known.has(item.id)), ...timeline.items].sort(byId);
  return { ...timeline, items, start: startOf(page) };
}

/** Forgets all but the last `count` items and the open ones. */
export function trimmed(timeline: Timeline, count: number): Timeline {
  const start = timeline.items.at(-count)?.id ?? 0;
  if (timeline.items.length <= count || start <= timeline.start) return timeline;
  return { ...timeline, start, items: timeline.items.filter((item) => item.id >= start || isOpen(item)) };
}

/** The items that can be shown in a row, with none missing between them. */
export function consecutive({ items, start }: Timeline): readonly Item[] {
  return items.slice(position(items, start));
}

export function find(items: readonly Item[], id: number): Item | undefined {
  const item = items[position(items, id)];
  return item?.id === id ? item : undefined;
}

export function openRequests({ items, session }: Timeline): ItemOf<"request">[] {
  return session.requests.flatMap((id) => {
    const item = find(items, id);
    return item?.kind === "request" && isOpen(item) ? [item] : [];
  });
}

/** Whether reasoning streams. An agent whose reasoning is encrypted opens an item and never adds to it. */
export function isThinking(items: readonly Item[]): boolean {
  const last = items.findLast((item) => item.parent === null);
  return last?.kind === "reasoning" && isOpen(last) && last.text !== "";
}

/** The end of the turn that a message was part of, once there is one. A sub-agent has turns of its own. */
export function turnOf(items: readonly Item[], message: Item): ItemOf<"turn"> | undefined {
  if (message.parent !== null || (message.kind === "user" && message.delivery !== "sent")) return undefined;
  const turn = items.slice(position(items, message.id)).find((item) => item.kind === "turn");
  if (turn?.first_item && turn.first_item <= message.id) return turn;
  return turn && turn.time - turn.duration_ms <= message.time ? turn : undefined;
}

export function isOpen(item: Item): boolean {
  return "status" in item && item.status === "open";
}

/** The index of the first item whose id is at least `id`. */
export function position(items: readonly Item[], id: number): number {
  let [low, high] = [0, items.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if ((items[middle] as Item).id < id) low = middle + 1;
    else high = middle;
  }
  return low;
}

function apply(items: Item[], operation: Exclude<Operation, { op: "meta" }>): void {
  const id = operation.op === "put" ? operation.item.id : operation.id;
  const index = position(items, id);
  const held = find(items, id);
  if (operation.op === "put") items.splice(index, held ? 1 : 0, operation.item);
  else if (operation.op === "remove") items.splice(index, held ? 1 : 0);
  else if (held && "text" in held) items[index] = { ...held, text: held.text + operation.text };
}

function startOf(page: Page): number {
  return page.more ? (page.items[0]?.id ?? 0) : 0;
}

function byId(a: Item, b: Item): number {
  return a.id - b.id;
}
