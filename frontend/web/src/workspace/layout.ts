/** Columns of groups of tabs, as plain data. A tab is a URL, and is open in one group at most. */

export const MOST_TABS = 30;
export const MOST_COLUMNS = 4;
export const MOST_ROWS = 4;
/** The least that a split leaves either of two neighbours, as a share of both. */
const LEAST_SHARE = 0.15;

export interface Group {
  id: number;
  size: number;
  tabs: string[];
  /** One of the tabs, or "" for the home view, which has none. */
  shown: string;
}

export interface Column {
  id: number;
  size: number;
  groups: Group[];
}

export interface Layout {
  columns: Column[];
  /** The id of a group. */
  active: number;
}

export type Side = "right" | "down";

export const blank: Layout = {
  columns: [{ id: 1, size: 1, groups: [{ id: 1, size: 1, tabs: [], shown: "" }] }],
  active: 1,
};

export function groups(layout: Layout): Group[] {
  return layout.columns.flatMap((column) => column.groups);
}

export function activeGroup(layout: Layout): Group {
  return groups(layout).find(({ id }) => id === layout.active) as Group;
}

/** The group that is `steps` after the active one, going round. */
export function neighbour(layout: Layout, steps: number): Group {
  const all = groups(layout);
  return all.at((all.indexOf(activeGroup(layout)) + steps) % all.length) as Group;
}

export function holder(layout: Layout, tab: string): Group | undefined {
  return groups(layout).find(({ tabs }) => tabs.includes(tab));
}

/** Shows a URL in a group, before the tab `before` or else where it is or last. It leaves any other group. */
export function placed(layout: Layout, url: string, group: number, before?: string): Layout {
  const from = holder(layout, url);
  const rest = from && from.id !== group ? closed(layout, url) : layout;
  return changed({ ...rest, active: group }, group, ({ tabs }) => {
    if (url === "" || (tabs.includes(url) && (before ?? url) === url)) return { shown: url };
    const others = tabs.filter((tab) => tab !== url).slice(1 - MOST_TABS);
    const at = others.indexOf(before ?? "");
    return { shown: url, tabs: others.toSpliced(at < 0 ? others.length : at, 0, url) };
  });
}

/** Gives a tab another URL, which no other tab has. */
export function renamed(layout: Layout, tab: string, url: string): Layout {
  const swap = (other: string) => (other === tab ? url : other);
  return changed(layout, holder(layout, tab)?.id, ({ tabs, shown }) => ({ tabs: tabs.map(swap), shown: swap(shown) }));
}

/** A group goes with its last tab. */
export function closed(layout: Layout, tab: string): Layout {
  const group = holder(layout, tab);
  if (!group) return layout;
  const tabs = group.tabs.filter((other) => other !== tab);
  const next = tabs[group.tabs.indexOf(tab)] ?? tabs.at(-1);
  if (next === undefined) return withoutGroup(layout, group.id);
  return changed(layout, group.id, ({ shown }) => ({ tabs, shown: shown === tab ? next : shown }));
}

export function withoutGroup(layout: Layout, id: number): Layout {
  if (groups(layout).length === 1) return blank;
  const columns = layout.columns
    .map((column) => ({ ...column, groups: column.groups.filter((group) => group.id !== id) }))
    .filter((column) => column.groups.length > 0);
  const heir = neighbour(layout, groups(layout)[0]?.id === id ? 1 : -1);
  return { columns, active: layout.active === id ? heir.id : layout.active };
}

export function canSplit({ columns }: Layout, group: number, side: Side): boolean {
  if (side === "right") return columns.length < MOST_COLUMNS;
  return columns.some((column) => column.groups.length < MOST_ROWS && column.groups.some(({ id }) => id === group));
}

/** Adds an empty group beside another, of the average size, and makes it the active one. */
export function split(layout: Layout, beside: number, side: Side): Layout {
  if (!canSplit(layout, beside, side)) return layout;
  const id = Math.max(...[...layout.columns, ...groups(layout)].map((part) => part.id)) + 1;
  const group = (size: number): Group => ({ id, size, tabs: [], shown: "" });
  const columns = layout.columns.flatMap((column) => {
    const at = column.groups.findIndex((other) => other.id === beside);
    if (at < 0) return [column];
    if (side === "right")
      return [column, { id, size: total(layout.columns) / layout.columns.length, groups: [group(1)] }];
    return [
      { ...column, groups: column.groups.toSpliced(at + 1, 0, group(total(column.groups) / column.groups.length)) },
    ];
  });
  return { columns, active: id };
}

/** Moves the border before a column (`right`) or a group (`down`), leaving `share` of both to the earlier one. */
export function resized(layout: Layout, side: Side, id: number, share: number): Layout {
  function shared<Part extends { id: number; size: number }>(parts: Part[]): Part[] {
    const at = parts.findIndex((part) => part.id === id);
    const [first, second] = [parts[at - 1], parts[at]];
    if (!first || !second) return parts;
    const both = first.size + second.size;
    const size = both * Math.min(1 - LEAST_SHARE, Math.max(LEAST_SHARE, share));
    return parts.toSpliced(at - 1, 2, { ...first, size }, { ...second, size: both - size });
  }
  if (side === "right") return { ...layout, columns: shared(layout.columns) };
  return { ...layout, columns: layout.columns.map((column) => ({ ...column, groups: shared(column.groups) })) };
}

export function total(parts: { size: number }[]): number {
  return parts.reduce((sum, { size }) => sum + size, 0);
}

/** What was stored, if it is a sound layout. */
export function revived(stored: string | null): Layout {
  try {
    const layout: Layout = JSON.parse(stored ?? "");
    return sound(layout) ? layout : blank;
  } catch {
    return blank;
  }
}

export function sound(layout: Layout): boolean {
  const all = groups(layout);
  const distinct = (values: unknown[]) => new Set(values).size === values.length;
  return (
    all.some(({ id }) => id === layout.active) &&
    [...layout.columns, ...all].every(({ id, size }) => Number.isInteger(id) && size > 0) &&
    layout.columns.every((column) => column.groups.length > 0) &&
    all.every(({ tabs, shown }) => tabs.every((tab) => typeof tab === "string") && ["", ...tabs].includes(shown)) &&
    distinct(all.map(({ id }) => id)) &&
    distinct(all.flatMap(({ tabs }) => tabs))
  );
}

function changed(layout: Layout, id: number | undefined, change: (group: Group) => Partial<Group>): Layout {
  const columns = layout.columns.map((column) => ({
    ...column,
    groups: column.groups.map((group) => (group.id === id ? { ...group, ...change(group) } : group)),
  }));
  return { ...layout, columns };
}
