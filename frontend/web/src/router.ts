/** Keeps the layout, the address bar and the browser's history in step. */
import { computed, signal } from "@preact/signals";
import {
  activeGroup,
  closed,
  groups,
  holder,
  type Layout,
  neighbour,
  placed,
  renamed,
  revived,
  split,
} from "./workspace/layout";
import { identity } from "./workspace/panes";
import { phone } from "./workspace/screen";

/** Relative to the document's base, like every URL of the page. */
export const paths = {
  home: "",
  new: "new",
  fleet: "fleet",
  history: "history",
  session: (id: string) => `sessions/${id}`,
};

const BASE = new URL(document.baseURI).pathname;
const STORED = `outrider.layout:${BASE}`;

/** Each window has its own, and a new one starts with the latest. */
export const layout = signal(revived(sessionStorage.getItem(STORED) ?? localStorage.getItem(STORED)));
export const activeUrl = computed(() => activeGroup(layout.value).shown);
/** Counts the moves after which the focus belongs in the active view. */
export const arrivals = signal(0);

interface Options {
  /** In the next group, which is made if there is none. */
  beside?: boolean;
  /** In place of the active tab. */
  replace?: boolean;
}

export function open(url: string, options: Options = {}): void {
  go(showing(url, options));
}

/** Gives the shown pane a new query, and leaves the focus where it is. */
export function stay(url: string): void {
  arrange(showing(url));
}

/** A change that Back returns from, and that the focus follows. */
export function go(next: Layout): void {
  if (activeGroup(next).shown !== activeUrl.peek()) history.pushState(null, "");
  arrange(next);
  arrivals.value++;
}

export function arrange(next: Layout): void {
  layout.value = next;
  if (activeUrl.peek() !== addressed()) history.replaceState(null, "", BASE + activeUrl.peek());
  for (const storage of [sessionStorage, localStorage]) storage.setItem(STORED, JSON.stringify(next));
}

/** To be called once the panes are registered. */
export function followAddress(): void {
  arrange(addressed() === paths.home && !phone.peek() ? layout.peek() : showing(addressed()));
  addEventListener("popstate", () => {
    arrange(showing(addressed()));
    arrivals.value++;
  });
}

function showing(url: string, { beside, replace }: Options = {}): Layout {
  const from = activeGroup(layout.peek());
  const twin = groups(layout.peek())
    .flatMap(({ tabs }) => tabs)
    .find((tab) => identity(tab) === identity(url));
  let next = twin ? renamed(layout.peek(), twin, url) : layout.peek();
  const found = holder(next, url);
  if (found && found.id !== from.id && from.tabs.length > 0) return placed(next, url, found.id);
  if (beside && !phone.peek() && from.shown !== paths.home && from.shown !== twin) {
    next = groups(next).length > 1 ? { ...next, active: neighbour(next, 1).id } : split(next, from.id, "right");
  }
  next = placed(next, url, next.active);
  return replace && from.shown !== url ? closed(next, from.shown) : next;
}

function addressed(): string {
  return location.pathname.slice(BASE.length).replace(/^\/+/, "") + location.search;
}
